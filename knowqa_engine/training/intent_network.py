"""`language.intent_network` in PyTorch. It also learns to tag words, which teaches it the verbs that messages lack."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from knowqa_engine.language.intent_network import CLASSES, LAYERS, features_of
from knowqa_engine.language.vectors import WordVectors

FEATURES = 18_000
EMBEDDING, WIDTH = 32, 64
WORD_DROPOUT, FEATURE_DROPOUT, DROPOUT = 0.1, 0.05, 0.15

_features = cache(features_of)
_SLOTS = len(features_of("длиннейшее"))


class Network(nn.Module):
    def __init__(self, words: Iterable[str], tags: int) -> None:
        super().__init__()
        counts = Counter(feature for word in words for feature in _features(word))
        self.features = ["", *(feature for feature, _ in counts.most_common(FEATURES))]
        self._rows = {feature: row for row, feature in enumerate(self.features)}
        self.embeddings = nn.EmbeddingBag.from_pretrained(_start(self.features), False, mode="sum", padding_idx=0)
        self.input = nn.Linear(EMBEDDING, WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.hidden = nn.Linear(3 * WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, len(CLASSES))
        self.tagger = nn.Linear(WIDTH, tags)
        self.dropout = nn.Dropout(DROPOUT)

    def intents(self, messages: Sequence[list[str]]) -> torch.Tensor:
        states, present = self._states(messages)
        last = states[torch.arange(len(states)), present.sum(1) - 1]
        pooled = torch.cat([states.masked_fill(~present[..., None], -torch.inf).amax(1), states[:, 0], last], 1)
        return self.output(self.hidden(self.dropout(pooled)).relu())

    def tags(self, sentences: Sequence[list[str]]) -> torch.Tensor:
        """A row for each word of each sentence."""
        states, present = self._states(sentences)
        return self.tagger(states[present])

    def _states(self, texts: Sequence[list[str]]) -> tuple[torch.Tensor, torch.Tensor]:
        lengths = torch.tensor([len(words) for words in texts])
        present = torch.arange(int(lengths.max())) < lengths[:, None]
        rows = torch.tensor([self._encode(word) for words in texts for word in words])
        rows *= torch.rand(rows.shape) > torch.tensor([WORD_DROPOUT] + [FEATURE_DROPOUT] * (_SLOTS - 1))
        states = torch.zeros(*present.shape, WIDTH)
        states[present] = self.input(self.dropout(self.embeddings(rows)))
        for layer in self.layers:
            padded = functional.pad(states, (0, 0, 1, 1))
            window = torch.cat([padded[:, :-2], states, padded[:, 2:]], 2)
            states = states + layer(window).relu() * present[..., None]
        return states, present

    def _encode(self, word: str) -> list[int]:
        rows = [self._rows.get(feature, 0) for feature in _features(word)]
        return rows + [0] * (_SLOTS - len(rows))

    def exported(self) -> dict[str, np.ndarray]:
        """What `IntentNetwork` reads. The embeddings take 8 bits a number."""
        weights = {name: each.numpy() for name, each in self.state_dict().items() if not name.startswith("tagger")}
        embeddings = weights.pop("embeddings.weight")
        scale = np.abs(embeddings).max(axis=0) / 127
        return weights | {
            "features": np.frombuffer("\n".join(self.features).encode(), dtype=np.uint8),
            "embeddings": np.round(embeddings / scale).astype(np.int8),
            "scale": scale,
        }


def _start(features: list[str]) -> torch.Tensor:
    """Whole words start from the main components of their word vectors, so that alike words are read alike."""
    vectors = WordVectors.load()
    known = [row for row, feature in enumerate(features) if feature in vectors]
    embedded = torch.from_numpy(vectors.embed([features[row] for row in known]))
    components, _, _ = torch.pca_lowrank(embedded, EMBEDDING, niter=8)
    start = torch.zeros(len(features), EMBEDDING)
    start[known] = 0.5 * components / components.std()
    return start
