"""Trains a span head and low-rank updates over a frozen encoder, in bfloat16."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tokenizers import Encoding

from knowqa_engine.models.network import load_tokenizer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.training import lora
from knowqa_engine.training.reader_examples import Example

BATCH = 16
MAX_TOKENS = 420
HINT_SHARE, HINT_TEMPERATURE = 0.7, 2.5
_SORTED_TOGETHER = 40 * BATCH


@dataclass(frozen=True)
class Batch:
    ids: torch.Tensor
    types: torch.Tensor
    mask: torch.Tensor
    targets: torch.Tensor  # each token's chance of starting and of ending the answer
    hints: torch.Tensor  # the same by a better reader, softened; zeros where there is none


class Student(torch.nn.Module):
    """The first `layers` of a BERT-like encoder, of which the lowest `frozen` stay as they are."""

    def __init__(self, base: str, layers: int, frozen: int, rank: int = lora.RANK) -> None:
        super().__init__()
        self.encoder = lora.adapted(base, frozen, torch.bfloat16, rank, num_hidden_layers=layers)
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
        losses = (_loss(self(batch), batch) for batch in self.batches(examples, rng))
        lora.descend(self, losses, len(examples) / BATCH, schedule)

    def save(self, path: Path) -> None:
        lora.save(self.encoder, path, {f"qa_outputs.{name}": each for name, each in self.head.state_dict().items()})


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
