"""The one calibrated estimate of how likely a proposal is to be right."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from knowqa_engine.ask.near_miss import matches
from knowqa_engine.ask.proposal import PRIOR, Features, Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.codes import kind_of
from knowqa_engine.language.polarity import is_conditional, negations
from knowqa_engine.models.calibration import ASSETS, Calibrator

SHIPPED = ASSETS / "confidence" / "scorer.safetensors"
# Among so few, whatever is on a question's topic stands out with no rival, so near misses are most of the errors.
FEW_PIECES = 20


class Thresholds(NamedTuple):
    """Below such support, the answer is "I don't know"."""

    general: float
    few_pieces: float
    english_messages: float  # each language has a reader of its own
    russian_messages: float


def features_of(proposal: Proposal, question: Question) -> Features:
    """The answerer's own, and those that are the same for all."""
    source = "told" if proposal.citations[0].is_message else "document"
    features = {
        **proposal.features,
        f"{source}.{proposal.answerer}.{proposal.shape}": 1.0,
        f"{source}.{proposal.shape}.for.{question.kind}": 1.0,
        **named(
            "question",
            terms=math.log(1 + len(question.terms)),
            **{f"has_{kind_of(code)}": 1 for code in question.codes},
            has_name=bool(question.names),
            is_mended=question.is_mended,
            is_negated=question.is_negated,
            has_context=question.asking != question.text,
        ),
    }
    if proposal.shape == "verdict":
        features |= named(
            f"{proposal.answerer}.verdict",
            has_two_negations=negations(proposal.sentence) > 1,
            is_limited=is_conditional(proposal.sentence),
            is_limited_denial=is_conditional(proposal.sentence) and negations(proposal.sentence) > 0,
        )
    quote = matches(question, f"{proposal.context} . {proposal.quoted}")
    passage = matches(question, f"{proposal.context} . {proposal.passage.quote}") if proposal.passage else quote
    return features | named(f"{source}.quote", **quote) | named(f"{source}.passage", **passage)


@dataclass(frozen=True)
class Scales:
    """Turns features into a network's inputs. One that a proposal lacks is 0, as is one of average size."""

    names: tuple[str, ...]
    centres: np.ndarray
    spreads: np.ndarray

    def inputs(self, rows: Sequence[Features]) -> np.ndarray:
        raw = np.full((len(rows), len(self.names) + 1), np.nan, np.float32)  # the last takes those that are unknown
        for values, row in zip(raw, rows, strict=True):
            values[list(map(self._columns.get, row, repeat(-1)))] = list(row.values())
        return np.nan_to_num((raw[:, :-1] - self.centres) / self.spreads)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}


@dataclass(frozen=True)
class Scorer:
    scales: Scales
    network: Calibrator

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Scorer":
        try:
            tensors = load_file(path)
            with safe_open(path, "np") as file:
                names = tuple(json.loads(file.metadata()["features"]))
        except (OSError, SafetensorError) as error:
            raise ModelUnavailable(f"Cannot load {path}: {error}. It is written by `knowqa train`.") from error
        return cls(Scales(names, tensors.pop("centres"), tensors.pop("spreads")), Calibrator(**tensors))

    def save(self, path: Path) -> None:
        tensors = vars(self.network) | {"centres": self.scales.centres, "spreads": self.scales.spreads}
        path.parent.mkdir(parents=True, exist_ok=True)
        metadata = {"features": json.dumps(self.scales.names)}
        save_file({name: np.ascontiguousarray(each) for name, each in tensors.items()}, path, metadata)

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(*self.network.threshold.tolist())

    def probabilities(self, rows: Sequence[Features]) -> list[float]:
        if not rows:
            return []
        priors = np.array([row.get(PRIOR, 0.0) for row in rows])
        return list(self.network.probabilities(self.scales.inputs(rows), priors).tolist())
