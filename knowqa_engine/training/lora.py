"""Trains low-rank updates (LoRA) and a span head over a frozen encoder, in bfloat16."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Encoding
from tqdm import tqdm

from knowqa_engine.models.network import load_tokenizer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.training.reader_examples import Example

RANK = 24
SCALE = 2.0
# `up` starts at zero, and learns faster than `down` as in LoRA+.
LEARNING_RATES = {"down": 5e-4, "up": 1.2e-3, "head": 3e-3}
BATCH = 16
MAX_TOKENS = 320
HINT_SHARE, HINT_TEMPERATURE = 0.7, 2.5
_SORTED_TOGETHER = 40 * BATCH


@dataclass(frozen=True)
class Batch:
    ids: torch.Tensor
    types: torch.Tensor
    mask: torch.Tensor
    targets: torch.Tensor  # each token's chance of starting and of ending the answer
    hints: torch.Tensor  # the same by a better reader, softened; zeros where there is none


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(RANK, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(0, 1)
        update = rows @ self.down.to(rows.dtype).T, (SCALE * self.up).to(rows.dtype).T
        return self.frozen(rows).addmm_(*update).unflatten(0, inputs.shape[:2])


class Student(torch.nn.Module):
    """The first `layers` of a BERT-like encoder, of which the lowest `frozen` stay as they are."""

    def __init__(self, base: str, layers: int, frozen: int) -> None:
        super().__init__()
        # On a CPU, eager attention has much the faster backward pass.
        self.encoder = transformers.AutoModel.from_pretrained(
            base, num_hidden_layers=layers, add_pooling_layer=False, attn_implementation="eager", dtype=torch.bfloat16
        )
        self.encoder.requires_grad_(False).eval()
        for layer in self.encoder.encoder.layer[frozen:]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, torch.nn.Linear):
                    layer.set_submodule(name, LowRank(module))
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 2)
        self.tokenizer = load_tokenizer(ModelSpec(base, "spans"))

    def forward(self, batch: Batch) -> torch.Tensor:
        states = self.encoder(batch.ids, attention_mask=batch.mask, token_type_ids=batch.types).last_hidden_state
        return self.head(states.float()).masked_fill(batch.mask[..., None] == 0, -1e4).log_softmax(1)

    def batches(self, examples: Sequence[Example], rng: random.Random) -> Iterator[Batch]:
        """In about the given order, with readings of like length together so that little is padding."""
        for first in range(0, len(examples), _SORTED_TOGETHER):
            chunk = examples[first : first + _SORTED_TOGETHER]
            encoded = [(self.tokenizer.encode(each.question, each.text), each) for each in chunk]
            encoded = sorted((pair for pair in encoded if len(pair[0]) <= MAX_TOKENS), key=lambda pair: len(pair[0]))
            starts = range(0, len(encoded), BATCH)
            for start in rng.sample(starts, len(starts)):
                yield _batch(encoded[start : start + BATCH])

    def fit(self, examples: Sequence[Example], schedule: Callable[[float], float], rng: random.Random) -> None:
        """One pass. `schedule` scales the learning rates by the share of it that is done."""
        torch.set_flush_denormal(True)  # vanishing gradients would halve the speed
        learning = {name: each for name, each in self.named_parameters() if each.requires_grad}
        groups = [
            {"params": [each for name, each in learning.items() if kind in name.split(".")], "lr": rate}
            for kind, rate in LEARNING_RATES.items()
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        steps = len(examples) / BATCH
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: schedule(min(step / steps, 1)))
        mean_loss = 4.0
        for batch in (progress := tqdm(self.batches(examples, rng), total=round(steps), mininterval=10)):
            loss = _loss(self(batch), batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learning.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            scheduler.step()
            mean_loss += 0.02 * (loss.item() - mean_loss)
            progress.set_postfix(loss=f"{mean_loss:.2f}", refresh=False)

    def save(self, path: Path) -> None:
        """Writes what `models.network` merges into the encoder."""
        tensors = {f"qa_outputs.{name}": each.detach() for name, each in self.head.named_parameters()}
        for name, module in self.encoder.named_modules():
            if isinstance(module, LowRank):
                tensors[f"{name}.down"] = module.down.detach().half()
                tensors[f"{name}.up"] = (SCALE * module.up.detach()).half()
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, path, {"layers": str(self.encoder.config.num_hidden_layers)})


def rise_and_fall(warm_up: float) -> Callable[[float], float]:
    """A schedule for `Student.fit` that rises over this share of the pass, then falls to 0."""
    return lambda done: min((done + 1e-3) / warm_up, 1 - done)


def _loss(log_chances: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Cross-entropy with the labels, and with the hints as in knowledge distillation."""
    labels = log_chances * batch.targets * (1 - HINT_SHARE * batch.hints.sum(1, keepdim=True))
    hints = (log_chances / HINT_TEMPERATURE).log_softmax(1) * batch.hints * HINT_SHARE * HINT_TEMPERATURE**2
    return -(labels + hints).sum() / (2 * BATCH)


def _batch(encoded: Sequence[tuple[Encoding, Example]]) -> Batch:
    # Few distinct shapes, because the matrix kernels are compiled for each.
    shape = len(encoded), -(-max(len(encoding) for encoding, _ in encoded) // 4) * 4
    ids, types, mask = torch.zeros(3, *shape, dtype=torch.long)
    targets, hints = torch.zeros(2, *shape, 2)
    for row, (encoding, example) in enumerate(encoded):
        ids[row, : len(encoding)], types[row, : len(encoding)] = torch.tensor([encoding.ids, encoding.type_ids])
        mask[row, : len(encoding)] = 1
        ends = [
            (encoding.char_to_token(start, 1), encoding.char_to_token(end - 1, 1)) for start, end in example.answers
        ]
        # "No answer" is the first token.
        places = [pair for pair in ends if None not in pair] if example.answers else [(0, 0)]
        for pair in places:
            targets[row, pair, (0, 1)] += 1 / len(places)
        if example.hints:
            in_text = np.flatnonzero(np.array(encoding.sequence_ids) == 1)
            logits = np.vstack([[0, 0], example.hints.at(np.array(encoding.offsets)[in_text])])
            hints[row, [0, *in_text]] = torch.tensor(logits / HINT_TEMPERATURE).softmax(0).float()
    return Batch(ids, types, mask, targets, hints)
