"""A small network that says which of a table's candidate queries a question means, if any."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.models.calibration import ASSETS
from knowqa_engine.tables.features import Described
from knowqa_engine.tables.queries import Result, run
from knowqa_engine.tables.table import Table

SHIPPED = ASSETS / "tables" / "chooser.safetensors"
RUN_QUERIES = 6
LEAST_CHANCE = 0.02
AS_LIKELY = 0.4  # of the likeliest result's chance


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


@dataclass(frozen=True)
class Choice:
    result: Result
    chance: float
    rival: float  # the chance of the next likeliest result
    left: int  # words that matter, for which its query has no use


def choose(described: Described, chances: np.ndarray, table: Table) -> Choice | None:
    """Queries that give the same result add up."""
    results: dict[Hashable, tuple[Result, int]] = {}
    totals: dict[Hashable, float] = defaultdict(float)
    for at in np.argsort(-chances)[:RUN_QUERIES].tolist():
        if chances[at] > LEAST_CHANCE / RUN_QUERIES and (result := run(described.queries[at], table)):
            results.setdefault(result.gist, (result, int(described.left[at])))
            totals[result.gist] += float(chances[at])
    if max(totals.values(), default=0) < LEAST_CHANCE:
        return None
    best, *others = sorted(totals, key=totals.__getitem__, reverse=True)
    result, left = results[best]
    close = (each for each in others if totals[each] > AS_LIKELY * totals[best])
    joined = [each for each in close if _are_variants(result, results[each][0], table)]
    return Choice(
        replace(result, beside=tuple(sorted(results[each][0].query.wanted for each in joined))),
        sum(totals[each] for each in (best, *joined)),
        max((totals[each] for each in others if each not in joined), default=0),
        left,
    )


def _are_variants(one: Result, other: Result, table: Table) -> bool:
    """Whether they are like amounts or times in one row, such as the fares of an adult and of a child."""
    first, second = (table.columns[each.query.wanted] for each in (one, other))
    is_one_row = len(one.rows) == len(other.rows) == 1 and one.rows[0] == other.rows[0]
    are_alike = first.is_amount and second.is_amount and first.dimension == second.dimension
    are_alike |= first.kind == second.kind == "time"
    return one.query.operation == other.query.operation == "cell" and is_one_row and are_alike
