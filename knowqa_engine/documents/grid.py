"""Tables on a printed page whose cells are ruled on all sides, so that each word's cell is known for certain."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from knowqa_engine.documents.cells import Strong, is_value
from knowqa_engine.documents.lines import Unwrapper, clean_line
from knowqa_engine.documents.page import Line, Word, line_of

_NEAR = 3.0  # points between lines that are meant as one
_ROW_HEIGHT = 32.0  # of one that spans the table, and so breaks its inner borders
_MAX_RULES = 1000  # more are a drawing


class Span(NamedTuple):
    """Words on one baseline."""

    words: list[Word]
    y: float
    size: float
    bold: bool
    bold_words: frozenset[float] = frozenset()  # by their left edges, if not all are: a form has bold labels

    def line(self) -> Line | None:
        return line_of(self.words, self.y, self.size, self.bold)

    def only(self, words: list[Word]) -> "Span":
        return self._replace(words=words, bold=self.bold or all(word[1] in self.bold_words for word in words))


class Rule(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def is_level(self) -> bool:
        return self.top == self.bottom


class _Edge(NamedTuple):
    at: float
    start: float
    end: float


_Cell = tuple[_Edge, _Edge, _Edge, _Edge]  # left, top, right, bottom


def ruled_lines(spans: list[Span], rules: list[Rule]) -> list[Line]:
    """A line for each span; but a ruled table's words give a line for each row, where the first of them stood."""
    upright = _edges([_Edge(rule.left, rule.top, rule.bottom) for rule in rules if not rule.is_level])
    level = _edges([_Edge(rule.top, rule.left, rule.right) for rule in rules if rule.is_level]) if upright else []
    if len(level) < 3 or len(upright) + len(level) > _MAX_RULES:
        return [line for span in spans if (line := span.line())]
    upright = _edges([*upright, *_edges(list(_open_sides(upright, level)), _ROW_HEIGHT)])
    parts = [list(_in_cells(span, upright, level)) for span in spans]
    contents: dict[_Cell, list[Span]] = defaultdict(list)
    for cell, part in (each for found in parts for each in found):
        if cell:
            contents[cell].append(part)
    rows = {cell: lines for table in _tables(list(contents)) if (lines := _rows(table, contents)) for cell in table}
    page: list[Line] = []
    for span, found in zip(spans, parts, strict=True):
        if free := [word for cell, part in found if cell not in rows for word in part.words]:
            page += filter(None, [span.only(free).line()])
        for pending in (rows[cell] for cell, _ in found if cell in rows):
            page += pending
            pending.clear()
    return page


def _edges(pieces: list[_Edge], gap: float = _NEAR) -> list[_Edge]:
    """In order. Borders are often drawn cell by cell, or twice."""
    at, aligned = float("-inf"), []
    for piece in sorted(pieces):
        at = at if piece.at - at < _NEAR else piece.at
        aligned.append(piece._replace(at=at))
    edges: list[_Edge] = []
    for piece in sorted(aligned):
        if edges and edges[-1].at == piece.at and piece.start < edges[-1].end + gap:
            edges[-1] = edges[-1]._replace(end=max(piece.end, edges[-1].end))
        else:
            edges.append(piece)
    return [edge for edge in edges if edge.end - edge.start > 2 * _NEAR]


def _open_sides(upright: list[_Edge], level: list[_Edge]) -> Iterator[_Edge]:
    """A table may have no border on its left and right."""
    for wall in upright:
        crossing = [
            edge
            for edge in level
            if edge.start < wall.at < edge.end and wall.start - _NEAR < edge.at < wall.end + _NEAR
        ]
        if len(crossing) > 1:
            for at in min(edge.start for edge in crossing), max(edge.end for edge in crossing):
                beside = (each for each in upright if abs(each.at - at) < _NEAR)
                if not any(each.start < wall.start + _NEAR and each.end > wall.end - _NEAR for each in beside):
                    yield wall._replace(at=at)


def _in_cells(span: Span, upright: list[_Edge], level: list[_Edge]) -> Iterator[tuple[_Cell | None, Span]]:
    y = span.y - span.size / 3
    walls = [edge for edge in upright if edge.start < y < edge.end]
    below = bisect(level, y, key=lambda edge: edge.at)
    for index, words in groupby(
        span.words, lambda word: bisect(walls, (word[1] + word[2]) / 2, key=lambda edge: edge.at)
    ):
        cell = None
        if 0 < index < len(walls):
            left, right = walls[index - 1], walls[index]
            top, bottom = (
                next(
                    (
                        level[at]
                        for at in order
                        if level[at].start < left.at + _NEAR and level[at].end > right.at - _NEAR
                    ),
                    None,
                )
                for order in (range(below - 1, -1, -1), range(below, len(level)))
            )
            if (
                top
                and bottom
                and all(wall.start < top.at + _NEAR and wall.end > bottom.at - _NEAR for wall in (left, right))
            ):
                cell = left, top, right, bottom
        yield cell, span.only(list(words))


def _tables(cells: list[_Cell]) -> list[list[_Cell]]:
    """Cells that share a border are of one table."""
    tables: list[tuple[set[_Edge], list[_Cell]]] = []
    for cell in cells:
        edges, members = next((table for table in tables if not table[0].isdisjoint(cell)), None) or (set(), [])
        edges.update(cell)
        members.append(cell)
        for other in [table for table in tables if table[1] is not members and not table[0].isdisjoint(cell)]:
            edges |= other[0]
            members += other[1]
        tables = [*(table for table in tables if table[0].isdisjoint(cell)), (edges, members)]
    return [members for _, members in tables]


def _rows(table: list[_Cell], contents: dict[_Cell, list[Span]]) -> list[Line]:
    """No rows if it is a frame around text, or if its rules do not part its records."""
    xs, ys = (sorted({cell[side + far].at for cell in table for far in (0, 2)}) for side in (0, 1))
    lines = {cell: [line for span in contents[cell] if (line := span.line())] for cell in table}
    crowded = sum(
        sum(is_value(line.text) for line in found) > 1 or any(len(line.cells) > 2 for line in found)
        for found in lines.values()
    )
    if min(len(xs), len(ys)) < 3 or crowded > len(table) / 10:
        return []
    grid = [[""] * (len(xs) - 1) for _ in ys[1:]]
    for cell, found in lines.items():
        left, top, right, bottom = (edge.at for edge in cell)
        text = _cell_text(found)
        for row in grid[ys.index(top) : ys.index(bottom)]:
            row[xs.index(left) : xs.index(right)] = [text] * (xs.index(right) - xs.index(left))
    size = contents[table[-1]][0].size
    return [
        Line(text, ((text, xs[0], xs[-1]),), y, size, row=tuple(row), row_number=number)
        for number, (y, row) in enumerate(zip(ys[1:], grid, strict=True))
        if (text := clean_line(" ".join(dict.fromkeys(row))))
    ]


def _cell_text(lines: list[Line]) -> str:
    texts = [line.text for line in lines]
    text = "".join([*(Unwrapper("").before(*pair) for pair in pairwise(texts)), *texts[-1:]])
    return Strong(text) if all(line.bold for line in lines) else text
