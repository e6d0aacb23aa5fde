"""A batch of encoded questions, and what follows from it with no weights: word vectors and which words are the same.

Axes: b example, q question word, t triplet, s slot, j hop.
"""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn

WIDTH = 128


def mlp(inputs: int, outputs: int, hidden: int = WIDTH) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def pick(values: Tensor, index: Tensor) -> Tensor:
    """`values[b, index[b, ...]]` for each example b."""
    examples = torch.arange(len(values), device=values.device).view(-1, *[1] * (index.dim() - 1))
    return values[examples, index]


def pool(values: Tensor, present: Tensor) -> Tensor:
    """The maximum over the last axis but one, among those present."""
    return values.masked_fill(~present[..., None], -5.0).amax(-2)


@dataclass(frozen=True)
class Inputs:
    """The arrays of `Encoded` with a batch axis, and a vector for each word of each example's vocabulary."""

    vectors: Tensor
    question: Tensor
    lemmas: Tensor
    words: Tensor
    traits: Tensor
    flags: Tensor

    @cached_property
    def asked(self) -> Tensor:
        """[b, q] which question words are not padding."""
        return self.question[..., 0] > 0

    @cached_property
    def content(self) -> Tensor:
        return self.question[..., 2] > 0

    @cached_property
    def filled(self) -> Tensor:
        """[b, t, s] which slots are not padding."""
        return self.traits[..., 1] > 0

    @cached_property
    def bags(self) -> Tensor:
        """[b, t, s, word] which lemmas each slot has."""
        bags = self.vectors.new_zeros(*self.filled.shape, self.vectors.shape[1]).scatter_(-1, self.lemmas, 1.0)
        bags[..., 0] = 0
        return bags

    @cached_property
    def sizes(self) -> Tensor:
        return (self.lemmas > 0).sum(-1)

    def word2vec(self, words: Tensor) -> Tensor:
        """Equation 1: one vector for the words along the last axis."""
        return pick(self.vectors, words).sum(-2) / (words > 0).sum(-1, keepdim=True).clamp(min=1).sqrt()

    @cached_property
    def question_links(self) -> Tensor:
        """[b, t, s, q, 3] whether a question word is in a slot, is its head, or is close to a word of it in meaning."""
        same = (self.lemmas[..., None] == self.question[:, None, None, None, :, 1]) & self.content[:, None, None, None]
        cosines = self.vectors @ pick(self.vectors, self.question[..., 1]).mT / self.vectors.shape[-1]
        close = (2 * pick(cosines, self.lemmas).amax(-2) - 1).clamp(min=0) * self.content[:, None, None]
        return torch.stack([same.any(-2).float(), same[..., 0, :].float(), close], -1)

    @cached_property
    def named_at(self) -> Tensor:
        """[b, t, s] where the question spells a slot's mention out, as no part of a longer one; infinite if nowhere."""
        rank = self.content.cumsum(1)
        ahead = (rank[:, None] - rank[..., None])[:, None, None]
        window = (ahead >= 0) & (ahead < self.sizes[..., None, None])  # [b, t, s, from word, word]
        matched, size = self.question_links[..., 0] > 0, self.sizes[..., None]
        spelled = matched & ((window & matched[..., None, :]).sum(-1) == size) & (self.traits[..., :1] > 0)
        longest = ((window & spelled[..., None]).any(-2) * size).amax((1, 2), keepdim=True)
        return torch.where(spelled & (size >= longest), rank[:, None, None], torch.inf).amin(-1)

    @cached_property
    def named_first(self) -> Tensor:
        return self.named_at.isfinite() & (self.named_at == self.named_at.amin((1, 2), keepdim=True))

    def sameness(self, chain: Tensor, others: Tensor | None = None) -> Tensor:
        """[b, t, s, j, s, 4] for the slots of each triplet (or of `others`) against those of the chain's triplets:
        same entity, same head, the first within the second, the second within the first."""
        bags, sizes, heads = self.bags, self.sizes, self.lemmas[..., 0]
        chain_bags, chain_sizes, chain_heads = (pick(each, chain) for each in (bags, sizes, heads))
        if others is not None:
            bags, sizes, heads = (pick(each, others) for each in (bags, sizes, heads))
        shared = torch.einsum("btsw,bjzw->btsjz", bags, chain_bags)
        within = (shared == sizes[..., None, None]) & (shared > 0)
        contains = (shared == chain_sizes[:, None, None]) & (shared > 0)
        same_head = (heads[..., None, None] == chain_heads[:, None, None]) & (shared > 0)
        return torch.stack([within & contains, same_head, within, contains], -1).float()
