"""Parts a grid into the tables that stand beside and below each other in it."""

from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from knowqa_engine.documents.cells import Row, contrast, is_label, is_value

_SAMPLE_ROWS = 1000
_NEAR_ROWS = 12


def regions(rows: list[Row]) -> Iterator[list[Row]]:
    """Each without its empty rows."""
    for side in _side_by_side(rows):
        for part in _stacked(side):
            for region in _side_by_side(part):
                yield [row for row in region if any(row.cells)]


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables, unless it is only a margin between the columns of one."""
    wide = [row for row in rows[:_SAMPLE_ROWS] if row.is_wide]
    filled = sorted({column for row in wide for column in row.columns})
    gaps = [after for before, after in pairwise(filled) if after > before + 1]
    starts, width = [0], max(len(row.cells) for row in rows) if gaps else 0
    for start, end in pairwise([*gaps, width]):
        left, right = ([row.between(*span) for row in wide] for span in ((starts[-1], start), (start, end)))
        if _stand_apart(left, right):
            starts.append(start)
    if len(starts) == 1:
        return [rows]
    return [[row.between(start, end) for row in rows] for start, end in pairwise([*starts, width])]


def _stand_apart(left: list[Row], right: list[Row]) -> bool:
    left, right = ([row for row in side if row.is_wide] for side in (left, right))
    if min(len(left), len(right)) < 2:
        return False
    names = [row[0] for row in right[1:]]
    has_own_names = len(set(names)) > len(names) / 2 and all(name and not is_value(name) for name in names)
    return has_own_names or left[0].values[0] == right[0].values[0] or len(right) > len(left) + 1


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    table: list[Row] = []
    wide: list[Row] = []  # its rows of several cells
    between: list[Row] = []  # lines after an empty row, which may be the next table's title
    for is_filled, group in groupby(rows, lambda row: any(row.cells)):
        run, follows_gap = list(group) if is_filled else [], True
        for index, row in enumerate(run):
            if not row.is_wide:
                (between if follows_gap else table).append(row)
                continue
            if len(wide) > 1 and (_heads_after_gap if follows_gap else _heads)(row, wide, run, index + 1):
                title = [] if follows_gap or table[-1].is_wide else [table.pop()]
                yield table
                table, wide = title, []
            table += [*between, row]
            wide.append(row)
            between, follows_gap = [], False
    yield from filter(None, (table, between))


def _heads(row: Row, above: list[Row], run: list[Row], following: int) -> bool:
    """Whether a row starts a new table right under the last."""
    if following == len(run) or not is_label(row.values[-1]) or row.cells == above[0].cells:
        return False
    is_header = row.is_strong or row.is_all_labels
    return is_header and not row.has_value and above[-1].has_value and not above[-1].is_strong


def _heads_after_gap(row: Row, above: list[Row], run: list[Row], following: int) -> bool:
    first, last = above[0], above[-1]
    corner = min(first.columns[0], last.columns[0])
    if row[corner] == first[corner] != last[corner] and (is_label(row[corner]) or not row[corner]):
        return True
    if row.has_value:
        return False
    if (row.is_strong and not last.is_strong) or row.label_share >= max(0.5, last.label_share + 0.3):
        return following < len(run) or row.is_all_labels
    sample = above[max(1, len(above) - _NEAR_ROWS) :]
    names_its_rows = is_label(row[corner], wholly=True) and not any(is_label(each[corner]) for each in sample)
    is_capitalised = any(
        row[at][0].isupper() and all(each[at][:1].islower() for each in (*sample, *run[following : following + 2]))
        for at in row.columns
    )
    if following < len(run) and (names_its_rows or is_capitalised):
        return True
    is_wider = row.columns[-1] > max(each.columns[-1] for each in islice(above, _SAMPLE_ROWS))
    is_unlike = contrast(row, sample)[0] > 0 and all(not cell[0].islower() for cell in row.values)
    return following < len(run) and (is_wider or (is_unlike and len(row.values) >= len(run[following].values)))
