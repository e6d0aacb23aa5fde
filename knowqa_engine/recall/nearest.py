"""The vectors of some pieces, searched by cosine."""

from array import array

import numpy as np

from knowqa_engine.language.tally import Tally
from knowqa_engine.recall.pieces import Key


class Nearest:
    """Every vector is compared. Each is held in a byte a number, which moves a cosine by about 0.0005."""

    def __init__(self) -> None:
        # Unlike NumPy's arrays, these grow without a second copy.
        self._numbers, self._scales = bytearray(), array("f")
        self._episodes, self._parts = array("q"), array("i")
        self._places = Tally()  # from 1

    def __len__(self) -> int:
        return len(self._scales)

    @property
    def bytes(self) -> int:
        return len(self._numbers) + 16 * len(self) + self._places.bytes

    def get(self, key: Key) -> np.ndarray | None:
        place = self._places[key]
        return self._matrix[place - 1] * np.float32(self._scales[place - 1]) if place else None

    def put(self, key: Key, vector: np.ndarray) -> None:
        self.discard(key)
        vector = vector.astype(np.float32)
        scale = float(np.abs(vector).max()) / 127 or 1.0
        self._numbers += np.rint(vector / scale).astype(np.int8).tobytes()
        self._scales.append(scale)
        self._episodes.append(key[0])
        self._parts.append(key[1])
        self._places.add([key], len(self))

    def discard(self, key: Key) -> None:
        """The last takes its place."""
        if place := self._places[key]:
            self._places.add([self._key(-1)], place - len(self))
            self._places.add([key], -place)
            width = len(self._numbers) // len(self)
            self._numbers[(place - 1) * width : place * width] = self._numbers[-width:]
            del self._numbers[-width:]
            for column in (self._scales, self._episodes, self._parts):
                column[place - 1] = column[-1]  # type: ignore[assignment]
                column.pop()

    def search(self, vector: np.ndarray, limit: int) -> list[Key]:
        if len(self) <= limit:
            return list(map(self._key, range(len(self))))
        # BLAS would copy the matrix, and leave its threads spinning.
        cosines = np.einsum("ij,j", self._matrix, vector.astype(np.float32)) * np.frombuffer(self._scales, np.float32)
        return list(map(self._key, np.argpartition(-cosines, limit)[:limit].tolist()))

    @property
    def _matrix(self) -> np.ndarray:
        return np.frombuffer(self._numbers, np.int8).reshape(len(self), -1)

    def _key(self, row: int) -> Key:
        return self._episodes[row], self._parts[row]
