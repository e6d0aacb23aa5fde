"""Finds a table in the lines of a printed page by how their cells line up."""

from itertools import accumulate, pairwise, takewhile
from statistics import median

from knowqa_engine.documents.cells import TOTAL, Row, Strong, is_value
from knowqa_engine.documents.lines import BOX, Unwrapper
from knowqa_engine.documents.page import Line

_Column = tuple[float, float]

_MAX_STEP = 3.5  # in font sizes, between lines
_MAX_NOTE_LINES = 3
_TIGHT = 1.5  # the most that a wrapped line lies below the one before


def table_at(lines: list[Line], start: int) -> tuple[list[list[str]], int]:
    """The rows of a table that begins with this line, and how many lines they take."""
    if lines[start].row:
        return _ruled(lines[start:])
    if len(lines[start].cells) < 2 or BOX.search(lines[start].text):
        return [], 0
    run = _run(lines, start)
    if sum(len(line.cells) > 1 for line in run) < 2:
        return [], 0
    columns = _columns(run)
    rows, used = _rows(run, columns)
    return (rows, used) if sum(sum(map(bool, row)) > 1 for row in rows) > 1 else ([], 0)


def _ruled(lines: list[Line]) -> tuple[list[list[str]], int]:
    rows, used = [list(lines[0].row)], 1
    for above, line in takewhile(lambda pair: pair[1].row_number > pair[0].row_number, pairwise(lines)):
        rows += [*[[]] * (line.row_number > above.row_number + 1), list(line.row)]
        used += 1
    return rows, used


def _run(lines: list[Line], start: int) -> list[Line]:
    """Up to a gap, a paragraph, a title or another table's header."""
    first = lines[start]
    run, single, bottom = [first], 0, first.y
    for line in lines[start + 1 :]:
        is_single = len(line.cells) < 2
        single = single + (line.left < first.cells[0][2] < first.cells[1][1] < line.right) if is_single else 0
        is_title = is_single and line.size > 1.1 * first.size
        is_far = line.y - bottom > (_MAX_STEP if len(line.cells) < 3 else 1.5 * _MAX_STEP) * line.size
        if line.row or is_title or is_far or single > _MAX_NOTE_LINES or line.y < first.y - 3 * line.size:
            break
        is_header = len(line.cells) > 1 and line.bold > run[-1].bold and not any(is_value(c[0]) for c in line.cells)
        if len(run) > 2 and is_header:
            break
        run.append(line)
        bottom = max(bottom, line.y)
    return run


def _columns(run: list[Line]) -> list[_Column]:
    """Those of the fullest lines that agree with the first of them, and any that those leave empty."""
    by_height: dict[int, list[_Column]] = {}
    for line in run:  # a wrapped cell parts the cells beside it
        by_height.setdefault(round(line.y / 2), []).extend(cell[1:] for cell in line.cells)
    rows = [sorted(cells) for cells in by_height.values()]
    count = max(map(len, rows[:6]))
    columns, *full = (cells for cells in rows if len(cells) == count)
    for cells in full:
        wider = [(min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(columns, cells, strict=True)]
        if all(before[1] < after[0] for before, after in pairwise(wider)):
            columns = wider
    for cells in rows[:20]:
        places = [_nearest(columns, *cell) for cell in cells]
        for (left, right), at in zip(cells, places, strict=True):
            if places.count(at) > 1 and all(right < low or high < left for low, high in columns):
                columns = sorted([*columns, (left, right)])
    return columns


def _nearest(columns: list[_Column], left: float, right: float) -> int:
    """A long text belongs where it starts."""
    overlaps = [min(right, high) - max(left, low) for low, high in columns]
    aligned = (at for at, (low, _) in enumerate(columns) if abs(low - left) < 2)
    return next(aligned, overlaps.index(max(overlaps)))


def _rows(run: list[Line], columns: list[_Column]) -> tuple[list[list[str]], int]:
    placed = [_placed(line, columns) for line in run]
    placed[0] = _over_columns(run[0], placed[0], columns)
    heights = [line.y for line in run]
    # From all before a line to all from it on, since a row's cells may be drawn one after another.
    above, below = accumulate(heights, max), list(accumulate(reversed(heights), min))[-2::-1]
    steps = [0.0, *((top - bottom) / run[0].size for bottom, top in zip(above, below, strict=False))]
    pitch = median([step for step, cells in zip(steps, placed, strict=True) if step > 0.5 and _is_record(cells)] or [0])
    rows: list[list[str]] = []
    kept = used = 0
    is_note = False
    for index, (line, cells, step) in enumerate(zip(run, placed, steps, strict=True)):
        crosses = any(left < a[1] and b[0] < right for _, left, right in line.cells for a, b in pairwise(columns))
        was_note, is_note = is_note, len(line.cells) == 1 and (crosses or line.text[0] in "(*")
        if is_note and not (was_note or line.text[0] in "(*" or _is_plainly_table(rows)):
            break
        if not is_note and rows and crosses and (was_note or len(line.cells) < 3) and not _is_total(line):
            break
        if was_note and len(line.cells) == 1 and line.text[0].islower():
            rows[-1], is_note = [f"{rows[-1][0]} {line.text}"] * len(columns), True
        elif is_note:
            rows.append([line.text] * len(columns))
        elif rows and not was_note and _goes_on(rows[-1], cells, step, pitch, len(rows) == 1):
            rows[-1] = [_wrapped(above, below) for above, below in zip(rows[-1], cells, strict=True)]
            kept, used = (kept, used) if kept < len(rows) and len(line.cells) == 1 else (len(rows), index + 1)
        else:
            rows += [[""] * len(columns)] * (step > max(1.7 * pitch, 2.5) and len(line.cells) > 1)
            rows.append([Strong(cell) for cell in cells] if line.bold else cells)
            kept, used = (len(rows), index + 1) if len(line.cells) > 1 else (kept, used)
    return rows[:kept], used


def _is_plainly_table(rows: list[list[str]]) -> bool:
    """Justified text has wide gaps too, so only these rows are looked for past a line that is no row."""
    filled = [row for row in map(Row, rows[:4]) if row.is_wide]
    return bool(filled) and (filled[0].label_share >= 0.5 or (len(filled) > 1 and filled[1].has_value))


def _is_total(line: Line) -> bool:
    return bool(TOTAL.match(line.text)) and is_value(line.cells[-1][0])


def _placed(line: Line, columns: list[_Column]) -> list[str]:
    cells = [""] * len(columns)
    for text, left, right in line.cells:
        at = _nearest(columns, left, right)
        cells[at] = f"{cells[at]} {text}".strip()
    return cells


def _over_columns(header: Line, cells: list[str], columns: list[_Column]) -> list[str]:
    """A name that is centred over several columns is repeated in each."""
    cells = list(cells)
    for text, left, right in header.cells if not all(cells) else ():
        at = _nearest(columns, left, right)
        if min(abs(columns[at][0] - left), abs(columns[at][1] - right)) > 2 and cells[at] == text:
            spans = [(a, b) for a in range(at + 1) for b in range(at, len(cells)) if "".join(cells[a : b + 1]) == text]
            start, end = min(
                spans,
                key=lambda span: (
                    abs(columns[span[0]][0] + columns[span[1]][1] - left - right) + 8 * (span[1] - span[0])
                ),
            )
            cells[start : end + 1] = [text] * (end + 1 - start)
    return cells


def _is_record(cells: list[str]) -> bool:
    return bool(cells[0]) and any(cells[1:])


def _goes_on(row: list[str], cells: list[str], step: float, pitch: float, is_header: bool) -> bool:
    """Whether a line is more of a row whose cells are wrapped."""
    if step < 0.5:
        return True
    pairs = list(zip(row, cells, strict=True))
    is_subheader = is_header and any(below and not above for above, below in pairs)
    if step > _TIGHT or is_subheader or any(is_value(above) and is_value(below) for above, below in pairs):
        return False
    if step < 0.87 * pitch:
        return True
    has_value = any(map(is_value, cells))
    return not _is_record(cells) and not has_value and (not cells[0] or cells[0][0].islower())


def _wrapped(above: str, below: str) -> str:
    text = Unwrapper("").before(above, below) + below if above and below else above or below
    return Strong(text) if isinstance(above, Strong) else text
