"""Rows as typed columns, with an index of their cells' words. The text itself stays in the episodes."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from knowqa_engine.documents.cells import TOTAL, is_label
from knowqa_engine.documents.lines import fields
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Place
from knowqa_engine.language.detection import language_of
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import STOP_WORDS, words
from knowqa_engine.recall.pieces import lead_of
from knowqa_engine.records import Episode
from knowqa_engine.tables.columns import Column, column_of
from knowqa_engine.tables.keys import keys_of, other_keys
from knowqa_engine.tables.subjects import ROW_SUBJECTS

Header = tuple[str, int]  # and how many cells of the row had it before: some have none, and some come twice

_TYPED = (".csv", ".tsv", ".txt")  # in an archive, a file's name stands for the sheet
_NAMING_KINDS = {"text": 0.0, "code": -0.45, "date": -0.4}


class Table:
    def __init__(self, episodes: Sequence[Episode], spans: Sequence[Span] | None = None) -> None:
        """Each episode is a row, unless `spans` says where in it a run of "Key: value" lines stands."""
        self.episodes, self._spans = episodes, spans
        self.language = language_of(" ".join(each.text for each in episodes[:5]))
        different, codes = self._read()
        self._headers = list(different)
        cells = [["", *each] for each in different.values()]
        # A workbook's numbers are read out with English marks, whatever its language.
        has_commas = self.language == "ru" and (episodes[0].passage.place.sheet or ".csv").lower().endswith(_TYPED)
        self.columns = [
            column_of(header, np.frombuffer(codes[header, repeat], np.uintc), each, has_commas, each is cells[0])
            for (header, repeat), each in zip(different, cells, strict=True)
        ]
        self.is_total = self._totals(cells)
        self.lead = self._take_sections(cells)
        self.title = Column(self.lead, np.zeros(0), np.zeros(0), ())  # words bear on it as on a header
        self._index(cells)

    def __len__(self) -> int:
        return len(self.episodes)

    @property
    def is_form(self) -> bool:
        return self._spans is not None

    @cached_property
    def name(self) -> int:
        """The column by which people know a row."""

        def fitness(at: int) -> float:
            column = self.columns[at]
            is_named = column.kind == "text" and not column.held.isdisjoint((*ROW_SUBJECTS, "organisation"))
            length = np.mean([cell.count(" ") for cell in column.sample])
            filled = np.count_nonzero(column.codes) / len(self)
            kind = -9 if column.is_section else _NAMING_KINDS.get(column.kind, -0.9 if column.is_amount else -0.55)
            return float(column.variety * filled + kind + 0.3 * is_named - 0.12 * at - 0.05 * max(length - 5, 0))

        return 0 if self.is_turned else max(range(len(self.columns)), key=fitness)

    @cached_property
    def names(self) -> list[int]:
        """It and its neighbours, where a person's name is in parts."""
        beside = range(max(self.name - 1, 0), min(self.name + 2, len(self.columns)))
        parts = [at for at in beside if "name_part" in self.columns[at].subjects]
        return sorted({self.name, *parts}) if self.columns[self.name].is_of_people else [self.name]

    @cached_property
    def keys(self) -> frozenset[str]:
        """Of its headers and its title."""
        return self.title.keys.union(*(each.keys for each in self.columns))

    @cached_property
    def subjects(self) -> set[str]:
        return self.title.subjects.union(*(each.subjects for each in self.columns))

    @cached_property
    def is_turned(self) -> bool:
        """Whether its rows are properties, and its columns the things compared."""
        first = self.columns[0]
        labels = sum(is_label(cell, wholly=True) for cell in first.sample)
        has_bare_corner = not first.header and any(each.header for each in self.columns)
        return first.kind == "text" and (has_bare_corner or 2 * labels > len(first.sample))

    def span(self, row: int) -> Span:
        return self._spans[row] if self._spans else (0, len(self.episodes[row].text))

    def field(self, row: int, column: int) -> tuple[Span, Span] | None:
        """Where a cell's line and its value stand in the row's episode."""
        wanted = self._headers[column : column + 1]
        return next(((line, value) for header, line, value in self._fields(row) if header in wanted), None)

    def cell(self, row: int, column: int) -> str:
        if self.columns[column].is_section:
            return (self.episodes[row].passage.place.heading or "").rpartition(HEADING_SEPARATOR)[2]
        found = self.field(row, column)
        return self.episodes[row].text[slice(*found[1])] if found else ""

    def having(self, keys: Sequence[str]) -> Iterator[tuple[int, int, np.ndarray]]:
        """Each key's place among these, a column that has it, and in which of its different cells."""
        hashes = np.array(list(map(hash, keys)), np.int64)
        starts, ends = (self._hashes.searchsorted(hashes, side) for side in ("left", "right"))
        for at in np.flatnonzero(ends > starts).tolist():
            columns, cells = self._columns[starts[at] : ends[at]], self._cells[starts[at] : ends[at]]
            for column in np.unique(columns).tolist():
                yield at, column, cells[columns == column]

    def _fields(self, row: int) -> Iterator[tuple[Header, Span, Span]]:
        (start, end), seen = self.span(row), dict[str, int]()
        for line, header, value in fields(self.episodes[row].text, is_row=not self.is_form):
            if start <= line[0] < end:
                seen[header] = seen.get(header, -1) + 1
                yield (header, seen[header]), line, value

    def _read(self) -> tuple[dict[Header, dict[str, int]], dict[Header, array]]:
        different: dict[Header, dict[str, int]] = {}
        codes: dict[Header, array] = {}
        for row, episode in enumerate(self.episodes):
            text = episode.text
            for header, _, (start, end) in self._fields(row):
                if (cells := different.get(header)) is None:
                    cells, codes[header] = different.setdefault(header, {}), array("I", [0]) * len(self)
                codes[header][row] = cells.setdefault(text[start:end], len(cells) + 1)
        return different, codes

    def _totals(self, cells: Sequence[Sequence[str]]) -> np.ndarray:
        """ "Total for May" is one, and "Total Care shampoo" is not, unless its row lacks cells that most have."""
        is_total, is_first = np.zeros(len(self), bool), np.ones(len(self), bool)
        filled = sum((column.codes > 0).astype(np.int32) for column in self.columns)
        for column, different in zip(self.columns[: 3 * (not self.is_form)], cells, strict=False):
            for code, found in ((code, found) for code, found in enumerate(map(TOTAL.match, different)) if found):
                following = words(found.string[found.end() :])[:1]
                is_plain = not following or following[0] in STOP_WORDS or not following[0].isalpha()
                is_total |= is_first & (column.codes == code) & (is_plain | (filled < np.median(filled)))
            is_first &= (column.codes == 0) | (column.kind != "text")
        return is_total

    def _take_sections(self, cells: list[list[str]]) -> str:
        """Headings that differ between the rows become a column. Returns what all the rows stand under."""
        headings = {"": 0}
        codes = [headings.setdefault(each.passage.place.heading or "", len(headings)) for each in self.episodes]
        parts = [each.split(HEADING_SEPARATOR) for each, code in headings.items() if code or 0 in codes]
        common = [each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*parts, strict=False))]
        if len(parts) > 1:
            cells.append([" ".join(each.split(HEADING_SEPARATOR)[len(common) :]) for each in headings])
            numbers = np.full(len(headings), np.nan)
            self.columns.append(Column("", np.array(codes, np.uint32), numbers, cells[-1][1:], is_section=True))
        first = self.episodes[0]
        return lead_of(replace(first, passage=replace(first.passage, place=Place(heading=" ".join(common)))))

    def _index(self, cells: Sequence[Sequence[str]]) -> None:
        """Numbers are found by their value, and only the other cells by their words."""
        hashes, columns, codes, vocabulary = array("q"), array("I"), array("I"), set[str]()
        self.lengths = [np.zeros(len(each), np.uint8) for each in cells]  # in keys
        for at, (column, different) in enumerate(zip(self.columns, cells, strict=True)):
            is_words = np.isnan(column.numbers)
            if column.kind == "date":  # it may name a weekday
                is_words |= [cell[:1].isalpha() for cell in different]
            for code in np.flatnonzero(is_words).tolist():
                found = set(keys_of(different[code]))
                self.lengths[at][code] = min(len(found), 255)
                found.update(other_keys(different[code]))
                vocabulary.update(filter(str.isalpha, found))
                hashes.extend(map(hash, found))
                codes.extend([code] * len(found))
            columns.extend([at] * (len(codes) - len(columns)))
        order = np.argsort(hashes)
        self._hashes, self._cells = np.array(hashes, np.int64)[order], np.array(codes, np.uint32)[order]
        self._columns = np.array(columns, np.min_scalar_type(len(cells)))[order]
        self.vocabulary = sorted(vocabulary)
