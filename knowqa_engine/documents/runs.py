"""The text that a person takes from runs of formatted characters."""

import re
from collections.abc import Iterable
from enum import IntEnum
from itertools import groupby

from knowqa_engine.documents.omissions import HIDDEN, Omitted

_SUPERSCRIPT = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|er|re|e|-?(?:[ыоиае]?[йяех]|го|му?)|\[.*\]")
_POWER = re.compile(
    r"""(?: (?<![^\W\d])(?:[^\W\d]|[mckd]m|ft|in|yd|mi|sec|min|mol|[мскд]м|сек|мин) | (?<![\w$£€₽.,])\d\d? | \) )
        \^(?!1$)[-−–+]?\d+[-+]?$
      | \d\^\d\d$  # minutes or cents
    """,
    re.VERBOSE,
)
_DEGREE = ("o", "о")  # typed as a raised letter, Latin or Cyrillic


class Look(IntEnum):
    """Of two that apply, the greater counts."""

    PLAIN = 0
    RAISED = 1
    STRUCK = 2
    HIDDEN = 3

    @classmethod
    def of(cls, *, raised: object = False, struck: object = False, hidden: object = False) -> "Look":
        return cls.HIDDEN if hidden else cls.STRUCK if struck else cls.RAISED if raised else cls.PLAIN


Run = tuple[str, Look]


def shown(runs: Iterable[Run], omitted: list[Omitted]) -> str:
    """Without the struck-out and hidden runs, which are added to `omitted`. Page breaks stay."""
    parts: list[str] = []
    for look, group in groupby(runs, lambda run: run[1]):
        text = "".join([text for text, _ in group])
        if look is Look.RAISED:
            text = superscript(text, "".join(parts[-2:]))
        elif look is not Look.PLAIN and text.strip():
            omitted.append(HIDDEN if look is Look.HIDDEN else Omitted("struck-out text", text))
            text = " " * (look is Look.STRUCK and text != text.strip()) + "\f" * text.count("\f")
        parts.append(text)
    return "".join(parts)


def superscript(text: str, before: str) -> str:
    """A power or a note mark, in a form that cannot be taken for more digits or letters of what it follows."""
    mark = text.strip()
    if mark in _DEGREE:
        return text.replace(mark, "°")
    if _ORDINAL.fullmatch(mark):
        return text
    if not any(map(str.isalnum, mark)) or _POWER.search(f"{before[-20:]}^{mark}"):
        return text.translate(_SUPERSCRIPT)
    return (
        f" {text}"
        if sum(map(str.isalpha, mark)) > 3
        else text.replace(mark, f"[{mark.rstrip(')')}]") + " " * (not before)
    )
