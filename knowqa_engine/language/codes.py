"""What must match to the letter: identifiers such as AB-1002, clause numbers, years and other numbers."""

import re
from collections.abc import Iterator
from typing import Literal

Kind = Literal["identifier", "clause", "year", "number"]

# A word and a number are one code only if the word looks like part of one: "PV-30", but not "mid-2020".
_CODE = re.compile(
    r"(?<![^\W_])(?:(?:[A-ZА-ЯЁ]{1,6}|[^\W\d_]{1,2})-(?=\d))?(?=[^\W_]*\d)[^\W_]+(?:[.,:/-](?=\d)[^\W_]+)*"
)
_FROM_A_DIGIT = re.compile(r"\d\S*")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_DECADE = re.compile(r"\d+0s")  # any of its years will do
_CLAUSE = re.compile(r"\d+(?:\.\d+)+")
_COUNTED = re.compile(r"\d+(?:st|nd|rd|th|am|pm|k|г)?")
_LOOK_ALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")


def codes(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each in the form in which it is compared, so that ab1002 is AB-1002, and where it stands."""
    end = 0
    for digits in _FROM_A_DIGIT.finditer(text):  # `_CODE` is slow to pass over words
        start, end = max(end, text.rfind(" ", end, digits.start())), digits.end()
        yield from (
            (plain(each[0]), each) for each in _CODE.finditer(text, start, end) if not _DECADE.fullmatch(each[0])
        )


def plain(code: str) -> str:
    code = code.lower()
    if _COUNTED.fullmatch(code):
        return re.sub(r"\D", "", code)
    return re.sub(r"(?<=\D)[- ]|,(?=\d{3})", "", code).translate(_LOOK_ALIKES)


def kind_of(code: str) -> Kind:
    if any(map(str.isalpha, code)):
        return "identifier"
    return "year" if _YEAR.fullmatch(code) else "clause" if _CLAUSE.fullmatch(code) else "number"


def years(text: str) -> set[str]:
    return {part for code, _ in codes(text) for part in re.split(r"[./-]", code) if _YEAR.fullmatch(part)}
