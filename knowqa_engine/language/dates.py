"""Finds the days and periods that a text names, counted from the day on which it was said."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from types import ModuleType
from typing import Literal, TypeVar

from dateutil.relativedelta import relativedelta, weekday

from knowqa_engine.language.en import calendar as english
from knowqa_engine.language.ru import calendar as russian
from knowqa_engine.language.segment import Span

CALENDARS = {"en": english, "ru": russian}

# "stated" is a calendar date. "weekday" is one with no "next" or "last", which may be any week's.
Form = Literal["stated", "day", "shifted", "counted", "weekday", "vague"]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    is_of_any_year: bool = False

    @classmethod
    def around(cls, day: date, unit: str, is_of_any_year: bool = False) -> "Period":
        monday = day - timedelta(day.weekday())
        first, last = {
            "day": (day, day),
            "week": (monday, monday + timedelta(6)),
            "weekend": (monday + timedelta(5), monday + timedelta(6)),
            "month": (day.replace(day=1), day + relativedelta(day=31)),
            "year": (date(day.year, 1, 1), date(day.year, 12, 31)),
        }[unit]
        return cls(first, last, is_of_any_year)

    def in_year(self, year: int) -> "Period":
        """Itself, unless it names no year."""
        shift = relativedelta(years=year - self.first.year if self.is_of_any_year else 0)
        return Period(self.first + shift, self.last + shift)

    def overlaps(self, other: "Period") -> bool:
        ours = self.in_year(other.first.year)
        theirs = other.in_year(ours.first.year)
        return ours.first <= theirs.last and theirs.first <= ours.last


@dataclass(frozen=True)
class Dated:
    span: Span  # with its preposition
    form: Form
    period: Period
    unit: str = "day"
    shift: int = 0  # in units, from the day of saying
    names_weekday: bool = False


def dates_in(text: str, today: date, is_past: bool = False) -> Iterator[Dated]:
    """`is_past` says which way a bare weekday points."""
    calendar = russian if re.search("[а-яА-Я]", text) else english
    for found in _pattern(calendar).finditer(text):
        with suppress(ValueError, OverflowError):  # 31 June, 9999 years ago
            yield _dated(found, calendar, today, is_past)


@cache
def _pattern(calendar: ModuleType) -> re.Pattern[str]:
    month, day, unit = _either(calendar.MONTH_PATTERNS), _either(calendar.WEEKDAY_PATTERNS), _either(calendar.UNITS)
    amount = rf"(?:(?:\d{{1,4}}|{_either(calendar.COUNTS)}) )?{unit}"
    number, year = rf"[0-3]?\d{calendar.ORDINAL}", r"(?:19|20)\d\d"
    after_preposition = "|".join(rf"(?<=\b{each} )" for each in ("in", "of", "в"))
    forms = {
        "vague": calendar.VAGUE,
        "day": _either(calendar.DAYS),
        "iso": rf"{year}-\d\d-\d\d",
        "stated": rf"(?:{day},? )?(?:the )?(?:{number} {month}|{month} (?:the )?{number}\b(?!:))(?:,? {year})?"
        rf"|{month},? {year}|(?:{after_preposition})(?:{month}|{year})",
        "shifted": rf"{_either(calendar.SHIFTS)} (?:{day}|{unit})",
        "ago": calendar.AGO.format(amount=amount),
        "ahead": calendar.AHEAD.format(amount=amount),
        "weekday": rf"{day}(?!,? (?:the )?\d\d?(?:st|nd|rd|th))",
    }
    either = "|".join(f"(?P<{name}>{pattern})" for name, pattern in forms.items())
    return re.compile(rf"\b(?:(?:{calendar.PREPOSITIONS}) )?(?:{either})\b(?!['’]s|-\w)", re.IGNORECASE)


def _dated(found: re.Match[str], calendar: ModuleType, today: date, is_past: bool) -> Dated:
    form, span = found.lastgroup, found.span()
    said = found[form or 0]
    named = _among(said, _numbered(calendar.WEEKDAY_PATTERNS))
    unit = _among(said, calendar.UNITS) or "day"
    match form:
        case "vague":
            return Dated(span, "vague", Period.around(today, "month"))
        case "day":
            return Dated(span, "day", Period.around(today + timedelta(_among(said, calendar.DAYS) or 0), "day"))
        case "iso":
            return Dated(span, "stated", Period.around(date.fromisoformat(said), "day"))
        case "stated":
            return Dated(span, "stated", _stated(said, calendar, today))
        case "ago" | "ahead":
            digits = re.search(r"\d+", said)
            shift = (int(digits[0]) if digits else _among(said, calendar.COUNTS) or 1) * (-1 if form == "ago" else 1)
            period = Period.around(_moved(today, unit, shift), "day" if unit == "week" else unit)
            return Dated(span, "counted", period, unit, shift)
    shift = _among(said, calendar.SHIFTS) or 0
    if named is None:
        return Dated(span, "shifted", Period.around(_moved(today, unit, shift), unit), unit, shift)
    period = Period.around(_weekday(today, named, shift, is_past), "day")
    return Dated(span, "weekday" if form == "weekday" else "shifted", period, shift=shift, names_weekday=True)


def _stated(said: str, calendar: ModuleType, today: date) -> Period:
    month = _among(said, _numbered(calendar.MONTH_PATTERNS, start=1))
    year, day = (re.search(rf"(?<!\d){digits}(?!\d)", said) for digits in (r"\d{4}", r"\d\d?"))
    first = date(int(year[0]) if year else today.year, month or 1, int(day[0]) if day else 1)
    return Period.around(first, "day" if day else "month" if month else "year", is_of_any_year=not year)


def _weekday(today: date, named: int, shift: int, is_past: bool) -> date:
    """ "Next Friday" is next week's, and "last Friday" the latest one."""
    if shift > 0:
        return today + timedelta(7 - today.weekday() + named)
    if shift < 0:
        return today + relativedelta(days=-1, weekday=weekday(named, shift))
    return today + relativedelta(weekday=weekday(named, -1 if is_past else 1))


def _moved(today: date, unit: str, shift: int) -> date:
    days, months = {"day": (1, 0), "month": (0, 1), "year": (0, 12)}.get(unit, (7, 0))
    return today + relativedelta(days=days * shift, months=months * shift)


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _numbered(patterns: Iterable[str], start: int = 0) -> dict[str, int]:
    return {pattern: number for number, pattern in enumerate(patterns, start)}


def _among(said: str, table: Mapping[str, Value]) -> Value | None:
    found = (value for pattern, value in table.items() if re.search(rf"(?i)\b(?:{pattern})(?!\w)", said))
    return next(found, None)
