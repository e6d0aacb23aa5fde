"""HTML, without its navigation and scripts. Nothing that it links to is opened."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from knowqa_engine.documents.blocks import MINOR_LEVEL, Block, Heading, as_item, assemble, bold_line
from knowqa_engine.documents.cells import Row, Strong, unmerged
from knowqa_engine.documents.html_looks import HEADINGS, as_seen
from knowqa_engine.documents.lines import Unwrapper, is_wrapped, one_line
from knowqa_engine.documents.numbering import numeral
from knowqa_engine.documents.passage import Contents, Passage
from knowqa_engine.documents.tables import holds_data, table_passages

_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(?P<case>lower|upper)-(?P<kind>\w+)")
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|li|main|[ou]l|p|pre|section|summary|table|t[dhr]|tbody|tfoot|thead"
)


def read(text: str) -> Contents:
    root = parse(text)
    title = one_line(root.findtext("head/title") or "")
    found = list(blocks(root))
    if root.find(".//h1") is None:
        return assemble([Heading(title, 0), *found])
    page = "".join(root.itertext())
    return assemble([*found, Heading("" if all(word in page for word in re.findall(r"\w+", title)) else title, 0)])


def parse(text: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    text = re.sub(r"<(title|script|style|textarea)\b[^<>]*/>", "", text)  # closed in XHTML, but open for ever in HTML
    root = etree.fromstring(text.encode(errors="replace"), parser)
    return parser.makeelement("html") if root is None else root


def blocks(root: HtmlElement, css: str = "") -> Iterator[Block]:
    yield from as_seen(root, css)
    yield from _children(root)


def _flow(element: HtmlElement) -> Iterator[str | HtmlElement]:
    """An element's text and its nearest block elements, in order."""
    yield re.sub(r"\s+", " ", element.text or "")
    for child in element:
        if _BLOCK.fullmatch(child.tag):
            yield child
        elif child.tag == "br":
            yield "\n"
        else:
            yield from _flow(child)
        yield re.sub(r"\s+", " ", child.tail or "")


def _children(element: HtmlElement) -> Iterator[Block]:
    text: list[str] = []
    for part in (*_flow(element), None):
        if isinstance(part, str):
            text.append(part)
            continue
        yield from (_paragraph(found.strip()) for found in re.split(r"\n\s*\n", "".join(text)) if found.strip())
        text = []
        if part is not None:
            yield from _block(part)


def _paragraph(text: str) -> Passage:
    """A <br> in the middle of a sentence only wraps it."""
    lines = [line.strip() for line in text.split("\n")]
    unwrapper = Unwrapper(text)
    ended = [
        unwrapper.before(line, following) if is_wrapped(line, line, following, False) else line + "\n"
        for line, following in pairwise(lines)
    ]
    return Passage("".join([*ended, lines[-1]]))


def _block(element: HtmlElement) -> Iterator[Block]:
    tag = element.tag
    if tag in HEADINGS:
        yield Heading(_text(element), HEADINGS[tag])
    elif tag == "pre":
        yield Passage(element.text_content(), kind="code")
    elif tag in ("ol", "ul"):
        yield from _list(element)
    elif tag == "table":
        yield from _table(element)
    elif tag in ("dt", "summary"):
        yield Heading(_text(element), MINOR_LEVEL + 1)
    elif tag == "p" and _is_bold(element):
        yield bold_line(_paragraph(_text(element)))
    else:
        yield from _children(element)
        if tag in ("dl", "details"):
            yield Heading("", MINOR_LEVEL + 1)


def _is_bold(element: HtmlElement) -> bool:
    if len(element) != 1 or (element.text or "").strip() or (element[0].tail or "").strip():
        return False
    return element[0].tag in ("b", "strong") or _is_bold(element[0])


def _list(element: HtmlElement) -> Iterator[Block]:
    step = 1 if element.get("reversed") is None else -1
    number = _integer(element, "start", 1 if step > 0 else len(element.findall("li")))
    first = element.get("type", "1")
    if style := _LIST_STYLE.search(element.get("style", "")):
        first = getattr("i" if style["kind"] == "roman" else "a", style["case"])()
    yield from as_item("", [Passage(element.text or "")])
    for item in element:
        number, marker = _integer(item, "value", number), ""
        if item.tag == "li":
            marker = f"{numeral(number, first)}." if element.tag == "ol" else "•"
            number += step
        yield from as_item(marker, [*_block(item), Passage(item.tail or "")])


def _table(table: HtmlElement) -> Iterator[Block]:
    rows = [list(_own(row, "td", "th")) for row in _own(table, "tr")]
    first = [cell.text_content() for row in rows[:1] for cell in row]
    has_headings = next(table.iterdescendants(*HEADINGS), None) is not None
    if has_headings or not holds_data(rows, first, table.find(".//table") is not None):
        yield from _children(table)
        return
    tables = [[inner for cell in row for inner in _own(cell, "table")] for row in rows]
    for inner in (inner for row in tables for inner in row):
        inner.drop_tree()
    spanning = ([(_cell(cell), _integer(cell, "colspan"), _integer(cell, "rowspan")) for cell in row] for row in rows)
    grid = list(map(Row, unmerged(spanning)))
    inside = ((row, _table(inner)) for row, own in zip(grid, tables, strict=True) for inner in own)
    yield from table_passages(grid, " ".join(map(_text, table.iterchildren("caption"))), inside)
    for part in (*table.iterchildren("caption"), *(cell for row in rows for cell in row)):
        part.clear(keep_tail=True)
    yield Passage(_text(table))  # what stands in no cell


def _own(element: HtmlElement, *tags: str) -> Iterator[HtmlElement]:
    """The nearest elements with these tags, but not those of a table inside."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag != "table":
            yield from _own(child, *tags)


def _cell(cell: HtmlElement) -> str:
    return Strong(_text(cell)) if cell.tag == "th" or _is_bold(cell) else _text(cell)


def _text(element: HtmlElement) -> str:
    return one_line("".join(part if isinstance(part, str) else f" {_text(part)} " for part in _flow(element)))


def _integer(element: HtmlElement, attribute: str, otherwise: int = 1) -> int:
    value = element.get(attribute, "")
    return max(1, int(value)) if value.isdecimal() and len(value) < 10 else otherwise
