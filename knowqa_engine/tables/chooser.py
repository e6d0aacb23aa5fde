"""A small network that says which of a table's candidate queries a question means, if any."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.models.calibration import ASSETS
from knowqa_engine.tables.features import Described

SHIPPED = ASSETS / "tables" / "chooser.safetensors"


@dataclass(frozen=True)
class Chooser:
    """Several networks, one along the first axis of each weight. `training/tables.py` has the same in torch."""

    weights: Mapping[str, np.ndarray]

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Chooser":
        try:
            return cls({name: each.astype(np.float32) for name, each in load_file(path).items()})
        except (OSError, SafetensorError) as error:
            raise ModelUnavailable(f"Cannot load {path}: {error}. It is written by `knowqa train`.") from error

    def chances(self, described: Described) -> np.ndarray:
        """Of each query. What they leave of 1 is the chance that the table has no answer."""
        weights = self.weights
        words = np.maximum(described.words @ weights["words"] + weights["words_bias"], 0)
        running = np.pad(words.cumsum(1), ((0, 0), (1, 0), (0, 0)))
        pooled = np.diff(running[:, described.owners.searchsorted(np.arange(len(described.wholes) + 1))], axis=1)
        hidden = described.wholes @ weights["wholes"] + pooled @ weights["pooled"] + weights["bias"]
        logits = (
            np.maximum(hidden, 0) @ weights["output"]
            + pooled @ weights["direct"]
            + described.wholes @ weights["linear"]
        )[..., 0]
        return np.exp(logits - np.logaddexp(0, np.logaddexp.reduce(logits, 1, keepdims=True))).mean(0)
