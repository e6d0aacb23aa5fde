"""The ways in which a question's words may pick rows of a table."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, takewhile
from re import Match, split

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from knowqa_engine.language.dates import Dated
from knowqa_engine.language.labels import other_stems
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru.forms import is_known
from knowqa_engine.tables import values
from knowqa_engine.tables.asked import Asked, Literal, Mask, Word, mask_of, places, union
from knowqa_engine.tables.columns import Column
from knowqa_engine.tables.keys import TOKEN, key, keys_of
from knowqa_engine.tables.subjects import ROW_SUBJECTS, broader, senses, spellings
from knowqa_engine.tables.table import Table

MAX_IN_A_COLUMN = 5
NEGATION_REACH = 4  # words
SHORTEST_STEM = 4
MAX_SUFFIX = 3  # letters, or «картридж» would pick «карта»
LIKENESSES = ("root", "typo", "translation", "sense")

_ROUTE = r" [-–—] |[–—→]| to |->"
_RELATIONS = frozenset(("manager", "deputy"))
_FEW = 12


@dataclass(frozen=True, eq=False)
class Condition:
    column: int
    cells: np.ndarray  # for each different cell of the column, whether it meets the condition
    words: Mask  # those that it accounts for
    traits: dict[str, float] = field(default_factory=dict)
    relating: Mask = 0  # words such as "cheaper than", which may also say which column is meant
    said: str = ""  # how an answer puts it, if not by the cells
    others: tuple["Condition", ...] = ()  # in further columns, of which a row may meet any instead

    @property
    def columns(self) -> list[int]:
        return [each.column for each in (self, *self.others)]

    def met(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """Those of the rows that meet it."""
        meeting = [each.cells[table.columns[each.column].codes[rows]] for each in (self, *self.others)]
        return rows[np.logical_or.reduce(meeting)]

    def but(self, **traits: float) -> dict[str, float]:
        return self.traits | traits


def conditions(asked: Asked, table: Table) -> list[Condition]:
    # "How many people" is not about the department People.
    general = asked.asking << 1 & mask_of(ROW_SUBJECTS & word.sense.names for word in asked.words)
    named = [each for each in _by_words(asked, table) if each.words & ~general]
    named = [each for each in named if not _is_the_other_end(asked, table, each)]
    named = [each for each in named if not _is_the_other_person(asked, table, each)]
    # "Bikes" is the category of that name, rather than the products that have the word.
    categories = {each.words for each in named if _is_a_category(table, each)}
    named = [each for each in named if each.words not in categories or each.traits.get("is_whole")]
    found = [*named, *_either(asked, named)]
    # "Widget 350" is not the widget with 350 in stock.
    unfinished = union(each.words for each in named if table.columns[each.column].has_digits)
    unfinished &= ~union(each.words for each in named if each.traits["share"] == 1)
    literals = [each for each in asked.literals if each.kind != "number" or not unfinished << 1 & each.words]
    found += [each for literal in literals for each in _by_value(asked, literal, table)]
    found += [*_negated(asked, found), *_by_header(asked, table), *_in_any_column(table, named)]
    return [each for each in found if each.cells.any()]


def _by_words(asked: Asked, table: Table) -> Iterator[Condition]:
    """For each set of words that some cells have together, those cells; and apart, those that have nothing else."""
    bits: dict[int, np.ndarray] = {}
    loose: dict[str, Mask] = defaultdict(int)

    def note(keys: list[tuple[int, str]]) -> Mask:
        found = 0
        for at, column, cells in table.having([each for _, each in keys]):
            bits.setdefault(column, np.zeros(len(table.lengths[column]), np.int64))[cells] |= 1 << keys[at][0]
            found |= 1 << keys[at][0]
        return found

    exact = note([(at, each) for at, word in enumerate(asked.words) if not word.is_stop for each in word.keys])
    for at, word in enumerate(asked.words):
        for likeness, keys in _alike(word, asked, table) if not exact >> at & 1 else ():
            loose[likeness] |= note([(at, each) for each in keys])
    for column, had in bits.items():
        masks = sorted(np.unique(had[had > 0]).tolist(), key=lambda mask: -mask.bit_count())[:MAX_IN_A_COLUMN]
        is_headed = any(not word.keys.isdisjoint(table.columns[column].keys) for word in asked.words)
        for mask in masks:
            cells = _in_order(asked, table, column, had & mask == mask, mask)
            whole = cells & (table.lengths[column] <= mask.bit_count())
            traits = {f"by_{name}": float(bool(mask & loose[name])) for name in LIKENESSES}
            traits |= {"by_words": 1, "is_part": any(other != mask and other & mask == mask for other in masks)}
            traits |= {"is_headed": is_headed}
            if whole.any():
                yield Condition(column, whole, mask, traits | {"share": 1, "is_whole": 1})
            if (cells & ~whole).any():
                share = mask.bit_count() / table.lengths[column][cells & ~whole].min()
                traits |= {"share": share, "is_widened": whole.any(), "are_several": cells.sum() > 1}
                yield Condition(column, cells, mask, traits)


def _alike(word: Word, asked: Asked, table: Table) -> Iterator[tuple[str, list[str]]]:
    """The table's keys that a word may stand for, though it is none of them."""
    if table.is_turned and (meant := word.sense.subjects - {"thing"}):
        labels = [each for cell in table.columns[0].sample for each in TOKEN.findall(cell)]
        yield "sense", [key(each) for each in labels if senses([spellings(each)])[0].names & meant]
    if word.is_stop or not word.text.isalpha():
        return
    stem, known = word.key, table.vocabulary
    yield "translation", [other for other, term in asked.translations.items() if term == stem]
    if len(stem) < SHORTEST_STEM:
        return
    start = stem[:SHORTEST_STEM]
    near = takewhile(
        lambda each: each.startswith(start), map(known.__getitem__, range(bisect_left(known, start), len(known)))
    )
    rooted = (each for each in near if have_one_root(stem, each) and len(stem) - len(each) <= MAX_SUFFIX)
    yield "root", [*other_stems(stem), *rooted]
    is_a_word = word.text in asked.models.vectors if stem.isascii() else is_known(fold(word.text))
    if not is_a_word:
        slips = process.extract(stem, known, scorer=OSA.distance, score_cutoff=1 + (len(stem) > 8))
        yield "typo", [each for each, *_ in slips if each[0] == stem[0]]


def share_a_root(keys: Iterable[str], others: Collection[str]) -> bool:
    return any(each == other or have_one_root(each, other) for each in keys for other in others)


def have_one_root(one: str, other: str) -> bool:
    """As "decaf" and "decaffeinated" have, or «московск» and «москв»."""
    shared = Prefix.similarity(one, other)
    return shared >= max(SHORTEST_STEM, min(len(one), len(other)) - (0 if one.isascii() else 2) - (shared > 4))


def _in_order(asked: Asked, table: Table, column: int, cells: np.ndarray, mask: Mask) -> np.ndarray:
    """Without a route such as "Leeds – Hull" that the question has the other way round."""
    if mask.bit_count() < 2 or cells.sum() > _FEW:
        return cells
    for code in np.flatnonzero(cells):
        ends = split(_ROUTE, table.cell(int((table.columns[column].codes == code).argmax()), column))
        order = [at for word in places(mask) for at, end in enumerate(ends) if asked.words[word].keys & {*keys_of(end)}]
        first = places(mask)[0]
        if first and "destination" in asked.words[first - 1].sense.names:  # "to Hull from Leeds"
            order.reverse()
        cells[code] = len(order) > mask.bit_count() or order == sorted(order)
    return cells


def _is_a_category(table: Table, condition: Condition) -> bool:
    return bool(condition.traits.get("is_whole")) and "category" in table.columns[condition.column].subjects


def _is_the_other_end(asked: Asked, table: Table, condition: Condition) -> bool:
    """ "From Hull" is not about the column To."""
    ends, first = {"origin", "destination"}, places(condition.words)[0]
    if not first or not ends <= table.subjects or not asked.words[first - 1].is_stop:
        return False
    said, held = ends & asked.words[first - 1].sense.subjects, ends & table.columns[condition.column].subjects
    return bool(said and held and said.isdisjoint(held))


def _is_the_other_person(asked: Asked, table: Table, condition: Condition) -> bool:
    """ "Olga's phone" and "who manages Olga?" are not about those whom she manages, or stands in for."""
    is_managing = bool(_RELATIONS & table.columns[condition.column].subjects) and condition.column != table.name
    if not (relations := _RELATIONS & table.subjects) or not table.columns[table.name].is_of_people:
        return False
    rest = [asked.words[at].sense for at in places(asked.content & ~condition.words)]
    if not any(relations & each.subjects for each in rest):
        wanted = {name for at in places(asked.focus) for name in asked.words[at].sense.names}
        return is_managing and asked.question.kind != "who" and "person" not in wanted | broader(wanted)
    is_manager = bool(asked.saying(asked.language.ASKS_FOR_OBJECT)) != bool(asked.among(asked.language.SUBORDINATE))
    is_told = any(relations & each.cues for each in rest)  # by a verb: "does Olga manage"
    return not is_manager if is_managing else condition.column == table.name and is_manager and is_told


def _either(asked: Asked, named: list[Condition]) -> Iterator[Condition]:
    """ "Anna and Tom", "green or black tea"."""
    for size in (2, 3):
        for group in combinations([each for each in named if not each.traits["is_part"]][:_FEW], size):
            words = union(each.words for each in group)
            inside = (1 << words.bit_length()) - (words & -words)
            joining = asked.cues["either"] & inside
            if joining and len({each.column for each in group}) == 1 and len({each.words for each in group}) == size:
                cells = np.logical_or.reduce([each.cells for each in group])
                weakest = min(group, key=lambda each: each.traits["share"])
                yield Condition(weakest.column, cells, words | joining, weakest.but(is_either=1))


def _in_any_column(table: Table, named: list[Condition]) -> Iterator[Condition]:
    """A rota has one person under several shifts."""
    alike: dict[Mask, dict[int, Condition]] = defaultdict(dict)
    for each in named:
        column = table.columns[each.column]
        is_own_row = each.column == table.name and (column.is_first or column.is_of_people)
        if not is_own_row and not each.traits["is_part"]:
            alike[each.words].setdefault(each.column, each)
    for first, *others in (each.values() for each in alike.values() if len(each) > 1):
        yield replace(first, others=tuple(others), traits=first.but(is_anywhere=1, is_headed=0))


def _negated(asked: Asked, found: list[Condition]) -> Iterator[Condition]:
    for condition in found:
        first = (condition.words | condition.relating) & -(condition.words | condition.relating)
        if negation := asked.cues["without"] & (first - max(first >> NEGATION_REACH, 1)):
            cells = ~condition.cells
            cells[0] = bool(condition.traits.get("by_words"))
            yield replace(condition, cells=cells, words=condition.words | negation, traits=condition.but(is_negated=1))


def _by_value(asked: Asked, literal: Literal, table: Table) -> Iterator[Condition]:
    for at, column in enumerate(table.columns):
        bounds = _bounds(asked, literal, column)
        if bounds and literal.upper:
            upper = _bounds(asked, literal.upper, column)
            bounds = upper and (bounds[0], bounds[1], upper[2])
        if not bounds:
            continue
        numbers, low, high = bounds[0], bounds[1] - 1e-9 * abs(bounds[1]), bounds[2] + 1e-9 * abs(bounds[2])
        meeting = {">": numbers > high, "<": numbers < low, ">=": numbers >= low, "<=": numbers <= high}
        traits = {
            "by_value": 1.0,
            "share": 1.0,
            "is_of_its_kind": float(literal.kind != "number" or not column.is_moment),
        }
        spoken = [asked.words[each].span for each in places(literal.words | literal.relating)]
        said = asked.text[spoken[0][0] : spoken[-1][1]]
        is_ordered = column.is_amount or column.is_moment or literal.relating & asked.content
        if literal.relation != "=" and is_ordered:  # «звонили с 215» is no range
            yield Condition(
                at, meeting[literal.relation], literal.words, traits | {"is_range": 1}, literal.relating, said
            )
        traits |= {
            "is_range": bool(literal.upper),
            "is_whole": bounds[1] == bounds[2],
            "drops_bound": literal.relation != "=",
        }
        relating = literal.relating if literal.upper else 0
        yield Condition(
            at, meeting[">="] & meeting["<="], literal.words, traits, relating, said if bounds[1] != bounds[2] else ""
        )


def _bounds(asked: Asked, literal: Literal, column: Column) -> tuple[np.ndarray, float, float] | None:
    """The column's numbers as they compare with a value, and that value's least and greatest."""
    value, numbers = literal.value, column.numbers
    if column.kind == "date":
        return _days(literal, column)
    if isinstance(value, Dated):
        year = value.period.first.year
        is_year = column.is_moment and column.kind == "number" and (value.period.last - value.period.first).days > 300
        return (numbers, year, year) if is_year else None
    if column.kind == "time" and literal.kind == "time":
        return numbers, values.minutes_of(value), values.minutes_of(value)
    if literal.kind != "number":
        return None
    number, dimension, size = values.quantity_of(value, asked.question.language == "ru")
    if column.kind == "time" and number in range(25):
        is_afternoon = number < 12 and 60 * number + 60 < np.nanmin(numbers)
        return numbers, 60 * (number + 12 * is_afternoon), 60 * (number + 12 * is_afternoon)
    if column.kind != "number":
        return None
    if dimension == column.dimension != "":
        number *= size
    elif column.dimension and dimension in values.DIMENSIONS:
        return None
    else:
        number *= column.size / (
            column.multiple if value["multiple"] or number > np.nanmax(numbers) / column.size * 100 else 1
        )
    return numbers, number, number


def _days(literal: Literal, column: Column) -> tuple[np.ndarray, float, float] | None:
    days, value = np.floor(column.numbers), literal.value
    if isinstance(value, Match):
        if literal.kind == "number" and value["digits"].isdigit() and 1900 < (year := int(value["digits"])) < 2100:
            return days, year * values.YEAR, (year + 1) * values.YEAR - 1
        first = last = values.day_of(value, column.is_month_first) if literal.kind == "date" else None
    elif value.form == "weekday":
        return _weekdays(days), value.period.first.weekday(), value.period.first.weekday()
    else:
        period = value.period
        first, last = (values.day_number(each, period.is_of_any_year) for each in (period.first, period.last))
    if first is None or last is None:
        return None
    if min(first, np.nanmax(days)) < values.YEAR:
        return days % values.YEAR, first % values.YEAR, last % values.YEAR
    return days, first, last


def _weekdays(days: np.ndarray) -> np.ndarray:
    year, month, day = (
        np.nan_to_num(each).astype(int) for each in (days // values.YEAR, days // 100 % 100, days % 100)
    )
    since_1970 = ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]").astype(int) + day - 1
    return np.where(year > 0, (since_1970 + 3) % 7, np.nan)


def _by_header(asked: Asked, table: Table) -> Iterator[Condition]:
    """Those that name no value: "vegan", "unpaid", "has no phone", "out of stock", "the next one"."""
    without, nothing, saying = asked.cues["without"], asked.cues["nothing"], asked.language.SAYING
    for at, column in enumerate(table.columns):
        is_empty = np.arange(len(column.numbers)) == 0
        if column.kind == "truth":
            named = mask_of(not word.is_stop and share_a_root(word.keys, column.keys) for word in asked.words)
            prefixed = mask_of(share_a_root(word.denied, column.keys) for word in asked.words)
            traits = {"by_truth": 1.0, "share": min((named | prefixed).bit_count() / (len(column.keys) or 1), 1)}
            if named or column.subjects & {each for word in asked.words for each in word.sense.cues}:
                yield Condition(at, column.numbers == 1, 0, traits, named)
            if prefixed or (without and (named or column.subjects)):
                yield Condition(
                    at, (column.numbers == 0) | is_empty, without | prefixed, traits | {"is_negated": 1}, named
                )
        elif without and not column.codes.all():
            yield Condition(at, is_empty, without, {"by_absence": 1}, said=saying["empty"])
        if column.kind == "number" and nothing | without:
            yield Condition(at, column.numbers == 0, without, {"by_zero": 1}, nothing)
        if column.kind == "date" and (upcoming := asked.cues["upcoming"]):
            today = values.day_number(asked.question.today, np.nanmax(column.numbers) < values.YEAR)
            yield Condition(at, column.numbers >= today, 0, {"by_today": 1}, upcoming, f"≥ {asked.question.today}")
