"""HTML, without its navigation and scripts. Nothing that it links to is opened."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from knowqa_engine.documents.blocks import MINOR_LEVEL, Block, Heading, as_item, assemble
from knowqa_engine.documents.lines import is_wrapped, one_line
from knowqa_engine.documents.passage import Contents, Passage
from knowqa_engine.documents.tables import Row, is_layout, table_passages, unmerged

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = {"head", "script", "style", "noscript", "template", "nav", "svg", "iframe", "object", "select", "s", "del"}
_CHROME_ROLES = {"navigation", "banner", "search", "menu", "menubar"}
_CHROME_NAME = re.compile(
    r"(?:(?:site|main|top)[-_]?)?(?:nav|navbar|navigation|navheader|navfooter|menu|breadcrumbs?)|toc"
    r"|headerlink|mw-editsection|skip-link|cookie-?(?:banner|notice|consent)"
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|li|main|[ou]l|p|pre|section|summary|table|t[dhr]|tbody|tfoot|thead"
)


def read(text: str) -> Contents:
    root = parse(text)
    title = [] if root.find(".//h1") is not None else [Heading(root.findtext("head/title") or "", 0)]
    return assemble([*title, *blocks(root)])


def parse(text: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    text = re.sub(r"<(title|script|style|textarea)\b[^<>]*/>", "", text)  # closed in XHTML, but open for ever in HTML
    root = etree.fromstring(text.encode(errors="replace"), parser)
    return parser.makeelement("html") if root is None else root


def blocks(root: HtmlElement) -> Iterator[Block]:
    for element in [element for element in root.iterdescendants() if _is_chrome(element)]:
        element.drop_tree()
    return _children(root)


def _is_chrome(element: HtmlElement) -> bool:
    if element.tag in _UNSEEN or element.get("role") in _CHROME_ROLES:
        return True
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        # A FAQ hides its answers until they are clicked.
        return "?" not in "".join(above.text_content() for above in [element.getprevious()] if above is not None)
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    # A restaurant's "menu" is content; a site's is links.
    return (element.tag == "header" or any(map(_CHROME_NAME.fullmatch, names))) and _is_navigation(element)


def _is_navigation(element: HtmlElement) -> bool:
    links = [link for link in element.iter("a") if link.get("href")]
    if element.tag in ("body", "main") or any(True for _ in element.iter(*_HEADINGS)):
        return False
    linked = sum(len(one_line(link.text_content())) for link in links)
    is_named_so = "nav" in element.get("class", "") and bool(links)
    return is_named_so or 2 * linked > len(one_line(element.text_content()))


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
    ended = [line + (" " if is_wrapped(line, line, following, False) else "\n") for line, following in pairwise(lines)]
    return Passage("".join([*ended, lines[-1]]))


def _block(element: HtmlElement) -> Iterator[Block]:
    tag = element.tag
    if tag in _HEADINGS:
        yield Heading(_text(element), _HEADINGS[tag])
    elif tag == "pre":
        yield Passage(element.text_content(), kind="code")
    elif tag in ("ol", "ul"):
        yield from _list(element)
    elif tag == "table" and not any(True for _ in element.iterdescendants("table", *_HEADINGS)):
        yield from _table(element)
    elif tag in ("dt", "summary"):
        yield Heading(_text(element), MINOR_LEVEL + 1)
    elif tag == "p" and _is_bold_line(element):
        yield Heading(_text(element), MINOR_LEVEL)
    else:
        yield from _children(element)
        if tag in ("dl", "details"):
            yield Heading("", MINOR_LEVEL + 1)


def _is_bold_line(paragraph: HtmlElement) -> bool:
    if len(paragraph) != 1 or paragraph[0].tag not in ("b", "strong"):
        return False
    text = paragraph.text_content().strip()
    return text == paragraph[0].text_content().strip() and len(text) < 100 and not text.endswith((".", "!", ":"))


def _list(element: HtmlElement) -> Iterator[Block]:
    number = _integer(element, "start")
    for item in element:
        yield from as_item("" if item.tag != "li" else f"{number}." if element.tag == "ol" else "•", _block(item))
        number += item.tag == "li"


def _table(table: HtmlElement) -> Iterator[Block]:
    rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
    if is_layout(rows):
        yield from _children(table)
    elif all([cell.tag for cell in row] == ["th", "td"] for row in rows):
        yield Passage("\n".join(f"{_text(name).rstrip(':')}: {_text(value)}" for name, value in rows))
    else:
        cells = ([(_text(cell), _integer(cell, "colspan"), _integer(cell, "rowspan")) for cell in row] for row in rows)
        yield from table_passages(map(Row, unmerged(cells)), " ".join(map(_text, table.iterchildren("caption"))))


def _text(element: HtmlElement) -> str:
    return one_line("".join(part if isinstance(part, str) else f" {_text(part)} " for part in _flow(element)))


def _integer(element: HtmlElement, attribute: str) -> int:
    value = element.get(attribute, "")
    return max(1, int(value)) if value.isdecimal() else 1
