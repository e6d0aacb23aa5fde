"""A pretrained model in torch, with the one output that its task needs."""

import torch
import transformers
from tokenizers import Tokenizer

from knowqa_engine.transformer.spec import ModelSpec

_CLASSES = {
    "spans": transformers.AutoModelForQuestionAnswering,
    "relevance": transformers.AutoModelForSequenceClassification,
}


class Network(torch.nn.Module):
    def __init__(self, spec: ModelSpec, attention: str) -> None:
        super().__init__()
        self.task = spec.task
        self.model, report = _CLASSES[spec.task].from_pretrained(
            spec.name,
            attn_implementation=attention,
            dtype=torch.float32,
            use_safetensors=True,
            output_loading_info=True,
        )
        if report["missing_keys"]:
            raise ValueError(f"it was not trained for this task, and lacks {min(report['missing_keys'])}")
        self.eval()

    def forward(self, ids: torch.Tensor, types: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """Start and end logits of each token for "spans", one logit for "relevance"."""
        segments = {"token_type_ids": types} if getattr(self.model.config, "type_vocab_size", 0) > 1 else {}
        output = self.model(input_ids=ids, attention_mask=mask, **segments)
        if self.task == "spans":
            return torch.stack([output.start_logits, output.end_logits], dim=-1)
        return output.logits


def load_tokenizer(spec: ModelSpec) -> Tokenizer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(spec.name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
