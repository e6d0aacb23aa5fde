"""Whole numbers by key, for millions of keys."""

from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable

import numpy as np

_MOST_LOOSE = 30_000


class Tally:
    """A counter that holds the keys' 64-bit hashes, in 12 bytes each where a dictionary takes ten times that.

    One thread may change it while others read.
    """

    def __init__(self) -> None:
        # The numbers that changed lately, and the rest in the order of their hashes.
        self._state: tuple[dict[int, int], array[int], array[int]] = {}, array("q"), array("i")

    def __getitem__(self, key: Hashable) -> int:
        return self._number(hash(key))

    @property
    def bytes(self) -> int:
        loose, hashes, _ = self._state
        return 80 * len(loose) + 12 * len(hashes)

    def add(self, keys: Iterable[Hashable], change: int) -> None:
        loose = self._state[0]
        for code in map(hash, keys):
            loose[code] = (loose[code] if code in loose else self._number(code)) + change
        if len(loose) > _MOST_LOOSE:
            self._pack()

    def _number(self, code: int) -> int:
        loose, hashes, numbers = self._state
        if code in loose:
            return loose[code]
        at = bisect_left(hashes, code)
        return numbers[at] if at < len(hashes) and hashes[at] == code else 0

    def _pack(self) -> None:
        loose, hashes, numbers = self._state
        codes, values = np.array(sorted(loose.items()), np.int64).T
        old, kept = np.frombuffer(hashes, np.int64), np.ones(len(hashes), bool)
        places = old.searchsorted(codes)
        kept[places[places < old.searchsorted(codes, "right")]] = False
        old, codes, values = old[kept], codes[values != 0], values[values != 0]
        places = old.searchsorted(codes)
        merged = np.insert(old, places, codes), np.insert(np.frombuffer(numbers, np.int32)[kept], places, values)
        self._state = {}, array("q", merged[0].tobytes()), array("i", merged[1].tobytes())
