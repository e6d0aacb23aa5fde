"""Describes each candidate query to the chooser: as a whole, and by what it makes of each word of the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from knowqa_engine.tables.asked import Asked, places, union
from knowqa_engine.tables.column_features import ColumnFeatures
from knowqa_engine.tables.likeness import HEADER
from knowqa_engine.tables.queries import Operation, Query, Selection
from knowqa_engine.tables.reading import TIED, Reading
from knowqa_engine.tables.row_features import of_rows
from knowqa_engine.tables.table import Table
from knowqa_engine.tables.word_features import WordFeatures

_KINDS = "what which who whose when where why how count extent list polar topic how_to".split()
_OPERATIONS = get_args(Operation)
_COMMONEST = [_OPERATIONS.index(each) for each in ("cell", "count", "sum")]
_CUES: dict[Operation, tuple[str, ...]] = {
    "cell": (),
    "row": ("describing",),
    "count": ("counting", "adding"),
    "kinds": ("counting", "adding"),
    "sum": ("counting", "adding", "amount"),
    "mean": ("averaging",),
    "top": ("ranking",),
    "top_sum": ("ranking", "adding"),
    "top_count": ("ranking",),
}


@dataclass(frozen=True)
class Described:
    queries: Sequence[Query]
    wholes: np.ndarray  # a row for each query
    words: np.ndarray  # a row for each word that a query's conditions do not account for
    owners: np.ndarray  # the query of each such row
    left: np.ndarray  # for each query, how many words that matter it has no plain use for


def describe(asked: Asked, table: Table) -> Described | None:
    """None if there is no query to choose."""
    reading = Reading(asked, table)
    if not (groups := reading.queries()):
        return None
    of_words, of_columns = WordFeatures(reading), ColumnFeatures(reading)
    wholes, words, left = zip(*(_of_group(reading, each, of_words, of_columns) for each in groups), strict=True)
    sizes = [each.shape[1] for each in words for _ in each]
    return Described(
        [query for each in groups for query in each],
        np.concatenate(wholes),
        np.concatenate([each.reshape(-1, each.shape[2]) for each in words]),
        np.repeat(np.arange(len(sizes)), sizes),
        np.concatenate(left),
    )


def _of_group(
    reading: Reading, queries: Sequence[Query], of_words: WordFeatures, of_columns: ColumnFeatures
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For queries that pick the same rows. The arrays run over queries, then over open words, then over features."""
    asked, selection, count = reading.asked, queries[0].selection, len(queries)
    open_ = reading.open_words(selection)
    wanted, measure = np.array([(reading.place[each.wanted], reading.place[each.measure]) for each in queries]).T
    codes = [_OPERATIONS.index(each.operation) for each in queries]
    operations = np.eye(len(_OPERATIONS))[codes]

    is_used = np.zeros((count, 1, len(reading.columns) + 1), bool)
    is_used[range(count), 0, wanted] = is_used[range(count), 0, measure] = True
    is_used[..., reading.picking(selection)] = True
    ties, strengths = reading.ties[open_], reading.strengths[open_]
    used, unused = (strengths * is_used).max(2), (strengths * ~is_used).max(2)
    cues = (selection.relating | union(asked.cues[name] for name in _CUES[each]) for each in _OPERATIONS)
    is_operating = asked.flags(*cues)[open_].T[codes] > 0
    is_weighty, is_content = asked.flags(reading.weighty, asked.content)[open_].T > 0
    is_left = is_weighty & ~is_operating & (used < TIED)
    is_elsewhere = is_content & ~is_operating & (unused > np.maximum(used + 0.2, 0.6))  # it names another column

    own = of_words.beside(selection)[open_]
    uses = [used, unused, is_elsewhere, (ties[..., HEADER] * ~is_used).max(2), is_operating, is_left]
    words = [
        np.broadcast_to(own, (count, *own.shape)),
        *(ties[:, each].swapaxes(0, 1) for each in (wanted, measure)),
        np.stack(uses, 2),
        operations[:, None].repeat(len(open_), 1),
        of_words.neighbours[open_][:, wanted].swapaxes(0, 1),
    ]
    columns, classes, left = of_columns.beside(selection), of_words.classes(selection)[open_], is_left.sum(1)
    focus = _of_focus(reading, selection, wanted, measure)
    wholes = [
        np.tile([*_of_question(reading), *of_rows(reading, selection)], (count, 1)),
        *(operations, columns[wanted], columns[measure], focus),
        (focus[:, :, None] * operations[:, None, _COMMONEST]).reshape(count, -1),
        np.stack([wanted == measure, np.minimum(left, 3), left == 0, is_operating.any(1)], 1),
        np.minimum(is_left @ classes, 2),
        np.minimum(is_elsewhere @ classes[:, :3], 2),
    ]
    return np.concatenate(wholes, 1, dtype=np.float32), np.concatenate(words, 2, dtype=np.float32), left


def _of_question(reading: Reading) -> list[float]:
    question, table = reading.asked.question, reading.table
    return [
        *(question.kind == each for each in _KINDS),
        *(bool(mask) for name, mask in reading.asked.cues.items() if name != "light"),
        *(question.language == "ru", question.language != table.language),
        *(table.is_form, len(table) == 1, len(table.columns) == 2),
        math.log(1 + reading.weighty.bit_count()),
    ]


def _of_focus(reading: Reading, selection: Selection, wanted: np.ndarray, measure: np.ndarray) -> np.ndarray:
    """What the words that say what is asked for bear on."""
    focus = reading.asked.focus
    strengths = reading.strengths[places(focus & ~selection.words)].max(0, initial=0)
    of_amounts = max((strengths[at] for at, each in enumerate(reading.columns) if each.is_amount), default=0)
    shared = [of_amounts, bool(focus & reading.about_rows), not focus, bool(focus & selection.words)]
    own = [strengths[wanted], strengths[measure], strengths.max() - strengths[wanted], wanted == reading.name]
    return np.column_stack([*own, np.tile(shared, (len(wanted), 1))])
