"""Examples as tensors, with the noise that keeps the network from learning words by heart, and their loss."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from knowqa_engine.knowledgebot.encoding import RELATION, SUBJECT, Encoded, padded, stack
from knowqa_engine.knowledgebot.network.inputs import Inputs
from knowqa_engine.knowledgebot.network.model import Network, scaled
from knowqa_engine.knowledgebot.outcomes import OUTCOMES
from knowqa_engine.knowledgebot.triplet import KINDS
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.training.examples import Example

_THINGS = [2 + KINDS.index(kind) for kind in ("name", "noun", "number")]
_SETS = [OUTCOMES.index("list"), OUTCOMES.index("count")]
_SMOOTHING = 0.005


@dataclass(frozen=True)
class Batch:
    arrays: dict[str, Tensor]  # those of `Encoded`
    vocabulary: Tensor
    chain: Tensor
    hops: Tensor
    outcome: Tensor
    slots: Tensor  # [b, j, s]
    directions: Tensor  # [b, j], -1 where there is none
    misled: Tensor
    loose: Tensor  # its words stand for many others, unlike bAbI's few
    sources: list[str]


class Batches:
    """Examples of like shape go together, so little is padding."""

    def __init__(self, examples: Sequence[Example], vectors: WordVectors, size: int, device: str) -> None:
        words = ["", *sorted({word for example in examples for word in example.vocabulary} - {""})]
        self._numbers = {word: number for number, word in enumerate(words)}
        self._table = scaled(torch.tensor(vectors.embed(words), device=device))
        self._device = device
        rng = random.Random(0)
        order = sorted(examples, key=lambda example: (*_shape(example), rng.random()))
        self.all = [self._batch(order[start : start + size]) for start in range(0, len(order), size)]

    def _batch(self, examples: Sequence[Example]) -> Batch:
        arrays = stack([example.encoded for example in examples])
        longest = max(1, *(len(example.chain) for example in examples))
        chain, directions = np.zeros((len(examples), longest), np.int64), np.full((len(examples), longest), -1)
        slots = np.zeros((*chain.shape, arrays["lemmas"].shape[2]), bool)
        for number, example in enumerate(examples):
            chain[number, : len(example.chain)] = example.chain
            directions[number, : len(example.directions)] = example.directions
            for hop, slot in example.slots:
                slots[number, hop, slot] = True

        def tensor(values: object) -> Tensor:
            return torch.tensor(values, device=self._device)

        return Batch(
            {name: tensor(array) for name, array in arrays.items()},
            tensor(padded([np.array([self._numbers[word] for word in each.vocabulary]) for each in examples])),
            tensor(chain),
            tensor([len(each.chain) for each in examples]),
            tensor([each.outcome for each in examples]),
            tensor(slots),
            tensor(directions),
            tensor([each.misled for each in examples]),
            tensor([not each.source.startswith("babi") for each in examples]),
            [each.source for each in examples],
        )

    def inputs(self, batch: Batch, noisy: bool) -> Inputs:
        arrays = {field.name: batch.arrays[field.name].long() for field in fields(Encoded)}
        vectors = self._table[batch.vocabulary]
        if noisy:
            vectors = self._noisy(vectors, batch, arrays) * (batch.vocabulary > 0)[..., None]
        return Inputs(vectors, **arrays)

    def _noisy(self, vectors: Tensor, batch: Batch, arrays: dict[str, Tensor]) -> Tensor:
        def marked(words: Tensor) -> Tensor:
            return torch.zeros_like(batch.vocabulary, dtype=torch.bool).scatter_(1, words.flatten(1), True)

        kinds = arrays["traits"][:, :, SUBJECT:, 1, None]
        is_thing = sum(kinds == kind for kind in _THINGS)
        things, verbs = marked(arrays["lemmas"][:, :, SUBJECT:] * is_thing), marked(arrays["words"][:, :, RELATION])
        loose = batch.loose[:, None]
        chance = 0.12 * things + 0.04 * (verbs & loose) + 0.01 * loose
        others = self._table[torch.randint_like(batch.vocabulary, 1, len(self._table))]
        swapped = torch.where((torch.rand_like(chance) < chance)[..., None], others, vectors)
        # A cloud around each word takes in its near synonyms.
        spread = torch.rand_like(chance) * torch.where(loose, 0.7, 0.25)
        return (swapped + spread[..., None] * torch.randn_like(vectors)) * (1 + spread[..., None] ** 2).rsqrt()


def _shape(example: Example) -> tuple[int, ...]:
    triplets, slots, _ = example.encoded.lemmas.shape
    return len(example.chain) > 3, (triplets // 5).bit_length(), slots > 4


def loss_and_right(network: Network, inputs: Inputs, batch: Batch) -> tuple[Tensor, Tensor]:
    """The loss, and for each example whether every hop and the answer would have been right."""
    steps, logits = network(inputs, batch.chain, batch.hops)
    hop = torch.arange(steps.shape[1], device=steps.device)
    targets = torch.where(hop < batch.hops[:, None], batch.chain.repeat(1, 2)[:, : len(hop)], steps.shape[2] - 1)
    trained = (hop <= batch.hops[:, None]) & ~batch.misled[:, None]
    loss = -(steps.gather(-1, targets[..., None])[..., 0] * trained).sum(1)
    right = ((steps.argmax(-1) == targets) | ~trained).all(1)

    closed = batch.outcome[:, None] == torch.arange(len(OUTCOMES), device=steps.device)
    accepted = torch.cat([closed, batch.slots.flatten(1) & (batch.outcome < 0)[:, None]], 1)
    answer, answered = logits.answer.log_softmax(-1), batch.hops > 0
    loss -= answered * (answer.masked_fill(~accepted, -1e4).logsumexp(-1) + _SMOOTHING * answer[:, :2].mean(1))
    right &= accepted.gather(1, answer.argmax(-1, keepdim=True))[:, 0] | ~answered

    is_set = (batch.outcome == _SETS[0]) | (batch.outcome == _SETS[1])
    loss += is_set * binary_cross_entropy_with_logits(logits.members, batch.slots.float(), reduction="none").sum((1, 2))
    right &= ((logits.members > 0) == batch.slots).flatten(1).all(1) | ~is_set
    loss += cross_entropy(logits.directions.mT, batch.directions, ignore_index=-1, reduction="none").sum(1)
    right &= ((logits.directions.argmax(-1) == batch.directions) | (batch.directions < 0)).all(1)
    return loss.mean(), right
