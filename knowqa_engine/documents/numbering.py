"""Writes the numbers of headings, clauses, list items and pages."""

from itertools import groupby
from string import ascii_lowercase

_MAX_RANGES = 50
_ALPHABETS = {"a": ascii_lowercase, "а": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, first: str) -> str:
    """A number in the style whose first is "1", "01", "a", "A", "i", "I" or the Russian "а" or "А"."""
    style, text = first.lower(), ""
    if style not in ("i", *_ALPHABETS) or not 0 < number < 4000:
        return f"{number:02}" if style == "01" else str(number)
    if style == "i":
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    else:
        rounds, index = divmod(number - 1, len(_ALPHABETS[style]))
        text = _ALPHABETS[style][index] * (rounds + 1)
    return text.upper() if first.isupper() else text


def ranges(numbers: list[int]) -> str:
    """As in "1, 3–5"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = [f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ", ".join(listed[:_MAX_RANGES]) + " and more" * (len(listed) > _MAX_RANGES)


class Counts(dict[int, int]):
    """The number that each level of one list has reached."""

    def advance(self, depth: int, start: int, restart: bool = False) -> int:
        self[depth] = start if restart or depth not in self else self[depth] + 1
        for deeper in [level for level in self if level > depth]:
            del self[deeper]
        return self[depth]
