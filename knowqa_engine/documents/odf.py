"""What OpenDocument texts and spreadsheets share: the package, and the text of a paragraph in its styles."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from knowqa_engine.documents.archive import open_archive, parse_xml
from knowqa_engine.documents.cells import Strong
from knowqa_engine.documents.limits import password_protected
from knowqa_engine.documents.omissions import COMMENTS, CONTENTS, DELETIONS, HIDDEN, Omitted
from knowqa_engine.documents.runs import Look, Run, shown

DRAW, FORM, OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("drawing", "form", "office", "style", "table", "text")
)
PAGE_BREAK = TEXT + "soft-page-break"
PARAGRAPHS = (TEXT + "p", TEXT + "h")
BLOCKS = (*PARAGRAPHS, TEXT + "list", TABLE + "table")

_CHARACTERS = {TEXT + "s": " ", TEXT + "tab": " ", TEXT + "line-break": "\n", PAGE_BREAK: "\f"}
_UNSEEN = {TEXT + "deletion": DELETIONS, TEXT + "table-of-content": CONTENTS, OFFICE + "annotation": COMMENTS}
_MARKS = (TEXT + "tracked-changes", TEXT + "note-citation", TEXT + "number", TEXT + "page-number", TEXT + "page-count")
_RAISED = re.compile(r"super|[1-9]")


class Package:
    def __init__(self, data: bytes) -> None:
        archive = open_archive(data)
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise password_protected()
        names = [name for name in ("content.xml", "styles.xml") if name in archive.namelist()]
        self.roots = [parse_xml(archive.read(name)) for name in names]
        self.body = self.roots[0].find(OFFICE + "body")
        self.omitted: list[Omitted] = [_UNSEEN[each.tag] for each in self.body.iter(*_UNSEEN)]
        for section in self.body.findall(f".//{TEXT}section[@{TEXT}display='none']"):
            section.clear()
            self.omitted.append(HIDDEN)
        for root in self.roots:
            etree.strip_elements(root, *_UNSEEN, *_MARKS, with_tail=False)
        self._styles = {style.get(STYLE + "name"): style for root in self.roots for style in root.iter(STYLE + "style")}
        self._properties: dict[str | None, dict[str, str]] = {}
        self._boxes = {box.get(FORM + "id"): _box(box) for box in self.body.iter(FORM + "checkbox", FORM + "radio")}

    def properties(self, name: str | None) -> dict[str, str]:
        """Of a style and its ancestors, by their names without a namespace."""
        if name not in self._properties:
            found = self._properties[name] = {}
            if name and (style := self._styles.get(name)) is not None:
                found |= self.properties(style.get(STYLE + "parent-style-name"))
                found |= {key.partition("}")[2]: value for each in (style, *style) for key, value in each.items()}
        return self._properties[name]

    def text(self, paragraph: Element, style: str | None = None) -> str:
        """Without the footnotes and text boxes inside, which are paragraphs of their own."""
        return shown(self._runs(paragraph, self.properties(style)), self.omitted)

    def is_bold(self, paragraph: Element, style: str | None = None) -> bool:
        owners = (
            [paragraph, *paragraph]
            if len(paragraph) == 1 and not (paragraph.text or paragraph[0].tail)
            else [paragraph]
        )
        names = (style, *(owner.get(TEXT + "style-name") for owner in owners))
        return any(self.properties(name).get("font-weight") == "bold" for name in names)

    def cell(self, text: str, paragraphs: list[Element], style: str | None = None) -> str:
        return Strong(text) if paragraphs and all(self.is_bold(each, style) for each in paragraphs) else text

    def _runs(self, element: Element, outer: dict[str, str]) -> Iterator[Run]:
        own = self.properties(element.get(TEXT + "style-name"))
        found = outer | own if own else outer
        look = Look.of(
            raised=_RAISED.match(found.get("text-position", "")),
            struck=found.get("text-line-through-style", "none") != "none",
            hidden=found.get("display") == "none",
        )
        yield _spaced(element.text), look
        for child in element:
            if child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag], look
            elif child.tag == DRAW + "control":
                yield self._boxes.get(child.get(DRAW + "control"), ""), look
            elif child.tag not in BLOCKS:
                yield from self._runs(child, found)
            if child.tail:
                yield _spaced(child.tail), look


def _spaced(text: str | None) -> str:
    return text.replace("\n", " ") if text else ""


def _box(control: Element) -> str:
    is_ticked = control.get(FORM + "current-state") == "checked" or control.get(FORM + "current-selected") == "true"
    return f" {'☒' if is_ticked else '☐'} {control.get(FORM + 'label', '')} "


def spans(cell: Element) -> tuple[int, int, int]:
    """How many columns and rows a cell covers, and how often it is repeated."""
    across, down = int(cell.get(TABLE + "number-columns-spanned", 1)), int(cell.get(TABLE + "number-rows-spanned", 1))
    return across, down, int(cell.get(TABLE + "number-columns-repeated", 1))
