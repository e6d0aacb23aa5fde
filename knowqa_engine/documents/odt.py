"""OpenDocument text. Page numbers are those that the editor recorded when it last laid the file out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from knowqa_engine.documents.blocks import Block, Heading, as_item, assemble, bold_line
from knowqa_engine.documents.cells import Row, unmerged
from knowqa_engine.documents.numbering import Counts, numeral
from knowqa_engine.documents.odf import BLOCKS, PAGE_BREAK, PARAGRAPHS, STYLE, TABLE, TEXT, Package, spans
from knowqa_engine.documents.office import PageCounter, nearest, side_notes
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress
from knowqa_engine.documents.tables import holds_data, table_passages

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read(data: bytes, progress: Progress) -> Contents:
    package = Package(data)
    reader = _Reader(package)
    blocks = list(reader.blocks(package.body))
    margins = (page for root in package.roots for page in root.iter(STYLE + "master-page"))
    blocks += side_notes(package.text(paragraph) for page in margins for paragraph in page.iter(*PARAGRAPHS))
    return assemble([*blocks, *package.omitted], reader.pages.current)


@dataclass
class _List:
    levels: dict[int, Element]
    counts: Counts = field(default_factory=Counts)

    def marker(self, depth: int, start: str | None) -> str:
        """Counts one more item."""
        self.counts.advance(depth, int(start or self._of(depth, TEXT + "start-value") or 1), start is not None)
        if not self._of(depth, STYLE + "num-format"):
            return "•"
        shown = range(max(1, depth + 1 - int(self._of(depth, TEXT + "display-levels") or 1)), depth + 1)
        number = ".".join(numeral(self.counts.get(at, 1), self._first(at)) for at in shown if self._first(at))
        return f"{self._of(depth, STYLE + 'num-prefix')}{number}{self._of(depth, STYLE + 'num-suffix')}".strip()

    def _first(self, depth: int) -> str:
        return self._of(depth, STYLE + "num-format").partition(",")[0]  # as in "а, б, .., аа, аб"

    def _of(self, depth: int, attribute: str) -> str:
        return self.levels[depth].get(attribute, "") if depth in self.levels else ""


class _Reader:
    def __init__(self, package: Package) -> None:
        self.pages = PageCounter(package.body.find(f".//{PAGE_BREAK}") is not None)
        self._package = package
        self._levels = {
            style.get(STYLE + "name") if style.tag == TEXT + "list-style" else style.tag: {
                int(level.get(TEXT + "level", 1)): level for level in style
            }
            for root in package.roots
            for style in root.iter(TEXT + "list-style", TEXT + "outline-style")
        }
        self._outline = _List(self._levels.get(TEXT + "outline-style", {}))
        self._lists: dict[str | None, _List] = {}  # by its id, and the last of each style

    def blocks(self, parent: Element, within: _List | None = None, depth: int = 0) -> Iterator[Block]:
        for element in nearest(parent, *BLOCKS, PAGE_BREAK):
            if element.tag == TABLE + "table":
                yield from self._table(element)
            elif element.tag == TEXT + "list":
                yield from self._items(element, within or self._list(element), depth + 1)
            elif element.tag == PAGE_BREAK:
                self.pages.turn(1)
            else:
                yield from self._paragraph(element, is_item=bool(within))
                for inner in nearest(element, *BLOCKS):
                    if inner.tag in PARAGRAPHS:
                        yield Passage(" ".join(map(self._package.text, inner.iter(*PARAGRAPHS))), self._place())
                    else:
                        yield from self.blocks([inner])

    def _place(self) -> Place:
        return Place(self.pages.current)

    def _paragraph(self, element: Element, is_item: bool) -> Iterator[Block]:
        style = self._package.properties(element.get(TEXT + "style-name"))
        self.pages.turn(style.get("break-before") == "page")
        passage = self.pages.passage(self._package.text(element))
        if element.tag != TEXT + "h":
            yield bold_line(passage) if not is_item and self._package.is_bold(element) else passage
            return
        level = int(element.get(TEXT + "outline-level", 1))
        is_counted = not (
            is_item or element.get(TEXT + "is-list-header") == "true" or style.get("list-style-name") == ""
        )
        marker = self._outline.marker(level, element.get(TEXT + "start-value")) if is_counted else ""
        yield from as_item(marker, [Heading(passage.text, level, passage.place)])

    def _list(self, element: Element) -> _List:
        style = element.get(TEXT + "style-name")
        earlier = style if element.get(TEXT + "continue-numbering") == "true" else ""
        counts = self._lists.get(element.get(TEXT + "continue-list", earlier), _List({})).counts
        found = self._lists[style] = self._lists[element.get(_XML_ID)] = _List(self._levels.get(style, {}), counts)
        return found

    def _items(self, element: Element, within: _List, depth: int) -> Iterator[Block]:
        for item in element:
            is_counted = item.tag == TEXT + "list-item" and not (len(item) and item[0].tag == TEXT + "list")
            marker = within.marker(depth, item.get(TEXT + "start-value")) if is_counted else ""
            blocks = list(self.blocks(item, within, depth))
            is_blank = is_counted and not any(getattr(block, "text", "") for block in blocks)
            yield from [Passage(marker.strip("•"))] if is_blank else as_item(marker, blocks)

    def _table(self, table: Element) -> Iterator[Block]:
        cells = [row.findall(TABLE + "table-cell") for row in nearest(table, TABLE + "table-row")]
        first = ["".join(cell.itertext()) for row in cells[:1] for cell in row]
        if not holds_data(cells, first, table.find(f".//{TABLE}table") is not None):
            yield from self.blocks(table)
            return
        grid = unmerged(map(self._cell, row) for row in cells)
        rows: list[Row] = []
        inner: list[tuple[Row, list[Block]]] = []
        for element in nearest(table, TABLE + "table-row", PAGE_BREAK):
            if element.tag == PAGE_BREAK:
                self.pages.turn(1)
                continue
            rows.append(Row(next(grid), self._place()))
            inner += ((rows[-1], list(self._table(each))) for each in nearest(element, TABLE + "table"))
        yield from table_passages(rows, inner=inner)

    def _cell(self, cell: Element) -> tuple[str, int, int]:
        """Without the tables inside it."""
        own = [each for each in nearest(cell, *BLOCKS) if each.tag != TABLE + "table"]
        parts: list[str] = []
        for each in own:
            if each.tag == TEXT + "list":
                parts += (getattr(block, "text", "").removeprefix("• ") for block in self.blocks([each]))
            else:
                parts += map(self._package.text, each.iter(*PARAGRAPHS))
        across, down, repeated = spans(cell)
        return self._package.cell(" ".join(parts), own), across * repeated, down
