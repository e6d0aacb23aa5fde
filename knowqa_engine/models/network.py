"""A pretrained model in torch, with the one output that its task needs."""

from contextlib import suppress
from typing import Any

import torch
import transformers
from safetensors import safe_open
from tokenizers import Tokenizer

from knowqa_engine.models.spec import ModelSpec

_CLASSES = {
    "spans": transformers.AutoModelForQuestionAnswering,
    "relevance": transformers.AutoModelForSequenceClassification,
    "meaning": transformers.AutoModel,
}


class Network(torch.nn.Module):
    def __init__(self, spec: ModelSpec, attention: str | None = None) -> None:
        super().__init__()
        self.task, self.first_token_only = spec.task, spec.first_token_only
        adapter, shape = _read_adapter(spec.adapter) if spec.adapter else ({}, {})
        self.model, report = _pretrained(
            _CLASSES[spec.task],
            spec.name,
            attn_implementation=attention,
            dtype=torch.float32,
            use_safetensors=True,
            output_loading_info=True,
            **shape,
        )
        if missing := [key for key in report["missing_keys"] if key not in adapter and not key.startswith("pooler.")]:
            raise ValueError(f"it was not trained for this task, and lacks {min(missing)}")
        _merge(adapter, self.model)
        self.eval()

    def forward(self, words: torch.Tensor, types: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """Start and end logits of each token for "spans", one logit for "relevance", a vector for "meaning".

        `words` are the tokens' ids, or their embeddings.
        """
        tokens = {"inputs_embeds" if words.is_floating_point() else "input_ids": words}
        segments = {"token_type_ids": types} if getattr(self.model.config, "type_vocab_size", 0) > 1 else {}
        output = self.model(attention_mask=mask, **tokens, **segments)
        if self.task == "spans":
            logits = torch.stack([output.start_logits, output.end_logits], dim=-1)
            return logits[:, :1] if self.first_token_only else logits
        if self.task == "meaning":
            weights = (torch.ones_like(types) if mask is None else mask)[..., None].to(output.last_hidden_state.dtype)
            return (output.last_hidden_state * weights).sum(1) / weights.sum(1)
        return output.logits


def _pretrained(kind: Any, name: str, **options: Any) -> Any:
    """Asks the hub only for what is not on disk. With no network, each request would be retried for half a minute."""
    with suppress(OSError, ValueError):
        return kind.from_pretrained(name, local_files_only=True, **options)
    return kind.from_pretrained(name, **options)


def _read_adapter(path: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """Its tensors, and the change to the model's configuration: maybe a span head, and fewer layers."""
    with safe_open(path, "pt") as file:
        names = file.keys()
        tensors = {name: file.get_tensor(name).float() for name in names}
        head = {"num_labels": 2} if "qa_outputs.weight" in tensors else {}
        return tensors, {"num_hidden_layers": int(file.metadata()["layers"]), **head}


@torch.no_grad()
def _merge(adapter: dict[str, torch.Tensor], model: transformers.PreTrainedModel) -> None:
    for name, tensor in adapter.items():
        module, _, part = name.rpartition(".")
        if part == "up":
            model.base_model.get_parameter(f"{module}.weight").addmm_(tensor, adapter[f"{module}.down"])
        elif part != "down":
            model.get_parameter(name).copy_(tensor)


def load_tokenizer(spec: ModelSpec) -> Tokenizer:
    loaded = _pretrained(transformers.AutoTokenizer, spec.name)
    if not _knows_words(loaded) and not _knows_words(loaded := transformers.AutoTokenizer.from_pretrained(spec.name)):
        raise ValueError("it has no tokenizer's files")
    tokenizer = loaded.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _knows_words(tokenizer: Any) -> bool:
    """With only the model on disk, a tokenizer is built with no vocabulary."""
    return not tokenizer.get_vocab().keys() <= set(tokenizer.all_special_tokens)
