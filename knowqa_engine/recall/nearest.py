"""The vectors of some pieces, searched by cosine."""

import numpy as np

from knowqa_engine.recall.pieces import Key


class Nearest:
    """Every vector is compared."""

    def __init__(self) -> None:
        self._keys: list[Key] = []
        self._rows: dict[Key, int] = {}
        self._matrix = np.empty((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._keys)

    def get(self, key: Key) -> np.ndarray | None:
        return self._matrix[self._rows[key]].copy() if key in self._rows else None

    def put(self, key: Key, vector: np.ndarray) -> None:
        if key not in self._rows:
            if len(self) == len(self._matrix):
                self._matrix = np.resize(self._matrix, (len(self) * 5 // 4 + 1, len(vector)))
            self._rows[key] = len(self)
            self._keys.append(key)
        self._matrix[self._rows[key]] = vector

    def discard(self, key: Key) -> None:
        if (row := self._rows.pop(key, None)) is not None:
            last = self._keys.pop()
            if last != key:
                self._keys[row], self._rows[last], self._matrix[row] = last, row, self._matrix[len(self)]
            self._matrix[len(self)] = 0

    def search(self, vector: np.ndarray, limit: int) -> list[Key]:
        if len(self) <= limit:
            return list(self._keys)
        cosines = np.einsum("ij,j", self._matrix[: len(self)], vector)  # BLAS would leave its threads spinning
        return [self._keys[row] for row in np.argpartition(-cosines, limit)[:limit]]
