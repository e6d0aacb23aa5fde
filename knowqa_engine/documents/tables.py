"""Turns a table of any format into one passage a row, in which every cell keeps its header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from knowqa_engine.documents.blocks import MAX_HEADING_CHARS
from knowqa_engine.documents.lines import clean, one_line
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Passage, Place

MAX_SPAN = 1000  # of one merged or repeated cell; office files pad their tables with far longer empty ones
_NUMBER = re.compile(r"\W*\d[\d\W]*\w{0,4}\W*")


@dataclass(frozen=True)
class Row:
    """A merged cell's text is repeated in every position that it covers."""

    cells: Sequence[str]
    place: Place = field(default_factory=Place)


def unmerged(rows: Iterable[Iterable[tuple[str, int, int]]]) -> Iterator[list[str]]:
    """The full grid of rows that list each cell once, as its text, columns spanned and rows spanned."""
    above: dict[int, tuple[str, int]] = {}
    for row in rows:
        grid, column = dict(above), 0
        for text, across, down in row:
            for _ in range(min(across, MAX_SPAN)):
                while column in grid:
                    column += 1
                grid[column] = text, down
        above = {column: (text, down - 1) for column, (text, down) in grid.items() if down > 1}
        yield [grid[column][0] if column in grid else "" for column in range(max(grid, default=-1) + 1)]


def is_layout(rows: Sequence[Sequence[object]]) -> bool:
    """A single row or column is a box around text, not data."""
    return len(rows) < 2 or max(map(len, rows)) < 2


def table_passages(table: Iterable[Row], title: str = "") -> Iterator[Passage]:
    rows = [Row([one_line(clean(cell)) for cell in row.cells], row.place) for row in table]
    for part in _stacked_tables(rows):
        yield from _one_table(part, one_line(clean(title)))


def _stacked_tables(rows: list[Row]) -> Iterator[list[Row]]:
    """A sheet may hold several tables: after an empty row, words in all the columns of numbers are a new header."""
    table: list[Row] = []
    for filled, group in groupby(rows, lambda row: any(row.cells)):
        if filled:
            run = list(group)
            wide = [row for row in run if len(_values(row)) > 1][:2]
            is_new = len(wide) == 2 and len(table) > 2 and _has_number(table[-1]) and _has_number(wide[1])
            if is_new and not _has_number(wide[0]) and len(_values(wide[0])) >= len(_values(wide[1])):
                yield table
                table = []
            table += run
    if table:
        yield table


def _one_table(rows: list[Row], title: str) -> Iterator[Passage]:
    widths = Counter(sum(map(bool, row.cells)) for row in rows if len(_values(row)) > 1)
    width = max(widths, key=lambda count: (widths[count], count), default=0)
    corner = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows)
    start = next((index for index, row in enumerate(rows) if width and _can_head(row, width, corner)), len(rows))
    above = [Passage(_as_line(row), row.place) for row in rows[:start]]
    yield from above
    if start == len(rows):
        return
    if above and not title and len(above[0].text) <= MAX_HEADING_CHARS:
        title = above[0].text
    first, *body = rows[start:]
    if not body or (width == 2 and _is_form([first, *body])):
        yield from (Passage(_as_line(row), replace(row.place, heading=title or None)) for row in (first, *body))
        return
    header = list(first.cells)
    if len(body) > 1 and (_is_subheader(first, body[0]) or _gives_units(*body[:2])):
        pairs = zip_longest(header, body.pop(0).cells, fillvalue="")
        header = [" ".join(dict.fromkeys(pair)).strip(" -") for pair in pairs]
    header = [name.rstrip(":").replace(": ", " ") for name in header]
    section = ""
    for row in body:
        place = replace(row.place, heading=HEADING_SEPARATOR.join(filter(None, (title, section))) or None)
        values = _values(row)
        if len(values) == 1 and row.cells.count(values[0]) >= width and not _has_number(row):
            section = values[0][:MAX_HEADING_CHARS]
            yield Passage(values[0], replace(row.place, heading=title or None))
        elif row.cells != first.cells:
            cells = dict.fromkeys(zip_longest(header, row.cells, fillvalue=""))
            lines = [f"{name}: {value}" if name else value for name, value in cells if value]
            yield Passage("\n".join(lines), place, kind="row")


def _values(row: Row) -> list[str]:
    return [cell for cell, _ in groupby(filter(None, row.cells))]


def _has_number(row: Row) -> bool:
    return any(len(cell) < 40 and _NUMBER.fullmatch(cell) for cell in row.cells)


def _can_head(row: Row, width: int, corner: int) -> bool:
    """A title or a date above the table fills few cells. A header may leave the corner one empty."""
    blank = not row.cells[corner]
    return len(_values(row)) + blank > 1 and sum(map(bool, row.cells)) + blank > 0.7 * width


def _is_subheader(header: Row, row: Row) -> bool:
    has_merged_cells = len(_values(header)) < sum(map(bool, header.cells))
    shares_corner = row.cells[0] in ("", header.cells[0])
    return has_merged_cells and len(_values(row)) > 1 and (shares_corner or not _has_number(row))


def _gives_units(row: Row, following: Row) -> bool:
    over = [(unit, value) for unit, value in zip(row.cells, following.cells, strict=False) if unit]
    return not _has_number(row) and all(len(unit) < 8 and _NUMBER.fullmatch(value) for unit, value in over)


def _is_form(rows: list[Row]) -> bool:
    """Whether two columns are names and their values, with no header."""
    name, *others = _values(rows[0])
    value = "".join(others)
    has_digits = any(map(str.isdigit, value)) and (_has_number(rows[0]) or not all(map(_has_number, rows[1:])))
    return name.endswith((":", "?")) or "@" in value or has_digits


def _as_line(row: Row) -> str:
    values = _values(row)
    if len(values) == 2:
        return "\n".join(values) if values[0].endswith("?") else f"{values[0].rstrip(':')}: {values[1]}"
    return "\n".join(values)
