"""Finds where a table's titles end, and whether what follows is a header, a form or bare records."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from knowqa_engine.documents.cells import Row, Strong, contrast, is_label, is_value, shape
from knowqa_engine.documents.lines import BOX

_YEAR = re.compile(r"\b20\d\d\b")
_MAX_TITLE_ROWS = 8  # of several cells each
_SAMPLE_ROWS = 40
_MAX_UNLABELLED_ROWS = 4  # of a form with no known label and nothing but words
_MAX_FORM_ROWS = 15  # where nothing but its mixed values says that it is a form


def first_row(rows: list[Row]) -> int:
    """Of the table itself, below its titles."""
    widths = Counter(len(row.columns) for row in rows[:1000] if row.is_wide)
    width = max(widths, key=lambda count: (widths[count], count), default=0)
    corner = min(row.columns[0] for row in rows[:1000])
    for index, row in enumerate(rows if width else ()):
        below = rows[index + 1 : index + _SAMPLE_ROWS]
        if len(below) > 1 and _groups(row, below[0], below[1:]):
            return index
        blank = not row[corner]  # a header may leave the corner empty
        is_full = len(row.values) + blank > 1 and len(row.columns) + blank > 0.7 * width
        if is_full and not _is_title(row, below):
            return index
    return len(rows)


def _is_title(row: Row, below: list[Row]) -> bool:
    """Whether a row of several cells has a better header under it."""
    if not row.has_value and row.is_all_labels:
        return False
    for index, other in enumerate(below[: min(_MAX_TITLE_ROWS, len(below) - 1)]):
        is_distinct = len(set(other.values)) == len(other.columns) >= max(2, len(row.values))
        if not is_distinct or other.has_value or other.cells == row.cells:
            continue
        is_named = other.label_share >= max(0.5, row.label_share + 0.1)
        differs = contrast(other, below[index + 1 :])[0] > 0
        if (other.is_strong and not row.is_strong) or (is_named and (differs or other.is_all_labels)):
            return True
        if index == 0 and is_label(other.values[0], wholly=True) and not is_label(row.values[0]) and _is_dated(row):
            return True
        is_capitalised = not any(cell[0].islower() for cell in other.values)  # unlike "n/a" or "free"
        is_wider = len(other.columns) > len(row.columns) + 1
        if index == 0 and differs and is_capitalised and (is_wider or row.has_value or row.label_share == 0):
            return not row.is_strong and row.columns[0] <= other.columns[0]
    return False


def _is_dated(row: Row) -> bool:
    return sum(bool(_YEAR.search(cell)) for cell in row.values) == 1


def header_of(rows: list[Row]) -> tuple[list[str], int]:
    """Each column's name, and how many rows the names take: none, if the first row is a record like the rest."""
    header, depth = rows[0], 1
    while len(below := rows[depth : depth + _SAMPLE_ROWS]) > 1:
        if _groups(header, below[0], below[1:]):
            upper = _spread(header, below[0])
        elif _gives_units(*below[:2]):
            upper = header
        else:
            break
        pairs = ((upper[column], below[0][column]) for column in range(max(len(upper.cells), len(below[0].cells))))
        header, depth = Row([" ".join(dict.fromkeys(pair)).strip(" -") for pair in pairs]), depth + 1
    if depth == 1 and _is_record(header, rows[1:_SAMPLE_ROWS]):
        return [], 0
    if (
        len(below) > 1
        and below[0].values[0] == "1"
        and _counts(below[0].values)
        and not all(map(shape, below[1].values))
    ):
        depth += 1  # a row that numbers the columns
    return [name.rstrip(":").replace(": ", " ") for name in header.cells], depth


def _groups(upper: Row, lower: Row, body: list[Row]) -> bool:
    """Whether cells of the upper row, merged or followed by empty ones, each head several columns of the lower."""
    corner = min(row.columns[0] for row in (upper, lower, body[0]))
    names = [lower[column] for column in lower.columns if column > corner]
    spread = _spread(upper, lower)
    spanning = [
        a for a in lower.columns if spread[a] and spread[a] == spread[a + 1] and lower[a + 1] not in ("", lower[a])
    ]
    if not spanning or any(cell.endswith(":") for cell in upper.values):
        return False
    repeats = len(set(names)) < len(names) and len(upper.values) > 1
    if upper[corner] and lower[corner] in ("", upper[corner]):
        is_merged = len(upper.values) < len(upper.columns)
        return upper.is_wide and (is_merged or repeats or not lower.has_value) and spanning[-1] > corner
    is_header = not lower.has_value and (lower.label_share >= 0.5 or lower.is_strong or contrast(lower, body)[0] > 0)
    is_merged = len(upper.values) < len(upper.columns) and (upper.is_wide or not upper[corner])
    is_bare = not upper[corner] and upper.is_wide
    return is_header and (repeats or ((is_merged or is_bare) and not upper.has_value))


def _spread(upper: Row, lower: Row) -> Row:
    """The upper row with each name over all its columns."""
    cells = [upper[column] for column in range(max(len(upper.cells), len(lower.cells)))]
    names = [lower[column] for column in lower.columns]
    repeated = [column for column in lower.columns if names.count(lower[column]) > 1]
    groups = [cell for cell, _ in groupby(filter(None, cells[repeated[0] : repeated[-1] + 1]))] if repeated else []
    period = len({lower[column] for column in repeated})
    if groups and len(groups) * period == len(repeated) == repeated[-1] + 1 - repeated[0]:
        for index, column in enumerate(repeated):  # wherever in its group a name stands
            cells[column] = groups[index // period]
    for column in lower.columns:
        if not cells[column] and column and lower[column - 1]:
            cells[column] = cells[column - 1]
    return Row(cells)


def _gives_units(row: Row, following: Row) -> bool:
    return not row.has_value and all(len(row[at]) < 8 and shape(following[at]) for at in row.columns)


def _counts(cells: list[str]) -> bool:
    """Whether cells are whole numbers that rise evenly, as names of columns do."""
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    return len(steps) == 1 and min(steps) > 0


def _is_record(first: Row, body: list[Row]) -> bool:
    if first.is_strong or first.columns[0] > body[0].columns[0] or is_label(first.values[0], wholly=True):
        return False
    if _counts(first.values[1:]):
        return False
    differing, agreeing = contrast(first, body)
    recurs = any(row[at] == first[at] for row in body if row.cells != first.cells for at in first.columns)
    return not differing and (agreeing > 0 or recurs)


def is_doubtful(rows: list[Row]) -> bool:
    """Whether only its place says that the first row is a header."""
    first = rows[0]
    is_marked = first.is_strong or first.label_share > 0 or first.columns[0] > rows[1].columns[0]
    return not is_marked and not any(row.has_value for row in rows[:_SAMPLE_ROWS])


def label_columns(table: list[Row]) -> Sequence[int]:
    """If the table is a form, the columns that name the cells to their right."""
    rows = [row for row in table[:_SAMPLE_ROWS] if row.is_wide or row is table[0]]
    first, *body = rows
    columns = sorted({at for row in rows for at in row.columns if not at or row[at] != row[at - 1]})
    if not first[columns[0]] or len(columns) < 2:
        return ()
    if any(map(BOX.search, first.cells)):
        return columns[:1]
    if first.values[0].endswith((":", "?")) and not all(cell.endswith((":", "?")) for cell in first.values[1:]):
        return [at for at in columns if any(row[at].endswith((":", "?")) and row[at] != row[at - 1] for row in rows)]
    return columns[::2] if len(columns) % 2 == 0 and _alternate(first, body, columns[::2], columns[1::2]) else ()


def _alternate(first: Row, body: list[Row], labels: list[int], values: list[int]) -> bool:
    """Whether columns of labels and of their values alternate. Of two, a table read as a form loses little."""
    if all(is_label(first[at], wholly=True) for at in values):
        return False
    names = [[row[at] for row in (first, *body) if row[at] and (not at or row[at] != row[at - 1])] for at in labels]
    if all(isinstance(name, Strong) for column in names for name in column) and not first.is_strong:
        return True
    if first.is_strong and (len(labels) > 1 or contrast(first, body)[0]):
        return False
    known = [[is_label(name, wholly=first.is_strong) for name in column[1:]] for column in names]
    if body and all(2 * sum(column) >= len(column) for column in known):
        return all(len(set(column)) == len(column) for column in names)
    if first.is_strong or any(is_label(first[at]) for at in values):
        return False
    if len(labels) == 1:
        is_list = len(body) > _MAX_UNLABELLED_ROWS and not any(map(is_label, names[0][1:]))
        return not contrast(first, body)[0] and not (is_list and not any(row.has_value for row in (first, *body)))
    are_mixed = all(len({is_value(row[at]) for row in body if row[at]}) == 2 for at in values)
    return are_mixed and len(body) < _MAX_FORM_ROWS and not any(is_value(name) for column in names for name in column)
