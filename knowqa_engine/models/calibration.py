"""A small network that turns signals into the probability that an answer is right."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from knowqa_engine.errors import ModelUnavailable

ASSETS = Path(__file__).parent.parent / "assets"


@dataclass(frozen=True)
class Calibrator:
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray
    threshold: np.ndarray  # below this probability, say "I don't know"

    @classmethod
    def load(cls, path: Path) -> "Calibrator":
        try:
            return cls(**load_file(path))
        except (OSError, SafetensorError, TypeError) as error:
            raise ModelUnavailable(f"Cannot load {path}: {error}. It is written by `knowqa train`.") from error

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file({field.name: np.ascontiguousarray(getattr(self, field.name)) for field in fields(self)}, path)

    def probabilities(self, signals: np.ndarray, priors: np.ndarray | float = 0.0) -> np.ndarray:
        # BLAS would leave its threads spinning on the cores that the next model needs.
        hidden = np.einsum("...i,ij->...j", signals, self.hidden)
        logits = np.tanh(hidden + self.hidden_bias) @ self.output + self.output_bias + priors
        return 1 / (1 + np.exp(-logits))
