"""Brain2Text's ranker in torch, to train it. `brain2text.ranker` runs the same weights without torch."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn

from knowqa_engine.brain2text.features import MAX_WORDS, SHAPES, TAGS, Scene
from knowqa_engine.brain2text.ranker import IMPOSSIBLE, WIDTH, Ranker

INPUTS = ("asked", "values", "tags", "vectors", "parents", "shapes", "heads")


def batch(scenes: Sequence[Scene]) -> dict[str, torch.Tensor]:
    """Padded with zeros, which are no candidates."""
    return {name: padded([getattr(scene, name) for scene in scenes]) for name in INPUTS}


def padded(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    tensor = nn.utils.rnn.pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True)
    return tensor.float() if tensor.is_floating_point() else tensor.long()


class RankerNetwork(nn.Module):
    def __init__(self, asked: int, values: int, vectors: int) -> None:
        super().__init__()
        self.asked = nn.Sequential(nn.Linear(asked, 64), nn.ReLU(), nn.Linear(64, 2 * WIDTH + MAX_WORDS))
        self.values = nn.Linear(values, WIDTH)
        self.tags = nn.Parameter(0.15 * torch.randn(TAGS, WIDTH))
        self.vectors = nn.Linear(vectors, WIDTH, bias=False)
        self.first = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.tree = nn.Linear(3 * WIDTH, WIDTH)
        self.second = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.scores = nn.Linear(WIDTH, 3 + SHAPES)
        self.nothing = nn.Linear(WIDTH, 1)

    def forward(self, inputs: Mapping[str, torch.Tensor]) -> torch.Tensor:
        """The logarithms of `Ranker.probabilities`, for a batch."""
        gate, shift, lengths = self.asked(inputs["asked"])[:, None].split([WIDTH, WIDTH, MAX_WORDS], 2)
        present = inputs["tags"].any(2, keepdim=True)
        tags = torch.zeros(*present.shape[:2], TAGS).scatter_(2, inputs["tags"], 1.0)
        words = self.values(inputs["values"]) + tags @ self.tags + self.vectors(3 * inputs["vectors"])
        states = (words * (1 + gate) + shift).relu() * present
        states = states + self.first(states)[0]
        parents = inputs["parents"][:, :, None].expand_as(states)
        children = torch.zeros_like(states).scatter_add(1, parents, states * present)
        states = states + self.tree(torch.cat([states, states.gather(1, parents), children / 2], 2)).relu()
        states = states + self.second(states * present)[0]

        scores = self.scores(states)
        ends, insides = (nn.functional.pad(scores[:, :, k], (0, MAX_WORDS - 1)).unfold(1, MAX_WORDS, 1) for k in (1, 2))
        by_head = scores[:, :, 3:].flatten(1).gather(1, (inputs["heads"] * SHAPES + inputs["shapes"]).flatten(1))
        spans = (scores[:, :, :1] + ends + insides.cumsum(2) / 2 + lengths).flatten(1) + by_head
        spans = spans.masked_fill(inputs["shapes"].flatten(1) == 0, IMPOSSIBLE)
        nothing = self.nothing(states.masked_fill(~present, 0).amax(1))
        return torch.cat([spans, nothing], 1).log_softmax(1)

    def exported(self) -> Ranker:
        return Ranker({name: weight.numpy() for name, weight in self.state_dict().items()})
