"""What Brain2Text brings to every memory: model 1, the ranker of phrases and the calibrator of confidence."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from knowqa_engine.brain2text.question import QuestionModel
from knowqa_engine.brain2text.ranker import Ranker
from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.models.calibration import ASSETS, Calibrator

SHIPPED = ASSETS / "brain2text"


@dataclass(frozen=True)
class Weights:
    questions: QuestionModel
    ranker: Ranker
    calibrator: Calibrator

    @classmethod
    def load(cls, folder: Path | None = None) -> "Weights":
        folder = folder or SHIPPED
        try:
            table = load_file(folder / "questions.safetensors")
            pairs = json.loads(table["pairs"].tobytes())
            return cls(
                QuestionModel((*pair, count) for pair, count in zip(pairs, table["counts"].tolist(), strict=True)),
                Ranker(load_file(folder / "ranker.safetensors")),
                Calibrator.load(folder / "confidence.safetensors"),
            )
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelUnavailable(
                f"Brain2Text's weights could not be loaded from {folder}: {error}. "
                "Set KNOWQA_BRAIN2TEXT to a folder written by `knowqa train brain2text`, or unset it."
            ) from error

    def save(self, folder: Path) -> None:
        self.calibrator.save(folder / "confidence.safetensors")
        save_file(self.ranker.weights, folder / "ranker.safetensors")
        rows = self.questions.counts()
        table: dict[str, np.ndarray] = {
            "pairs": np.frombuffer(json.dumps([row[:2] for row in rows]).encode(), np.uint8),
            "counts": np.array([row[2] for row in rows], np.int32),
        }
        save_file(table, folder / "questions.safetensors")
