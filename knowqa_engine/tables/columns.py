"""A column's cells, each different one held once as a number, and what kind of value they are."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from knowqa_engine.documents.cells import shape
from knowqa_engine.language.en import querying as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import querying as russian
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.tables import values
from knowqa_engine.tables.keys import MONTHS, TOKEN, WEEKDAYS, keys_of, other_keys
from knowqa_engine.tables.subjects import Sense, broader, senses, spellings

Kind = Literal["text", "number", "date", "time", "truth", "code", "phone", "address"]

SAMPLE = 40
MOSTLY = 0.7

_PHONE = re.compile(r"\+?\(?\d[\d ()-]{4,}\d")
_CODE = re.compile(r"[A-ZА-Я]{1,4}-?\d+")
_DECIMAL_COMMA = re.compile(r",(?:\d\d?|\d{4,})(?!\d)")
_MONTH_FIRST = re.compile(r"(?<![\d/.-])\d\d?/(?:1[3-9]|[23]\d)(?!\d)")
_DAY_AND_MONTH = re.compile(r"\d\d\.\d\d|\d\d?/\d\d?")
_PER_UNIT = re.compile(rf"(?:/|\b(?:{english.PER}|{russian.PER}) ) ?\w+")
_OF_DIMENSION = {"mass": "weight", "time": "period", "volume": "volume", "%": "share", "data": "storage"}
_NUMBERED = frozenset("code phone plate postcode account order room floor desk gate".split())
_OF_KIND = {"number": "measure", "date": "date", "time": "time", "phone": "phone", "code": "code"}


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    codes: np.ndarray  # for each row, which of the different cells it has; 0 is the empty one
    numbers: np.ndarray  # for each different cell; NaN where it is no value of the column's kind
    sample: Sequence[str]
    kind: Kind = "text"
    dimension: str = ""
    size: float = 1.0  # of the unit that a bare number is in
    multiple: float = 1.0  # the "thousands" of its header, which are part of that size
    is_first: bool = False
    model: str = ""  # a cell in that unit, which shows how to write a sum
    has_decimal_comma: bool = False
    is_month_first: bool = False
    is_section: bool = False  # its cells are the headings over the rows
    odd: Sequence[int] = ()  # the different cells that have digits, and yet no number

    @cached_property
    def is_moment(self) -> bool:
        is_year = self.kind == "number" and all(shape(each) == "year" for each in self.sample)
        return self.kind in ("date", "time") or (is_year and "money" not in broader(self._named))

    @cached_property
    def is_amount(self) -> bool:
        """Whether its numbers can be added, unlike years and the numbers of orders, rooms and phones."""
        if self.kind != "number" or self.is_moment:
            return False
        is_measured = self.dimension or {"measure", "money", "period"} & (self._named | broader(self._named))
        is_label = self.is_first or self._named & _NUMBERED
        return bool(is_measured) or not (is_label and all(map(str.isdigit, self.sample)))

    @cached_property
    def variety(self) -> float:
        """1 if no cell comes twice."""
        return (len(self.numbers) - 1) / max(int(np.count_nonzero(self.codes)), 1)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset((*keys_of(self.header), *other_keys(self.header)))

    @cached_property
    def senses(self) -> list[tuple[str, Sense]]:
        """The words of its header."""
        found = TOKEN.findall(self.header)
        return list(zip(found, senses([spellings(word) for word in found]), strict=True))

    @cached_property
    def subjects(self) -> set[str]:
        """Those of its header that its cells can be of: "Price updated" holds no prices."""
        if self.kind in ("date", "time"):
            return {each for each in self._named if {each, *broader([each])} & {"moment", "period"}}
        impossible = set()
        if self.kind == "number":
            impossible = {"person", "organisation", *["thing"] * self.is_amount, *["moment"] * (not self.is_moment)}
            if self._named & {"price", "salary"}:  # "Unit price" counts no units
                impossible.add("measure")
        elif self.kind in ("phone", "address"):
            others = ("email", "place") if self.kind == "phone" else ("phone",)
            impossible = {"person", "organisation", "thing", "measure", "money", *others}
        elif self.kind != "truth" and self.sample and not self.has_digits:
            impossible = {"money", "measure", "period", "phone", "email", *["moment"] * (not self._names_days)}
        return {each for each in self._named if impossible.isdisjoint({each, *broader([each])})}

    @cached_property
    def broader(self) -> set[str]:
        """The wider subjects, and those that its cells show."""
        shown = {
            "code" if self.kind == "number" and not self.is_amount else _OF_KIND.get(self.kind),
            _OF_DIMENSION.get(self.dimension),
        }
        if self.dimension in values.CURRENCIES:
            shown.add("money")
        if self.kind == "address":
            shown.add("email" if "@" in self.sample[0] else "website")
        if self.is_moment or self._names_days:
            shown.add("moment")
        return broader(self.subjects) | {each for each in shown if each}

    @cached_property
    def held(self) -> set[str]:
        return self.subjects | self.broader

    @property
    def is_of_people(self) -> bool:
        return "person" in self.held

    @cached_property
    def has_digits(self) -> bool:
        return any(sign.isdigit() for cell in self.sample for sign in cell)

    @cached_property
    def _names_days(self) -> bool:
        return _is_mostly(lambda cell: {*keys_of(cell[:40])} & {*WEEKDAYS, *MONTHS}, self.sample[:8])

    @cached_property
    def _named(self) -> set[str]:
        """A stop word names one only at the end: "To" does, and "Price in town" does not."""
        telling = [each for word, each in self.senses[:-1] if fold(word) not in STOP_WORDS] + [
            each for _, each in self.senses[-1:]
        ]
        return {subject for sense in telling for subject in sense.names}


def column_of(header: str, codes: np.ndarray, cells: Sequence[str], has_commas: bool, is_first: bool) -> Column:
    """`cells` are the different ones, after the empty one. With `has_commas`, 1,234 is a decimal."""
    sample = cells[1 :: len(cells) // SAMPLE + 1]
    everything = "\n".join(cells)
    column = Column(
        header,
        codes.astype(np.min_scalar_type(len(cells))),
        np.full(len(cells), np.nan),
        sample,
        is_first=is_first,
        has_decimal_comma=has_commas or bool(_DECIMAL_COMMA.search(everything)),
        is_month_first=bool(_MONTH_FIRST.search(everything)),
    )
    telling = [cell for cell in map(values.bare, sample) if cell not in values.BLANKS]
    readers: dict[Kind, Callable[[str], float | None]] = {"truth": values.TRUTHS.get, "time": values.minutes}
    is_short = _is_mostly(lambda cell: bool(re.fullmatch(r"\d+[-./]\d+", cell)), telling)  # 12.05 is a price too
    if not is_short or (_is_mostly(_DAY_AND_MONTH.fullmatch, telling) and "moment" in broader(column._named)):
        readers["date"] = partial(values.day, is_month_first=column.is_month_first)
    for kind, read in readers.items():
        if _is_mostly(lambda cell, read=read: read(cell) is not None, telling):  # type: ignore[misc]
            return _typed(column, kind, cells, [read(values.bare(each)) for each in cells])
    if _is_mostly(_PHONE.fullmatch, telling) and "phone" in column._named:
        return replace(column, kind="phone")
    return _as_numbers(column, cells, telling) or replace(column, kind=_kind_of_words(sample))


def _as_numbers(column: Column, cells: Sequence[str], telling: Sequence[str]) -> Column | None:
    """Cells in another dimension than most, such as another currency, are left without a number."""
    read = partial(values.quantity, has_decimal_comma=column.has_decimal_comma)
    found = [each for each in map(read, telling) if each]
    with_digits = sum(any(map(str.isdigit, cell)) for cell in telling)
    if not found or 2 * len(found) < len(telling):
        return None
    _, dimension, size = commonest = max(found, key=lambda one: sum(one[1:] == other[1:] for other in found))
    model = max((cell for cell in column.sample if (read(values.bare(cell)) or (0,))[1:] == commonest[1:]), key=len)
    if sum(each.dimension in (dimension, "") for each in found) < MOSTLY * with_digits:
        return None
    if dimension and dimension not in values.DIMENSIONS and _are_labels(telling):
        return None
    said = TOKEN.findall(_PER_UNIT.sub("", fold(column.header)))
    if not dimension and not _is_mostly(lambda cell: shape(cell) == "year", telling):
        dimension, size = next((values.UNITS[word] for word in reversed(said) if word in values.UNITS), ("", 1.0))
    size *= (multiple := next((values.MULTIPLES[word] for word in said if word in values.MULTIPLES), 1))
    numbers = [
        each.number * (each.size if each.dimension else size) if each and each.dimension in ("", dimension) else None
        for each in map(read, map(values.bare, cells))
    ]
    return replace(
        _typed(column, "number", cells, numbers), dimension=dimension, size=size, multiple=multiple, model=model
    )


def _typed(column: Column, kind: Kind, cells: Sequence[str], numbers: Sequence[float | None]) -> Column:
    odd = [code for code, number in enumerate(numbers) if number is None and any(map(str.isdigit, cells[code]))]
    return replace(column, kind=kind, numbers=np.array(numbers, float), odd=odd)


def _are_labels(cells: Sequence[str]) -> bool:
    """Such as the seat 12B."""
    return _is_mostly(lambda cell: bool(re.fullmatch(r"\d+ ?[^\W\d]", cell)), cells)


def _kind_of_words(sample: Sequence[str]) -> Kind:
    shapes = Counter(
        "phone" if _PHONE.fullmatch(cell) else "code" if _CODE.fullmatch(cell) else shape(cell) for cell in sample
    )
    kinds: tuple[Kind, ...] = ("phone", "address", "code")
    return next((kind for kind in kinds if shapes[kind] > MOSTLY * len(sample)), "text")


def _is_mostly(holds: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(holds(cell)) for cell in cells) > MOSTLY * len(cells)
