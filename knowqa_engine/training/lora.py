"""Low-rank updates (LoRA) to a frozen encoder: adds them, trains them and writes them as an adapter."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Encoding
from tqdm import tqdm

from knowqa_engine.training.size import sized

RANK = 24
SCALE = 2.0
# `up` starts at zero, and learns faster than `down` as in LoRA+.
LEARNING_RATES = {"down": 5e-4, "up": 1.2e-3, "head": 3e-3}


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(rank, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, 1)
        update = rows @ self.down.to(rows.dtype).T, (SCALE * self.up).to(rows.dtype).T
        return self.frozen(rows).addmm_(*update).unflatten(0, inputs.shape[:2])


def adapted(base: str, frozen: int, dtype: torch.dtype, rank: int = RANK, **shape: Any) -> Any:
    """A BERT-like encoder, of which the lowest `frozen` layers stay as they are."""
    # On a CPU, eager attention has much the faster backward pass.
    encoder = transformers.AutoModel.from_pretrained(base, attn_implementation="eager", dtype=dtype, **shape)
    encoder.pooler = None
    encoder.requires_grad_(False).eval()
    for layer in encoder.encoder.layer[frozen:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, torch.nn.Linear):
                layer.set_submodule(name, LowRank(module, rank))
    for module in encoder.modules():
        if hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_within_reach, with_kwargs=True)
    return encoder


def _within_reach(attention: Any, _: object, inputs: dict[str, Any]) -> None:
    """DeBERTa would project all 512 relative positions for each text, which costs more than a short text does."""
    middle = len(inputs["rel_embeddings"]) // 2
    attention.pos_ebd_size = reach = min(int(inputs["relative_pos"].max()) + 1, middle)
    inputs["rel_embeddings"] = inputs["rel_embeddings"][middle - reach : middle + reach]


def by_length(
    encoder: Any, encodings: Sequence[Encoding], pool: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
) -> torch.Tensor:
    """What `pool` makes of each text's states and mask. Like lengths run together, so that little is padding."""
    order, pooled = torch.tensor([len(each) for each in encodings]).argsort(), []
    for group in order.chunk(3):
        rows = [torch.tensor([encodings[number].ids, encodings[number].type_ids]).T for number in group]
        ids, types = torch.nn.utils.rnn.pad_sequence(rows, True, padding_value=-1).unbind(-1)
        states = encoder(ids.clamp(min=0), attention_mask=ids >= 0, token_type_ids=types.clamp(min=0)).last_hidden_state
        pooled.append(pool(states, (ids >= 0)[..., None]))
    return torch.cat(pooled)[order.argsort()]


def descend(
    model: torch.nn.Module, losses: Iterable[torch.Tensor], steps: float, schedule: Callable[[float], float]
) -> None:
    """A step for each loss. `schedule` scales the learning rates by the share of `steps` that is done."""
    torch.set_flush_denormal(True)  # vanishing gradients would halve the speed
    learning = {name: each for name, each in model.named_parameters() if each.requires_grad}
    groups = [
        {"params": [each for name, each in learning.items() if kind in name.split(".")], "lr": rate}
        for kind, rate in LEARNING_RATES.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: schedule(min(step / steps, 1)))
    mean_loss = None
    for loss in (progress := tqdm(islice(losses, sized(None, 1)), total=round(steps), mininterval=10)):
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learning.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        scheduler.step()
        mean_loss = loss.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * loss.item()
        progress.set_postfix(loss=f"{mean_loss:.2f}", refresh=False)


def rise_and_fall(warm_up: float, peak: float = 1.0) -> Callable[[float], float]:
    """A schedule that rises over this share of the steps, then falls to 0."""
    return lambda done: peak * min((done + 1e-3) / warm_up, 1 - done)


def save(encoder: Any, path: Path, head: Mapping[str, torch.Tensor] | None = None) -> None:
    """Writes what `models.network` merges into the encoder."""
    tensors = dict(head or {})
    for name, module in encoder.named_modules():
        if isinstance(module, LowRank):
            tensors[f"{name}.down"] = module.down.detach().half()
            tensors[f"{name}.up"] = (SCALE * module.up.detach()).half()
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, path, {"layers": str(encoder.config.num_hidden_layers)})
