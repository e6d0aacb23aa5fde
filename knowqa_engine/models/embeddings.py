"""A model's token embeddings. They are most of a multilingual model, so they stay on disk, in 8 bits."""

import os
import sys
import weakref
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

_ROWS_KEPT = 2048  # each read lets go of the interpreter, and may have to wait for it


def row_type(width: int) -> np.dtype:
    return np.dtype([("scale", np.float32), ("bytes", np.int8, width)])


class Embeddings:
    def __init__(self, path: Path) -> None:
        self._table = np.load(path, mmap_mode="r")
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        self._row = lru_cache(_ROWS_KEPT)(self._read)

    def of(self, ids: Sequence[int]) -> np.ndarray:
        rows = np.frombuffer(b"".join(map(self._row, ids)), self._table.dtype)
        return rows["bytes"] * rows["scale"][:, None]

    def _read(self, id: int) -> bytes:
        """Not through the map, where a row brings in a hundred neighbours, and a few pages of text the whole file."""
        if sys.platform == "win32":  # it has no `pread`
            return self._table[id].tobytes()
        return os.pread(self._file, self._table.itemsize, self._table.offset + id * self._table.itemsize)
