"""Lines on a printed page, and the order in which a person reads them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from knowqa_engine.documents.lines import ITEM, clean_line, ends_sentence

Word = tuple[str, float, float]  # text, left edge, right edge

_CELL_GAP = 0.8  # in font sizes; a little less than the padding of two cells
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:page|p|стр|страница)\W+)?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|из|/) ?\d+)?\W*")


@dataclass(frozen=True)
class Line:
    """Text on one baseline, in cells where wide gaps part it. Distances are points; `y` grows downwards."""

    text: str
    cells: tuple[Word, ...]
    y: float
    size: float
    bold: bool = False
    row: tuple[str, ...] = ()  # the cells of a ruled table
    row_number: int = 0

    @property
    def left(self) -> float:
        return self.cells[0][1]

    @property
    def right(self) -> float:
        return self.cells[-1][2]

    def only(self, cells: Sequence[Word]) -> "Line":
        return replace(self, text=" ".join(cell[0] for cell in cells), cells=tuple(cells))


def line_of(words: Sequence[Word], y: float, size: float, bold: bool = False) -> Line | None:
    gaps = [max(b[1] - a[2], a[1] - b[2]) for a, b in pairwise(words)]
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > _CELL_GAP * size]
    is_even = len(cuts) > 2 and max(gaps) < min(1.5 * min(gaps), 2 * size)
    if is_even and 2 * sum(word[0][:1].islower() for word in words) >= len(words):
        cuts = []  # the evenly stretched spaces of justified text
    if cuts[:1] == [1] and ITEM.sub("", words[0][0] + " x", count=1) == "x":
        del cuts[0]  # a list marker is not a column
    cells = []
    for start, end in pairwise([0, *cuts, len(words)]):
        if text := clean_line(" ".join([word[0] for word in words[start:end]])):
            cells.append((text, words[start][1], words[end - 1][2]))
    return Line(" ".join(cell[0] for cell in cells), tuple(cells), y, size, bold) if cells else None


def without_furniture(pages: list[list[Line]], body_size: float) -> tuple[list[list[Line]], list[tuple[int, str]]]:
    """The pages without running headers, footers and page numbers; and each header or footer once, with its page."""
    margins = [list(_margin_lines(lines, body_size)) for lines in pages]
    seen = Counter(key for page, lines in enumerate(margins) for line in lines for key in _keys(line, page))
    repeated = {
        id(line): _height(line)
        for page, lines in enumerate(margins)
        for line in lines
        if any(seen[key] > 1 for key in _keys(line, page))
    }
    # A header that names the section changes often, but stands where repeated ones do and the body never does.
    in_margins = Counter(_height(line) for lines in margins for line in lines)
    everywhere = Counter(_height(line) for lines in pages for line in lines)
    reserved = {height for height in repeated.values() if in_margins[height] >= max(5, 0.95 * everywhere[height])}
    bodies, furniture = [], dict[str, tuple[int, str]]()
    for page, lines in enumerate(pages):
        dropped = set()
        for line in margins[page]:
            if _PAGE_NUMBER.fullmatch(line.text):
                dropped.add(id(line))
            elif id(line) in repeated or (_height(line) in reserved and not line.bold):
                dropped.add(id(line))
                wording = re.sub(r"\d+", "", line.text) if id(line) in repeated else line.text
                furniture.setdefault(wording, (page + 1, line.text))
        bodies.append([line for line in lines if id(line) not in dropped])
    return bodies, list(furniture.values())


def _height(line: Line) -> int:
    return round(line.y / 4)


def _margin_lines(lines: list[Line], body_size: float) -> Iterator[Line]:
    """Up to three lines at the top and at the bottom that a gap sets apart from the rest."""
    downwards = sorted(lines, key=lambda line: line.y)
    gaps = sorted(b.y - a.y for a, b in pairwise(downwards) if b.y - a.y > body_size / 2)
    apart = max(1.6 * body_size, min(1.3 * gaps[len(gaps) // 2], 3 * body_size)) if gaps else 0
    found = {}
    for edge in (downwards[:4], downwards[:-5:-1]):
        depths = [at for at, (a, b) in enumerate(pairwise(edge), 1) if abs(a.y - b.y) > apart]
        depth = max((at for at in depths if abs(edge[at - 1].y - edge[0].y) < 3 * body_size), default=0)
        found.update({id(line): line for line in edge[:depth] if line.size < 1.15 * body_size and not line.row})
    return iter(found.values())


def _keys(line: Line, page: int) -> set[tuple[object, ...]]:
    """What stays the same from page to page in a running line: its text, or a number that counts the pages."""
    height = _height(line)
    keys: set[tuple[object, ...]] = {(height, line.text)}
    for number in re.finditer(r"\d{1,5}", line.text):
        offset = int(number[0]) - page
        if not (line.bold or ends_sentence(line.text)):
            keys.add((height, offset, line.text[: number.start()], line.text[number.end() :]))
        if len(line.cells) > 1 and number[0] in (line.cells[0][0], line.cells[-1][0]):
            keys.add((height, offset))  # beside a chapter's title, which changes
    return keys


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Column after column, between the lines that span them. Elsewhere the file's own order stands."""
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    spanning = [line for line in lines if any(left < gutter < right for _, left, right in line.cells)]
    spanning.sort(key=lambda line: line.y)
    heights, spanning_ids = [line.y for line in spanning], set(map(id, spanning))
    bands: list[tuple[list[Line], list[Line]]] = [([], []) for _ in range(len(spanning) + 1)]
    for line in lines:
        if id(line) not in spanning_ids:
            for side, column in enumerate(bands[bisect_left(heights, line.y)]):
                if cells := [cell for cell in line.cells if (cell[1] >= gutter) == side]:
                    column.append(line.only(cells))
    ordered = []
    for index, (left, right) in enumerate(bands):
        ordered += [*in_reading_order(left), *in_reading_order(right), *spanning[index : index + 1]]
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """Just left of a column of running text that has running text beside it. A table's cells do not run on."""
    prose = [(*cell, line.y) for line in lines if not line.row for cell in line.cells if cell[0].count(" ") >= 2]
    for edge, count in Counter(round(left) for _, left, _, _ in prose).most_common(4):
        column = [cell for cell in prose if round(cell[1]) == edge]
        top, bottom = min(cell[3] for cell in column), max(cell[3] for cell in column)
        beside = [cell for cell in prose if cell[2] < edge - 2 and top - 2 <= cell[3] <= bottom + 2]
        if count < 2 or len(beside) < max(2, count / 4):
            continue
        widths = [max(right - left for _, left, right, _ in side) for side in (column, beside)]
        run_on = all(sum(cell[0][0].islower() for cell in side) >= len(side) / 4 for side in (column, beside))
        sentences = all(sum(ends_sentence(cell[0]) for cell in side) >= len(side) / 2 for side in (column, beside))
        asks = any(cell[0].endswith("?") for cell in beside)
        if (run_on or (sentences and not asks)) and min(widths) > 0.6 * max(widths):
            return edge - 2
    return None
