"""A table's rows, and what a cell looks like: a value of some shape, or a word that labels values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from knowqa_engine.documents.labels import LABELS
from knowqa_engine.documents.passage import Place

MAX_SPAN = 1000  # of one merged or repeated cell; office files pad their tables with far longer empty ones
TOTAL = re.compile(r"(?i)(?:grand |sub-? ?)?total\b|(?:amount|balance) due\b|итого?\b|всего\b|к оплате\b")

_SHAPE = re.compile(
    r"(?P<year>(?:19|20)\d\d(?: ?г\.?| год)?)|(?P<date>\d{1,4}(?P<mark>[-./])\d\d?(?P=mark)\d{1,4}(?: [\d:]+)?)"
    r"|(?P<time>\d\d?:\d\d[\d\W]*)|(?P<address>\S+@\S+|https?://\S+)|(?P<code>[A-ZА-Я]{1,4}-?\d{2,})"
    r"|(?P<number>\W*\d[\d\W]*(?:\w{0,4}|(?:euro|pound|dollar|рубл)\w*)\W*)"
)
_WORD = re.compile(r"[^\W_]+|[№#]")
_SAMPLE_ROWS = 12


class Strong(str):
    """The text of a cell that is bold, or marked up as a header."""


@dataclass(frozen=True)
class Row:
    """A merged cell's text is repeated in every position that it covers."""

    cells: Sequence[str]
    place: Place = field(default_factory=Place)

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def values(self) -> list[str]:
        """The filled cells, a merged one once."""
        return [cell for cell, _ in groupby(filter(None, self.cells))]

    @property
    def columns(self) -> list[int]:
        """Those that are filled."""
        return [column for column, cell in enumerate(self.cells) if cell]

    @property
    def is_wide(self) -> bool:
        return len(set(self.cells) - {""}) > 1

    @property
    def is_strong(self) -> bool:
        return all(isinstance(cell, Strong) for cell in self.cells if cell)

    @property
    def has_value(self) -> bool:
        return any(map(is_value, self.cells))

    @property
    def label_share(self) -> float:
        return sum(map(is_label, self.values)) / len(self.values)

    @property
    def is_all_labels(self) -> bool:
        return all(is_label(cell, wholly=True) for cell in self.values)

    def between(self, start: int, end: int) -> "Row":
        return Row(self.cells[start:end], self.place)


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


def shape(cell: str) -> str | None:
    """None for words."""
    return found.lastgroup if len(cell) < 60 and (found := _SHAPE.fullmatch(cell)) else None


def is_value(cell: str) -> bool:
    """A year is as likely to head a column."""
    return shape(cell) not in (None, "year")


def is_label(cell: str, wholly: bool = False) -> bool:
    """Whether a cell has, or `wholly` consists of, words that commonly name a field or a column."""
    words = _WORD.findall(cell[:80].lower())
    if not 0 < len(words) <= 5 or any(map(str.isdigit, cell)):
        return False
    return LABELS.issuperset(words) if wholly else not LABELS.isdisjoint(words)


def _look(cell: str) -> str | None:
    """ "10 inch" heads a column of bare prices."""
    return "quantity" if (found := shape(cell)) == "number" and any(map(str.isalpha, cell)) else found


def contrast(row: Row, others: Sequence[Row]) -> tuple[int, int]:
    """In how many of the other rows' columns of values a row has a cell of another shape, and of the same."""
    differing = agreeing = 0
    for column in row.columns:
        shapes = Counter(_look(other[column]) for other in others[:_SAMPLE_ROWS] if other[column])
        if shapes and shapes[None] <= shapes.total() / 4:
            fits = shape(row[column]) is not None and shapes[_look(row[column])] > shapes.total() / 4
            differing, agreeing = differing + (not fits), agreeing + fits
    return differing, agreeing
