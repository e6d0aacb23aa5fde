"""The Informational Neurobayesian Approach (section 3.1): a classifier whose weights are quantities of information."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import csr_array

Class = TypeVar("Class", bound=Hashable)
Example = tuple[Iterable[Hashable], Class]


def emergence(features: int, classes: int) -> float:
    """ψ = log2(2^W - 1) / log2 N. The bias counts as a feature, as in table 2, or one feature would carry nothing."""
    width = features + 1
    return float((width + np.log2(1 - 0.5**width)) / np.log2(max(classes, 2)))


@dataclass(frozen=True, slots=True)
class Decision(Generic[Class]):
    choice: Class
    information: float  # summed over the features
    confidence: float  # information per feature, in bits: before ψ, so that it compares across objects


class Classifier(Generic[Class]):
    """Keeps only counts, so examples can be taken out again. Weights are made for the features that are asked about.

    `background` is a count of unrelated features. Without it nothing is informative about a model's only class.
    """

    def __init__(self, bias: float = 0.0, background: int = 0) -> None:
        self._bias = bias
        self._total = background
        self._counts: dict[Hashable, dict[int, int]] = {}
        self._columns: dict[Class, int] = {}
        self._classes: dict[int, Class] = {}
        self._class_totals = np.zeros(16)
        self._free: list[int] = []

    def __contains__(self, feature: Hashable) -> bool:
        return feature in self._counts

    def __len__(self) -> int:
        return len(self._columns)

    def knows(self, choice: Class) -> bool:
        return choice in self._columns

    def learn(self, examples: Iterable[Example[Class]], times: int = 1) -> None:
        """Adds the examples' counts. `times=-1` takes them away, and what reaches zero leaves no trace."""
        for features, choice in examples:
            column, count = self._column(choice), 0
            for feature in features:
                row = self._counts.setdefault(feature, {})
                row[column] = row.get(column, 0) + times
                count += times
                if not row[column]:
                    del row[column]
                    if not row:
                        del self._counts[feature]
            self._total += count
            self._class_totals[column] += count
            if not self._class_totals[column]:
                del self._columns[choice], self._classes[column]
                self._free.append(column)

    def counts(self) -> Iterator[tuple[Hashable, Class, int]]:
        for feature, row in self._counts.items():
            yield from ((feature, self._classes[column], count) for column, count in row.items())

    def count(self, feature: Hashable, choice: Class) -> int:
        return self._counts.get(feature, {}).get(self._columns.get(choice, -1), 0)

    def prior(self, choice: Class) -> float:
        """P_j."""
        return float(self._class_totals[self._columns[choice]] / self._total)

    def frequency(self, feature: Hashable) -> int:
        """How many classes have the feature."""
        return len(self._counts.get(feature, ()))

    def having(self, features: Collection[Hashable]) -> list[Class]:
        """The classes that have every one of the features."""
        rarest, *others = sorted((self._counts.get(feature, {}) for feature in features), key=len) or [{}]
        return [self._classes[column] for column in rarest if all(column in row for row in others)]

    def weights(self, features: Sequence[Hashable]) -> csr_array:
        """I_ij = ψ log2(P_ij / P_j) + b, a row for each feature. A pair that was never seen has no weight."""
        rows = [self._counts.get(feature, {}) for feature in features]
        sizes = [len(row) for row in rows]
        columns = np.fromiter(chain.from_iterable(rows), np.int32)
        counts = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
        given_feature = counts / np.repeat([sum(row.values()) for row in rows], sizes)
        information = np.log2(given_feature * self._total / self._class_totals[columns])
        starts = np.cumsum([0, *sizes], dtype=np.int32)
        shape = len(rows), len(self._class_totals)
        return csr_array((emergence(len(rows), len(self)) * information + self._bias, columns, starts), shape=shape)

    def rank(
        self,
        features: Sequence[Hashable],
        among: Sequence[Class] | None = None,
        limit: int | None = None,
        strengths: Sequence[float] | None = None,
    ) -> list[Decision[Class]]:
        """j* = argmax Σ I_ij L_i, and the runners-up. Of equal classes, the one that is first in `among` wins."""
        weights = self.weights(features)
        active = np.repeat(np.ones(len(features)) if strengths is None else strengths, np.diff(weights.indptr))
        sums = np.bincount(weights.indices, weights.data * active, weights.shape[1]).round(9)
        columns = np.unique(weights.indices) if among is None else np.array([self._columns[c] for c in among], int)
        scale = emergence(len(features), len(self)) * max(len(features), 1)
        best = columns[np.argsort(-sums[columns], kind="stable")[:limit]].tolist()
        return [Decision(self._classes[column], float(sums[column]), float(sums[column] / scale)) for column in best]

    def explain(self, features: Sequence[Hashable], choice: Class) -> list[float]:
        """Each feature's weight for one class."""
        return self.weights(features)[:, [self._columns[choice]]].toarray().ravel().tolist()

    def _column(self, choice: Class) -> int:
        if choice not in self._columns:
            column = self._free.pop() if self._free else len(self._columns)
            self._columns[choice], self._classes[column] = column, choice
            if column == len(self._class_totals):
                self._class_totals = np.pad(self._class_totals, (0, column))
        return self._columns[choice]
