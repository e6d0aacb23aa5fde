"""Reads quantities, dates and times as numbers that can be compared."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from knowqa_engine.language.dates import dates_in
from knowqa_engine.language.en import querying as english
from knowqa_engine.language.ru import querying as russian

UNITS = {word: unit for each in (english, russian) for unit, spelled in each.UNITS.items() for word in spelled.split()}
DIMENSIONS = frozenset(dimension for dimension, _ in UNITS.values())
MULTIPLES = english.MULTIPLES | russian.MULTIPLES
CURRENCIES = frozenset("£$€₽")
TRUTHS = {
    word: truth
    for each in (english, russian)
    for truth, spelled in ((1.0, each.YES), (0.0, each.NO))
    for word in spelled.split()
}
BLANKS = frozenset(f"{english.BLANK} {russian.BLANK}".split())
YEAR = 10_000  # a date is the number yyyymmdd, and one with no year is below this

_DIGITS = r"(?:\d{1,3}(?:[ ,.'’]\d{3})+(?!\d)|\d+)(?:[.,]\d+)?"
QUANTITY = (
    rf"(?P<sign>(?<!\w)[-−])?(?:(?P<currency>[£$€₽]) ?)?(?P<digits>{_DIGITS})"
    rf"(?: ?(?P<multiple>{'|'.join(MULTIPLES)})\b\.?)?(?: ?(?P<unit>°?[^\W\d]+[23]?\.?|[%£$€₽°]))?"
)
NUMERIC_DATE = (
    r"(?P<first>\d{4}|\d\d?)(?P<mark>[-./])(?P<second>\d\d?)(?:(?P=mark)(?P<third>\d{4}|\d\d?))?(?![.,/-]?\d)"
)
TIME = (
    r"(?P<hour>[012]?\d)(?:(?::|\.(?=\d\d ?[ap]m))(?P<minute>[0-5]\d)(?::\d\d)?|(?= ?[ap]m\b))(?: ?(?P<half>[ap])m\b)?"
)

_NOTE = re.compile(r" ?(?:\[\w{1,3}\]|\*+)$")
_QUANTITY = re.compile(rf"[+~≈]?{QUANTITY}(?:(?: ?/ ?| [^\W\d]{{1,3}} )[^\W\d]+\.?)?")
_HOURS_AND_MINUTES = re.compile(r"(\d+) ?[hч][^\W\d]*\.? ?(\d\d?) ?(?:[mм][^\W\d]*\.?)?")
_NUMERIC_DATE = re.compile(rf"(?:[^\W\d]+,? )?{NUMERIC_DATE}(?:[ t]{TIME}\S*| \(?[^\W\d]+\)?\.?)?")
_TIME = re.compile(rf"{TIME}(?: ?[-–—] ?[\d:. apm]+)?")
_IDENTIFIER = re.compile(r"0\d+|\+?\d{10,}")
_DAY_MINUTES = 1440
_LEAP_DAY = date(2000, 1, 1)


class Quantity(NamedTuple):
    number: float  # as it is written, with any "thousand" multiplied in
    dimension: str = ""  # an unknown unit is one of its own
    size: float = 1.0  # of its unit


def bare(cell: str) -> str:
    """In lower case, without a note's mark."""
    return (_NOTE.sub("", cell) if cell.endswith(("]", "*")) else cell).lower()


def quantity(text: str, has_decimal_comma: bool) -> Quantity | None:
    if found := _HOURS_AND_MINUTES.fullmatch(text):
        return Quantity(int(found[1]) + int(found[2]) / 60, *UNITS["h"])
    found = _QUANTITY.fullmatch(text)
    return quantity_of(found, has_decimal_comma) if found and not _IDENTIFIER.fullmatch(text) else None


def quantity_of(found: re.Match[str], has_decimal_comma: bool) -> Quantity:
    """From a match of `QUANTITY`."""
    number = _number(found["digits"], has_decimal_comma) * MULTIPLES.get(found["multiple"], 1)
    unit = (found["currency"] or found["unit"] or "").rstrip(".")
    return Quantity(-number if found["sign"] else number, *UNITS.get(unit, (unit[:3], 1.0)))


def day(text: str, is_month_first: bool) -> float | None:
    """The time of day is its fraction."""
    if found := _NUMERIC_DATE.fullmatch(text):
        whole = day_of(found, is_month_first)
        return whole and whole + (minutes_of(found) / _DAY_MINUTES if found["hour"] else 0)
    if len(text) > 32 or not any(map(str.isdigit, text)):
        return None
    for dated in dates_in(text.replace("-", " "), _LEAP_DAY):
        if dated.form == "stated" and 2 * (dated.span[1] - dated.span[0]) > len(text):
            return day_number(dated.period.first, dated.period.is_of_any_year)
    return None


def day_of(found: re.Match[str], is_month_first: bool) -> int | None:
    """From a match of `NUMERIC_DATE`."""
    first, second, third = found["first"], found["second"], found["third"]
    if len(first) == 4:
        year, month, number = first, second, third or "1"
    else:
        year, month, number = (third, first, second) if is_month_first else (third, second, first)
    if year and len(year) == 2:
        year = ("20" if year < "60" else "19") + year
    with suppress(ValueError):
        if not year or len(year) == 4:
            return day_number(date(int(year or _LEAP_DAY.year), int(month), int(number)), not year)
    return None


def day_number(of: date, is_of_any_year: bool = False) -> int:
    return (0 if is_of_any_year else of.year * YEAR) + of.month * 100 + of.day


def minutes(text: str) -> float | None:
    """Since midnight. Of a span of time, its start."""
    return minutes_of(found) if (found := _TIME.fullmatch(text)) else None


def minutes_of(found: re.Match[str]) -> int:
    """From a match of `TIME`."""
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "p") if found["half"] else int(found["hour"])
    return 60 * hour + int(found["minute"] or 0)


def written_like(number: float, model: str, has_decimal_comma: bool) -> str:
    """With the unit, the decimal mark and the groups of digits that a cell has."""
    found = next(re.finditer(QUANTITY, model := _NOTE.sub("", model), re.IGNORECASE))
    model = model[: found.end()] if _HOURS_AND_MINUTES.fullmatch(model.lower()) else model
    number /= MULTIPLES.get((found["multiple"] or "").lower(), 1)
    whole, mark, fraction = _parts(found["digits"], has_decimal_comma)
    places = next((n for n in range(len(fraction), 3) if abs(round(number, n) - number) < 1e-9), max(len(fraction), 2))
    marks = {ord(","): "".join(re.findall(r"\D", whole)[:1]), ord("."): mark or ".,"[has_decimal_comma]}
    digits = f"{abs(number):,.{places}f}".translate(marks)
    return f"{'-' * (number < 0)}{model[: found.start('digits')].lstrip('-−+~≈')}{digits}{model[found.end('digits') :]}"


def _number(digits: str, has_decimal_comma: bool) -> float:
    if digits.isdigit():
        return float(digits)
    whole, _, fraction = _parts(digits, has_decimal_comma)
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")


def _parts(digits: str, has_decimal_comma: bool) -> tuple[str, str, str]:
    """The whole part, the decimal mark and the fraction. Only "1,234" depends on the column."""
    at = max(digits.rfind("."), digits.rfind(","))
    whole, mark, fraction = digits[:at], digits[at], digits[at + 1 :]
    is_group = mark == "," and len(fraction) == 3 and whole.isdigit() and whole != "0" and not has_decimal_comma
    return (digits, "", "") if at < 0 or is_group or (mark in whole and len(fraction) == 3) else (whole, mark, fraction)
