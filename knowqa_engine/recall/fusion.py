"""Joins the scores by words, by meaning and by the reranker into logits that compare across the languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from knowqa_engine.models.calibration import ASSETS

SHIPPED = ASSETS / "fusion" / "fusion.safetensors"


@dataclass(frozen=True)
class Fusion:
    """Two logistic regressions for each route, and two more for a message in the question's language."""

    weights: dict[str, np.ndarray]

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Fusion":
        return cls(load_file(path))

    def prior(self, route: str, words: float, cosine: float) -> float:
        return float(self.weights[f"{route}.prior"] @ (1, words, cosine))

    def message_prior(self, language: str, prior: float, circumstances: Sequence[float]) -> float:
        return float(self.weights[f"said-{language}.prior"] @ (1, prior, *circumstances))

    def score(self, route: str, prior: float, relevance: float) -> float:
        return float(self.weights[f"{route}.score"] @ (1, prior, relevance))

    def message_score(self, language: str, prior: float, relevance: float, circumstances: Sequence[float]) -> float:
        return float(self.weights[f"said-{language}.score"] @ (1, prior, relevance, *circumstances))
