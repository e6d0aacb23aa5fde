"""Decides from a candidate's signals how likely it is, when to stop reading, and when to refuse."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knowqa_engine.models.calibration import Calibrator

# An answer this likely ends the reading: after the first glance, and later. The Russian reader is less often sure.
SURE = {"en": (0.8, 0.9), "ru": (0.65, 0.65)}


@dataclass(frozen=True)
class Judge:
    """A hard question and one about something else both get unlikely answers, so each has its own estimate."""

    language: str
    right: Calibrator
    off_topic: Calibrator  # its threshold is the `support` that an answer must exceed

    @classmethod
    def load(cls, folder: Path, language: str) -> "Judge":
        return cls(language, *map(Calibrator.load, _files(folder, language)))

    def save(self, folder: Path) -> None:
        for calibrator, path in zip((self.right, self.off_topic), _files(folder, self.language), strict=True):
            calibrator.save(path)

    def is_sure(self, confidence: float, step: int) -> bool:
        return confidence >= SURE[self.language][step > 0]

    def refuses(self, signals: np.ndarray) -> bool:
        return self.support(signals) <= self.off_topic.threshold[0]

    def support(self, signals: np.ndarray) -> float:
        """The chance that a candidate is right over the chance that its question is off topic. 0 if it is unlikely."""
        right = self.right.probabilities(signals).item()
        return right / self.off_topic.probabilities(signals).item() if right >= self.right.threshold[0] else 0.0


def _files(folder: Path, language: str) -> tuple[Path, Path]:
    return folder / f"{language}.safetensors", folder / f"{language}-off-topic.safetensors"
