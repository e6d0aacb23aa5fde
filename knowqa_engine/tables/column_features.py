"""What the chooser is told of the column that a query gives, or ranks by."""

from typing import get_args

import numpy as np

from knowqa_engine.tables import likeness
from knowqa_engine.tables.asked import places, union
from knowqa_engine.tables.columns import Column, Kind
from knowqa_engine.tables.queries import Selection
from knowqa_engine.tables.reading import Reading
from knowqa_engine.tables.subjects import WIDEST

_LOOKED_AT = 100  # rows
_ENCODER_SCALES = {"en": (0.8, 0.3), "ru": (0.3, 1.0)}  # the usual cosine of each, and how widely they range


class ColumnFeatures:
    def __init__(self, reading: Reading) -> None:
        self._reading, asked, columns = reading, reading.asked, reading.columns
        looks = [likeness.profile(each, asked.models.vectors).looks for each in columns]
        shares = np.array([likeness.header_shares(asked, each) for each in columns])
        fits = [_fit(asked.question.kind, *each) for each in zip(columns, looks, strict=True)]
        kinds = [each.kind for each in columns]
        plain = [
            [
                *(column.kind == each for each in get_args(Kind)),
                *(each in column.held for each in WIDEST),
                *(at == reading.name, column.is_first, column.variety, column.is_moment, column.is_amount),
                *(not column.header, not column.subjects, 1 / kinds.count(column.kind)),
                not column.held.isdisjoint(("code", "phone")),
            ]
            for at, column in enumerate(columns)
        ]
        self._ranked = np.column_stack([shares[:, 1], 3 * _cosines(reading), fits])
        self._own = np.column_stack([plain, looks, shares[:, 0], self._ranked])

    def beside(self, selection: Selection) -> np.ndarray:
        """A row for each column, and one of zeros for NONE."""
        reading, open_ = self._reading, self._reading.open_words(selection)
        content = places(reading.asked.content & ~selection.words)
        totals = np.minimum(reading.strengths[open_, :-1].sum(0), 3)
        is_free = np.ones(len(totals), bool)
        is_free[picking := reading.picking(selection)] = False
        picking_keys = frozenset().union(*(reading.columns[at].keys for at in picking))
        rows = selection.rows[:_LOOKED_AT]
        found = np.column_stack(
            [
                self._own,
                reading.ties[open_, :-1].max(0, initial=0),
                reading.strengths[content, :-1].max(0, initial=0),
                totals,
                _leads(np.column_stack([totals, self._ranked]), is_free),
                ~is_free,
                [not picking_keys.isdisjoint(each.keys) for each in reading.columns],
                [len(set(each.codes[rows].tolist())) / len(rows) for each in reading.columns],
            ]
        )
        return np.vstack([found, np.zeros(found.shape[1])])


def _fit(kind: str, column: Column, looks: np.ndarray) -> float:
    """1 if it holds what the question word wants, -1 if it cannot, and else something between."""
    like_people, like_places = looks.tolist()
    if kind in ("who", "whose"):
        is_other = column.kind != "text" or column.subjects
        return 1 if column.held & {"person", "organisation"} else -1 if is_other else like_people
    if kind == "where":
        return 1 if "place" in column.held else -1 if column.is_amount or column.subjects else like_places
    if kind == "when":
        return 1 if "moment" in column.held else 0 if column.has_digits or "period" in column.held else -1
    return (1 if column.is_amount else 0 if column.has_digits else -1) if kind in ("count", "extent") else 0


def _cosines(reading: Reading) -> np.ndarray:
    """Between each column and the question less the cells that it names."""
    asked, text = reading.asked, reading.asked.text
    language = "en" if asked.question.language == reading.table.language == "en" else "ru"
    for at in reversed(places(union(each.words for each in reading.selections[:1]) & reading.in_cells)):
        text = text[: asked.words[at].span[0]] + text[asked.words[at].span[1] :]
    centre, scale = _ENCODER_SCALES[language]
    return (likeness.cosines(asked, " ".join(text.split()), reading.columns, language) - centre) / scale


def _leads(scores: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """By each score, how far a column is ahead of the best other one that picks no rows."""
    is_rival = ~np.eye(len(scores), dtype=bool) & is_free
    return np.clip(scores - np.where(is_rival[..., None], scores, -np.inf).max(1), -1.5, 1.5)
