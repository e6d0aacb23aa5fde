"""What every kind of spreadsheet shares: a grid with merged cells, and sheets, rows and columns that are hidden."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.cells import MAX_SPAN, Row
from knowqa_engine.documents.limits import MAX_ROWS, require_within
from knowqa_engine.documents.numbering import ranges
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import Contents, Place, Progress
from knowqa_engine.documents.tables import table_passages

_DEFAULT_NAME = re.compile(r"(?:Sheet|Лист) ?\d*")
_ROWS_A_REPORT = 10_000


@dataclass
class Sheet:
    """Rows and columns count from 0. A merged range is its top, bottom, left and right, the ends excluded."""

    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


class Book:
    """Takes a workbook's sheets one after another, within the limits."""

    def __init__(self, count: int, progress: Progress) -> None:
        self.omitted: list[Omitted] = []
        self.warnings: list[str] = []
        self._blocks: list[Block] = []
        self._progress = progress
        self._count, self._done, self._rows = count, 0, 0

    def put(self, sheet: Sheet, index: int, cells: list[str]) -> None:
        if any(cells):
            sheet.rows[index] = cells
            self._rows += 1
            require_within(self._rows, MAX_ROWS, "rows")
            if self._rows % _ROWS_A_REPORT == 0:
                self._progress(self._done, self._count)

    def add(self, sheet: Sheet, drawn: Iterable[Block] = ()) -> None:
        _fill_merged(sheet)
        self._blocks.append(Heading("" if _DEFAULT_NAME.fullmatch(sheet.name) or not sheet.rows else sheet.name, 1))
        self._blocks += (*table_passages(_visible_rows(sheet)), *drawn)
        rows = sorted(index + 1 for index in sheet.hidden_rows.intersection(sheet.rows))
        filled = (
            {at for cells in sheet.rows.values() for at in range(len(cells)) if cells[at]}
            if sheet.hidden_columns
            else ()
        )
        columns = ", ".join(map(_letters, sorted(sheet.hidden_columns.intersection(filled))))
        for what, listed in (("rows", ranges(rows)), ("columns", columns)):
            self.warnings += [f"Hidden {what} on the sheet {sheet.name} were left out: {listed}."] * bool(listed)
        self._finish()

    def skip_hidden(self, name: str) -> None:
        self.warnings.append(f"The hidden sheet {name} was left out.")
        self._finish()

    def contents(self) -> Contents:
        return assemble([*self._blocks, *self.omitted], warnings=self.warnings)

    def _finish(self) -> None:
        self._done += 1
        self._progress(self._done, self._count)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _fill_merged(sheet: Sheet) -> None:
    for top, bottom, left, right in sheet.merged:
        text, right = sheet.rows.get(top, [])[left : left + 1], min(right, left + MAX_SPAN)
        for row in filter(None, map(sheet.rows.get, range(top, min(bottom, top + MAX_SPAN)))) if text else ():
            row += [""] * (right - len(row))
            row[left:right] = text * (right - left)


def _visible_rows(sheet: Sheet) -> Iterator[Row]:
    """With one empty row for each gap."""
    for index, cells in sorted(sheet.rows.items()):
        if index - 1 not in sheet.rows and index - 1 not in sheet.hidden_rows:
            yield Row(())
        if index not in sheet.hidden_rows:
            if sheet.hidden_columns:
                cells = [cell for at, cell in enumerate(cells) if at not in sheet.hidden_columns]
            yield Row(cells, Place(sheet=sheet.name, row=index + 1))
