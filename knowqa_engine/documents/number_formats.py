"""A number as Excel shows it in its format, but for whole dates, which are written one way everywhere."""

import re
from functools import cache

from xlfmt import format_value

from knowqa_engine.documents.omissions import HIDDEN, Omitted

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm', re.IGNORECASE)
_RUSSIAN = re.compile(r"(?i)\[\$-(?:\w*419|FC19|ru-RU)")
_ENGLISH_MONTHS = "January February March April May June July August September October November December".split()
_MONTHS = "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь".split()
_LAST_DATE = 2_958_465


def formatted(number: float, pattern: str, is_1904: bool, omitted: list[Omitted]) -> str:
    if pattern in ("General", "@", ""):
        return f"{number:.15g}"  # Excel would round to the column's width
    codes = _codes(pattern)
    if ("y" in codes or "d" in codes) and not 0 <= number <= _LAST_DATE:
        return f"{number:.15g}"
    if "d" in codes and "y" in codes:
        clock = " hh:mm" * ("h" in codes and number % 1 > 0)
        pattern = "dddd, " * ("ddd" in codes and not _RUSSIAN.search(pattern)) + "yyyy-mm-dd" + clock
    elif "mmm" in codes and _RUSSIAN.search(pattern):
        return _in_russian(format_value(number, "d mmmm" if "d" in codes else "mmmm yyyy", is_1904))
    elif "h:mm" in codes and "[" not in codes and "AM" not in pattern:
        pattern = "hh:mm:ss" if round(number * 86400) % 60 and "s" in codes else "hh:mm"
    text = format_value(float(f"{number:.15g}"), pattern, is_1904).strip()
    if not text and number:
        omitted.append(HIDDEN)
    return with_minus(text) if number < 0 else text


def with_minus(text: str) -> str:
    """A negative number may be shown only in red, or in brackets."""
    return text if re.search("[-−▼]", text) or not re.search("[1-9]", text) else "-" + text.strip("()")


@cache
def _codes(pattern: str) -> str:
    return _LITERAL.sub("", pattern).lower()


def _in_russian(date: str) -> str:
    for english, month in zip(_ENGLISH_MONTHS, _MONTHS, strict=True):
        genitive = month + "а" if month.endswith("т") else month[:-1] + "я"
        date = date.replace(english, genitive if date[0].isdigit() else month)
    return date
