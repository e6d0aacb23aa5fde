"""OpenDocument text. Page numbers are those that the editor recorded when it last laid the file out."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from knowqa_engine.documents.archive import open_archive, parse_xml
from knowqa_engine.documents.blocks import Block, Heading, as_item, assemble
from knowqa_engine.documents.limits import password_protected
from knowqa_engine.documents.office import PageCounter, nearest
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress
from knowqa_engine.documents.tables import Row, is_layout, table_passages, unmerged

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_PAGE_BREAK = TEXT + "soft-page-break"
_CHARACTERS = {TEXT + "s": " ", TEXT + "tab": " ", TEXT + "line-break": "\n", _PAGE_BREAK: "\f"}
_BLOCKS = (TEXT + "p", TEXT + "h", TEXT + "list", TABLE + "table")
_UNSEEN = (TEXT + "tracked-changes", TEXT + "table-of-content", TEXT + "note-citation", OFFICE + "annotation")
_BREAK_BEFORE = "*[@{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}break-before='page']"


def read(data: bytes, progress: Progress) -> Contents:
    archive = open_archive(data)
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise password_protected()
    roots = [parse_xml(archive.read(name)) for name in ("content.xml", "styles.xml") if name in archive.namelist()]
    body = roots[0].find(OFFICE + "body")
    etree.strip_elements(body, *_UNSEEN, with_tail=False)
    reader = _Reader(roots, paged=body.find(f".//{_PAGE_BREAK}") is not None)
    blocks = list(reader.blocks(body))
    return assemble(blocks, reader.pages.current)


def _text(element: Element) -> str:
    """Without the footnotes and text boxes inside, which are paragraphs of their own."""
    parts = [re.sub(r"\s+", " ", element.text or "")]
    for child in element:
        if child.tag not in _BLOCKS:
            parts.append(_CHARACTERS.get(child.tag) or _text(child))
        parts.append(re.sub(r"\s+", " ", child.tail or ""))
    return "".join(parts)


def _cell(cell: Element) -> tuple[str, int, int]:
    across, down, repeated = (
        int(cell.get(f"{TABLE}number-{what}", 1)) for what in ("columns-spanned", "rows-spanned", "columns-repeated")
    )
    return " ".join(map(_text, cell.iter(TEXT + "p", TEXT + "h"))), across * repeated, down


class _Reader:
    def __init__(self, roots: list[Element], paged: bool) -> None:
        self.pages = PageCounter(paged)
        styles = [style for root in roots for style in root.iter(TEXT + "list-style", STYLE + "style")]
        self._page_starting = {style.get(STYLE + "name") for style in styles if style.find(_BREAK_BEFORE) is not None}
        self._numbered = {
            (style.get(STYLE + "name"), int(level.get(TEXT + "level", 1)))
            for style in styles
            for level in style.iterchildren(TEXT + "list-level-style-number")
        }

    def blocks(self, parent: Element, list_style: str | None = None, depth: int = 0) -> Iterator[Block]:
        for element in nearest(parent, *_BLOCKS, _PAGE_BREAK):
            if element.tag == TABLE + "table":
                yield from self._table(element)
            elif element.tag == TEXT + "list":
                style = element.get(TEXT + "style-name", list_style)
                for number, item in enumerate(element, 1):
                    marker = f"{number}." if (style, depth + 1) in self._numbered else "•"
                    yield from as_item(marker, self.blocks(item, style, depth + 1))
            elif element.tag == _PAGE_BREAK:
                self.pages.turn(1)
            else:
                self.pages.turn(element.get(TEXT + "style-name") in self._page_starting)
                passage = self.pages.passage(_text(element))
                if element.tag == TEXT + "h":
                    yield Heading(passage.text, int(element.get(TEXT + "outline-level", 1)), passage.place)
                else:
                    yield passage
                for inner in nearest(element, *_BLOCKS):
                    yield Passage(" ".join(map(_text, inner.iter(TEXT + "p"))), Place(self.pages.current))

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row.findall(TABLE + "table-cell") for row in nearest(table, TABLE + "table-row")]
        if is_layout(rows) or table.find(f".//{TABLE}table") is not None:
            yield from self.blocks(table)
            return
        places = []
        for element in nearest(table, TABLE + "table-row", _PAGE_BREAK):
            self.pages.turn(element.tag == _PAGE_BREAK)
            places += [Place(self.pages.current)] * (element.tag != _PAGE_BREAK)
        yield from table_passages(map(Row, unmerged(map(_cell, row) for row in rows), places))
