"""The queries that a question may mean, and what each one gives."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from knowqa_engine.tables.asked import Asked, Mask, places, union
from knowqa_engine.tables.conditions import Condition
from knowqa_engine.tables.table import Table

# "kinds" counts a column's different cells. "top_sum" and "top_count" rank the groups of rows that share a cell.
Operation = Literal["cell", "row", "count", "kinds", "sum", "mean", "top", "top_sum", "top_count"]

MAX_CONDITIONS = 4
MAX_SELECTIONS = 8
NONE = -1  # no column

_BEAM = 30


@dataclass(frozen=True, eq=False)
class Selection:
    conditions: tuple[Condition, ...]
    rows: np.ndarray

    @cached_property
    def words(self) -> Mask:
        return union(each.words for each in self.conditions)

    @cached_property
    def relating(self) -> Mask:
        return union(each.relating for each in self.conditions)

    @property
    def reach(self) -> float:
        """How much of the question it accounts for. Of equals, whole cells, named columns and fewer conditions lead."""
        traits = [each.traits for each in self.conditions]
        shares = sum(each.get("share", 0.5) + 0.05 * each.get("is_headed", 0) - 1.1 for each in traits)
        return (self.words | self.relating).bit_count() + 0.3 * shares


@dataclass(frozen=True, eq=False)
class Query:
    operation: Operation
    selection: Selection
    wanted: int = NONE  # the column that is given, counted or added
    measure: int = NONE  # the one by which rows are ranked
    direction: int = 0


@dataclass(frozen=True, eq=False)
class Result:
    query: Query
    rows: np.ndarray
    gist: Hashable  # equal for results that say the same
    number: float | None = None  # what was computed, in the unit of the column's bare numbers
    beside: tuple[int, ...] = ()  # columns that the question may mean as well as the wanted one


def selections(table: Table, conditions: Sequence[Condition]) -> list[Selection]:
    """Those that some row meets and that account for the most words, and the whole table."""
    everything = Selection((), np.flatnonzero(~table.is_total))
    found: list[Selection] = []
    growing = [(Selection((), np.arange(len(table))), 0)]
    for _ in range(MAX_CONDITIONS):
        grown = [
            (Selection((*selection.conditions, condition), rows), at + 1)
            for selection, start in growing
            for at, condition in enumerate(conditions[start:], start)
            if _goes_with(condition, selection) and len(rows := condition.met(table, selection.rows))
        ]
        growing = sorted(grown, key=lambda each: -each[0].reach)[:_BEAM]
        found += (each for each, _ in growing)
    best = sorted(found, key=lambda each: -each.reach)[:MAX_SELECTIONS]
    return [each for each in (*(_without_totals(each, table) for each in best), everything) if len(each.rows)]


def queries(
    asked: Asked, table: Table, selection: Selection, columns: Sequence[int], named: set[int]
) -> Iterator[Query]:
    """Over these columns, of which some are `named` by a word of the question."""
    cues = asked.cues
    fixed = {at for each in selection.conditions if _is_fixed(each) for at in each.columns}
    free = [at for at in columns if at not in fixed]
    numeric = [at for at in free if table.columns[at].is_amount]
    grouping = [at for at in free if table.columns[at].variety < 1 and not table.columns[at].is_amount]
    yield from (Query("cell", selection, at) for at in free)
    if selection.conditions:
        yield Query("row", selection)
    if table.is_form and len(table) == 1:
        return
    is_one_by_name = len(selection.rows) == 1 and any(each.column == table.name for each in selection.conditions)
    if cues["counting"] and not (is_one_by_name and table.columns[table.name].variety == 1):
        yield Query("count", selection)
        yield from (Query("kinds", selection, at) for at in grouping if at in named)
    if len(selection.rows) > 1 and cues["counting"] | cues["adding"] | cues["amount"]:
        yield from (Query("sum", selection, at) for at in numeric)
    if cues["averaging"]:
        yield from (Query("mean", selection, at) for at in numeric)
    if not cues["ranking"]:
        return
    directions = [asked.direction(of_moments) for of_moments in (False, True)]
    for measure in _measures(asked, table, free, named):
        if direction := directions[table.columns[measure].is_moment]:
            for wanted in (at for at in free if at in named or at in (table.name, measure)):
                yield Query("top", selection, wanted, measure, direction)
                if wanted in grouping and measure in numeric and (wanted in named or wanted == table.name):
                    yield Query("top_sum", selection, wanted, measure, direction)
    if directions[0]:
        yield from (Query("top_count", selection, at, NONE, directions[0]) for at in grouping if at in named)


def _measures(asked: Asked, table: Table, free: Sequence[int], named: set[int]) -> list[int]:
    """The columns by which rows may be ranked. "Cheapest" ranks by money, if there is any."""
    ordered = [at for at in free if table.columns[at].is_moment or table.columns[at].is_amount]
    numbered = [at for at in free if table.columns[at].kind == "number" and at in named and at != table.name]
    is_by_price = any("price" in asked.words[at].sense.cues for at in places(asked.cues["ranking"]))
    return [at for at in ordered if is_by_price and "money" in table.columns[at].held] or sorted({*ordered, *numbered})


def run(query: Query, table: Table) -> Result | None:
    """None if its cells are empty, or are not all numbers of one kind where they must be."""
    rows, operation = query.selection.rows, query.operation
    if operation in ("row", "count"):
        return Result(query, rows, (operation, rows.tobytes()), len(rows) if operation == "count" else None)
    wanted = table.columns[query.wanted]
    if operation.startswith("top"):
        return _top(query, table)
    if not len(rows := rows[wanted.codes[rows] > 0]):
        return None
    if operation == "cell":
        return Result(query, rows, ("cell", query.wanted, rows.tobytes()))
    if operation == "kinds":
        return Result(query, rows, (operation, query.wanted, rows.tobytes()), len(np.unique(wanted.codes[rows])))
    if not len(rows := _with_numbers(table, query.wanted, rows)):
        return None
    total = float(wanted.numbers[wanted.codes[rows]].sum()) / wanted.size
    return Result(
        query, rows, (operation, query.wanted, rows.tobytes()), total / (len(rows) if operation == "mean" else 1)
    )


def _top(query: Query, table: Table) -> Result | None:
    rows, wanted, measure = query.selection.rows, table.columns[query.wanted], table.columns[query.measure]
    if query.measure != NONE and not len(rows := _with_numbers(table, query.measure, rows)):
        return None
    amounts = np.ones(len(rows)) if query.measure == NONE else measure.numbers[measure.codes[rows]]
    if query.operation != "top":
        rows, amounts = rows[filled := wanted.codes[rows] > 0], amounts[filled]
        amounts = np.bincount(wanted.codes[rows], amounts)[wanted.codes[rows]]
    if not len(rows):
        return None
    best = amounts.max() if query.direction > 0 else amounts.min()
    if not wanted.codes[rows := rows[amounts == best]].all():
        return None
    if query.operation == "top":  # the name and the measure are given together, whichever is wanted
        return Result(
            query, rows, ("cell", table.name if query.wanted == query.measure else query.wanted, rows.tobytes())
        )
    size = 1 if query.measure == NONE else measure.size
    return Result(query, rows, ("cell", query.wanted, rows.tobytes()), float(best) / size)


def _with_numbers(table: Table, at: int, rows: np.ndarray) -> np.ndarray:
    """A word such as "unknown" is passed over. A number in another unit, or a range, spoils them all."""
    column = table.columns[at]
    codes = column.codes[rows]
    return rows[:0] if np.isin(codes, column.odd).any() else rows[~np.isnan(column.numbers[codes])]


def _is_fixed(condition: Condition) -> bool:
    """Whether the question itself says what its column holds."""
    traits = condition.traits
    return bool(traits.get("is_whole")) and not (traits.get("is_either") or traits.get("is_negated"))


def _goes_with(condition: Condition, selection: Selection) -> bool:
    is_free = not (condition.words | condition.relating) & (selection.words | selection.relating)
    same_column = (each for each in selection.conditions if each.column == condition.column)
    return is_free and all(each.traits.get("is_range") and condition.traits.get("is_range") for each in same_column)


def _without_totals(selection: Selection, table: Table) -> Selection:
    """A total line is kept only where its own words picked it."""
    rows = selection.rows[~table.is_total[selection.rows]]
    is_named = not len(rows) and any(each.traits.get("by_words") for each in selection.conditions)
    return selection if is_named else Selection(selection.conditions, rows)
