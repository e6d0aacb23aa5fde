"""One question against one table: the rows that it may pick, and how its words bear on the columns."""

from functools import cached_property

import numpy as np

from knowqa_engine.tables import likeness
from knowqa_engine.tables.asked import Asked, Mask, mask_of, places, union
from knowqa_engine.tables.conditions import conditions
from knowqa_engine.tables.likeness import HEADER, LOOKS_LIKE
from knowqa_engine.tables.queries import NONE, Query, Selection, queries, selections
from knowqa_engine.tables.subjects import ROW_SUBJECTS, WIDEST, are_rivals, broader
from knowqa_engine.tables.table import Table

MAX_COLUMNS = 24  # of a wider table, those that the question bears on most
TIED = 0.4  # a word is of use to a column from this strength on
_NEAR = 0.45  # a cosine


class Reading:
    def __init__(self, asked: Asked, table: Table) -> None:
        self.asked, self.table = asked, table
        self.conditions = conditions(asked, table)
        self.selections = selections(table, self.conditions)
        self.numbers = self._in_view()
        self.columns = [table.columns[number] for number in self.numbers]
        self.place = {number: at for at, number in enumerate(self.numbers)} | {NONE: NONE}
        self.name = self.place[table.name]
        tied = likeness.ties(asked, [*self.columns, table.title])
        self.title_ties = tied[:, -1].copy()
        tied[:, -1] = 0  # the last column stands for NONE
        self.ties, self.strengths = tied, likeness.strength(tied)

    def queries(self) -> list[list[Query]]:
        """Those that pick the same rows stand together."""
        is_near = self.ties[..., [HEADER, LOOKS_LIKE]].max((0, 2)) > _NEAR
        named = {number for at, number in enumerate(self.numbers) if is_near[at] or self.strengths[:, at].any()}
        # A serial number is never given for a barcode, nor an extension for a mobile.
        sorts = {each for word in self.asked.words for each in word.sense.names if broader([each]).isdisjoint(WIDEST)}
        columns = zip(self.numbers, self.columns, strict=True)
        givable = [number for number, each in columns if not (each.is_section or are_rivals(sorts, each.subjects))]
        found = (list(queries(self.asked, self.table, each, givable, named)) for each in self.selections)
        return list(filter(None, found))

    def open_words(self, selection: Selection) -> list[int]:
        """Those that its conditions do not account for, less the stop words that bear on nothing."""
        return places(self._telling & ~selection.words)

    def picking(self, selection: Selection) -> list[int]:
        return [self.place[at] for each in selection.conditions for at in each.columns]

    @cached_property
    def in_cells(self) -> Mask:
        return union(each.words for each in self.conditions if each.traits.get("by_words"))

    @cached_property
    def about_rows(self) -> Mask:
        """The words that say only what the rows are: "products", "people", or a word of the title."""
        found = mask_of(ROW_SUBJECTS & word.sense.names for word in self.asked.words)
        found |= mask_of(self.strengths[:, self.name] >= TIED) | self.asked.among(self.asked.language.ROWS)
        return found | mask_of(likeness.strength(self.title_ties) > 0.5)

    @cached_property
    def weighty(self) -> Mask:
        """The words that a query should have a use for."""
        cues = self.asked.cues
        return self.asked.content & (~cues["light"] | cues["nothing"]) & ~self.about_rows

    @cached_property
    def _telling(self) -> Mask:
        meaning = mask_of(word.sense.subjects for word in self.asked.words)
        return self.asked.content | meaning | union(self.asked.cues.values())

    def _in_view(self) -> list[int]:
        columns = self.table.columns
        if len(columns) <= MAX_COLUMNS:
            return list(range(len(columns)))
        needed = {self.table.name, *(at for one in self.selections for each in one.conditions for at in each.columns)}
        plain = np.array([[likeness.plain_ties(word, each) for word in self.asked.words] for each in columns])
        return sorted(needed.union(np.argsort(-likeness.strength(plain).sum(1), kind="stable")[:MAX_COLUMNS].tolist()))
