"""Turns a table of any format into one passage a row, in which every cell keeps its header."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from knowqa_engine.documents import headers
from knowqa_engine.documents.blocks import MAX_HEADING_CHARS, Block
from knowqa_engine.documents.cells import TOTAL, Row, Strong, is_label, is_value
from knowqa_engine.documents.lines import BOX, clean, ends_sentence, one_line
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Passage, Place
from knowqa_engine.documents.regions import regions

_MAX_HEADER_CHARS = 80


def holds_data(rows: Sequence[Sequence[object]], first: Sequence[str], has_inner: bool) -> bool:
    """Given the texts of its `first` row. Other tables are only boxes that arrange text on the page."""
    texts = [text.strip() for text in first if text.strip()]
    if has_inner and (len(texts) < 2 or max(map(len, texts)) > _MAX_HEADER_CHARS):
        return False
    return max(map(len, rows)) > 1 if len(rows) > 1 else _are_pairs(texts) or any(map(BOX.search, texts[1:]))


def table_passages(
    table: Iterable[Row], title: str = "", inner: Iterable[tuple[Row, Iterable[Block]]] = ()
) -> Iterator[Block]:
    """`inner` is what tables inside cells gave. It follows the table, under the name of its row."""
    rows = [Row([cell and _cleaned(cell) for cell in row.cells], row.place) for row in table]
    for region in filter(None, regions(rows)):
        yield from _titled_table(region, _cleaned(title))
    for row, blocks in inner:
        name = next((_cleaned(cell)[:_MAX_HEADER_CHARS] for cell in row.cells if any(map(str.isalpha, cell))), "")
        for block in blocks:
            if isinstance(block, Passage):
                block = replace(block, place=_under(block.place, name, block.place.heading))
            yield block


def _cleaned(cell: str) -> str:
    text = one_line(clean(cell))
    return Strong(text) if isinstance(cell, Strong) else text


def _under(place: Place, *titles: str | None) -> Place:
    heading = HEADING_SEPARATOR.join(filter(None, titles)) or None
    return place if heading == place.heading else replace(place, heading=heading)


def _titled_table(rows: list[Row], title: str) -> Iterator[Block]:
    start = headers.first_row(rows)
    for row in rows[:start]:
        yield Passage("\n".join(_lines(row.values)), row.place)
    if not (table := rows[start:]):
        return
    labels = headers.label_columns(table)
    if (
        start
        and not title
        and not (labels and rows[0].is_wide)
        and len(first := ", ".join(_lines(rows[0].values))) <= MAX_HEADING_CHARS
    ):
        title = first
    if labels:
        for row in table:
            yield from (Passage(line, _under(row.place, title)) for line in _fields(row, labels))
    elif len(table) == 1:
        yield Passage("\n".join(_lines(table[0].values)), _under(table[0].place, title))
    else:
        header, depth = headers.header_of(table)
        if depth == 1 and table[0].place.row and headers.is_doubtful(table):  # it may be a record
            yield Passage(", ".join(table[0].values), _under(table[0].place, title))
        body = [row for row in table[depth:] if not any(row.cells == above.cells for above in table[:depth])]
        halves = _second_halves(header, body)
        for left, right in pairwise([0, *halves, sys.maxsize]):
            part = [row.between(left, right) for row in body] if halves else body
            yield from _records(header[left:right], part, title)


def _second_halves(header: list[str], body: list[Row]) -> range:
    """Where the header starts again, with no gap, as in "Drink, Price, Cake, Price"."""
    for period in range(2, len(header) // 2 + 1):
        starts = range(period, len(header), period)
        if header[1] and all(header[at + 1 : at + period] == header[1:period] for at in starts):
            has_names = not any(is_value(row[at]) for row in body[:20] for at in starts)
            if header[period] == header[0] or (has_names and header[period] != header[period - 1]):
                return starts
    return range(0)


def _records(header: list[str], rows: list[Row], title: str) -> Iterator[Block]:
    section, unused, is_summary = "", set(header), False
    width = sum(map(bool, header))
    has_sections = len(rows) > 2 and [row.is_wide for row in rows[:2]] == [False, True]
    for row in rows:
        if not (values := row.values):
            continue
        # A total's label may stand in any column, and so may those of the lines under it.
        is_summary = len(values) == 2 and bool(is_summary or TOTAL.match(values[0])) and row[0] in ("", row[1])
        if is_summary:
            yield Passage(_field(*values), _under(row.place, title))
        elif len(values) == 1 and width > 1 and _is_aside(row, width, has_sections):
            is_note = values[0][0] in "(*" or values[0][0].islower() or values[0].endswith((".", "!"))
            section = section if is_note else values[0][:MAX_HEADING_CHARS].rstrip(":")
            yield Passage(values[0], _under(row.place, title))
        else:
            cells = [cell for cell in zip_longest(header, row.cells, fillvalue="") if cell[1]]
            if unused:
                unused.difference_update(name for name, _ in cells)
            lines = [
                f"{name}: {value}" if name else value for name, value in (dict.fromkeys(cells) if header else cells)
            ]
            yield Passage("\n".join(lines), _under(row.place, title, section), kind="row")
    yield from (Omitted("empty columns", name) for name in header if name and name in unused)


def _is_aside(row: Row, width: int, has_sections: bool) -> bool:
    """Whether a row with one cell is a section's title or a note, rather than a record with nothing filled in."""
    text = row.values[0]
    is_remark = text[0] in "(*" or (ends_sentence(text) and text.count(" ") > 2) or text.endswith(":")
    is_title = row.is_strong or (has_sections and width > 2)
    return not is_value(text) and (len(row.columns) >= width or (row[0] == text and (is_remark or is_title)))


def _fields(row: Row, labels: Sequence[int]) -> Iterator[str]:
    starts = [at for at in labels[1:] if row[at] and row[at] != row[at - 1]]
    for start, end in pairwise([0, *starts, len(row.cells)]):
        if values := row.between(start, end).values:
            yield _field(values[0], " ".join(values[1:]))


def _field(label: str, value: str) -> str:
    if not value or BOX.match(label):
        return f"{label} {value}".strip()
    return f"{label}\n{value}" if label.endswith("?") and not BOX.search(value) else f"{label.rstrip(':')}: {value}"


def _are_pairs(values: list[str]) -> bool:
    names = values[::2]
    is_even = len(values) % 2 == 0 and bool(values) and not all(is_label(cell, wholly=True) for cell in values[1::2])
    return is_even and all(len(name) < _MAX_HEADER_CHARS and (name.endswith(":") or is_label(name)) for name in names)


def _lines(values: list[str]) -> list[str]:
    """A row outside any table."""
    return list(map(_field, values[::2], values[1::2])) if len(values) == 2 or _are_pairs(values) else values
