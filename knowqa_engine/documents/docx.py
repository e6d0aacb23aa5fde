"""Word documents. Page numbers are those that Word recorded when it last laid the file out."""

import re
from collections.abc import Iterator

from docx import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from lxml import etree
from lxml.etree import _Element as Element

from knowqa_engine.documents.archive import as_transitional, parse_xml
from knowqa_engine.documents.blocks import Block, Heading, as_item, assemble, bold_line
from knowqa_engine.documents.cells import MAX_SPAN, Row, Strong
from knowqa_engine.documents.docx_styles import Numbering, Styles, W, is_on, value_of
from knowqa_engine.documents.drawings import drawn_texts
from knowqa_engine.documents.office import PageCounter, nearest, side_notes
from knowqa_engine.documents.omissions import COMMENTS, CONTENTS, DELETIONS, Omitted
from knowqa_engine.documents.passage import Contents, Place, Progress
from knowqa_engine.documents.runs import Run, shown
from knowqa_engine.documents.tables import holds_data, table_passages

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FORMULA_PARTS = {"f": " {} ", "den": "/{}", "sup": "^{}", "sub": "_{}", "rad": "√({})", "d": "({})"}
_PAGE_BREAK = W + "lastRenderedPageBreak"
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_CHARACTERS[_PAGE_BREAK] = "\f"
_BOXES = {
    "Wingdings": dict.fromkeys((0xFD, 0xFE, 0x78), "☒") | dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐"),
    "Wingdings 2": dict.fromkeys((0x51, 0x52, 0x53, 0x54), "☒") | dict.fromkeys((0x2A, 0xA3), "☐"),
}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SIDE_PARTS = (
    RELATIONSHIP_TYPE.FOOTNOTES,
    RELATIONSHIP_TYPE.ENDNOTES,
    RELATIONSHIP_TYPE.HEADER,
    RELATIONSHIP_TYPE.FOOTER,
)


def read(data: bytes, progress: Progress) -> Contents:
    document = Document(as_transitional(data))
    links = [(link.reltype, link.target_part) for link in document.part.rels.values() if not link.is_external]

    def parts(*kinds: str) -> list[Element]:
        return [parse_xml(part.blob) for kind, part in links if kind in kinds]

    body, styles = document.element.body, Styles(document.styles.element)
    numbering = Numbering(parts(RELATIONSHIP_TYPE.NUMBERING), styles)
    reader = _Reader(styles, numbering, paged=body.find(f".//{_PAGE_BREAK}") is not None)
    blocks = list(reader.blocks(reader.visible(body)))
    blocks += side_notes(
        reader.text(each) for side in parts(*_SIDE_PARTS) for each in reader.visible(side).iter(W + "p")
    )
    for drawing in parts(RELATIONSHIP_TYPE.DIAGRAM_DATA, RELATIONSHIP_TYPE.CHART):
        blocks += drawn_texts(drawing)
    return assemble([*blocks, *reader.omitted], reader.pages.current)


def _character(part: Element) -> str:
    if part.tag == W + "t":
        return part.text or ""
    if part.tag == W + "sym":
        return _BOXES.get(part.get(W + "font"), {}).get(int(part.get(W + "char", "0"), 16) & 0xFF, "")
    if part.tag == W + "fldChar":
        return _form_field(part)
    return _CHARACTERS.get(part.tag, "")


def _formula(element: Element) -> str:
    """On one line, with signs for what its layout says."""
    text = (element.text or "") if element.tag == _MATH + "t" else "".join(map(_formula, element))
    part = element.tag.removeprefix(_MATH)
    if part in ("num", "den", "sup", "sub") and not text.isalnum() and text:
        text = f"({text})"
    return _FORMULA_PARTS.get(part, "{}").format(text) if text else ""


def _form_field(field: Element) -> str:
    """The state of an old-style tick box or drop-down list, which has no text of its own."""
    if (box := field.find(f"{W}ffData/{W}checkBox")) is not None:
        state = value_of(box, "checked")
        return "☒ " if is_on(value_of(box, "default") if state is None else state) else "☐ "
    entries = field.findall(f"{W}ffData/{W}ddList/{W}listEntry")
    chosen = int(value_of(field, "ffData", "ddList", "result") or 0)
    return entries[chosen].get(W + "val", "") if chosen < len(entries) else ""


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering, paged: bool) -> None:
        self.pages = PageCounter(paged)
        self.omitted: list[Omitted] = []
        self._styles = styles
        self._numbering = numbering

    def visible(self, root: Element) -> Element:
        """Without tracked deletions, the prompts of unfilled controls, and the second copy of each text box."""
        for tag, omitted in (("delText", DELETIONS), ("commentReference", COMMENTS)):
            self.omitted += [omitted] * (root.find(f".//{W}{tag}") is not None)
        for mark in root.findall(f".//{W}pPr/{W}rPr/{W}del"):
            mark.tag = W + "vanish"  # a deleted paragraph takes no number, like a hidden one
        etree.strip_elements(root, W + "del", W + "moveFrom", W + "tabs", _FALLBACK)
        for prompt in root.findall(f".//{W}sdtPr/{W}showingPlcHdr"):
            etree.strip_elements(prompt.getparent().getparent(), W + "t")
        return root

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in nearest(parent, W + "p", W + "tbl"):
            if element.tag == W + "tbl":
                yield from self._table(element)
                continue
            yield from self._paragraph(element)
            for box in nearest(element, W + "txbxContent"):
                yield from self.blocks(box)

    def text(self, paragraph: Element) -> str:
        return shown(self._runs(paragraph), self.omitted)

    def _runs(self, paragraph: Element) -> Iterator[Run]:
        style = value_of(paragraph, "pPr", "pStyle")
        for run in nearest(paragraph, W + "r", _MATH + "oMath"):
            text = "".join(map(_character, run)) if run.tag == W + "r" else _formula(run)
            yield text, self._styles.look(run, style)

    def _is_bold(self, paragraph: Element) -> bool:
        style = value_of(paragraph, "pPr", "pStyle")
        runs = (run for run in nearest(paragraph, W + "r") if run.findtext(W + "t", "").strip())
        return all(is_on(self._styles.of_run(run, style).get("b")) for run in runs)

    def _paragraph(self, element: Element) -> Iterator[Block]:
        whole, marker = self.pages.passage(self.text(element)), self._numbering.marker(element)
        name, text = self._styles.name(element), whole.text.strip()
        outline = self._styles.of_paragraph(element, "outlineLvl")
        if not text:
            return
        if name.startswith("toc "):
            yield CONTENTS
        elif (heading := re.fullmatch(r"heading (\d)|title", name)) or (outline and int(outline) < 9):
            level = int(heading[1] or 0) if heading else int(outline or 0) + 1
            yield from as_item(marker, [Heading(text, level, whole.place)])
        elif marker:
            yield from as_item(marker, [whole])
        else:
            yield bold_line(whole) if self._is_bold(element) else whole

    def _table(self, table: Element) -> Iterator[Block]:
        cells = [list(nearest(row, W + "tc")) for row in nearest(table, W + "tr")]
        first = ["".join(part.text or "" for part in cell.iter(W + "t")) for row in cells[:1] for cell in row]
        has_inner = table.find(f".//{W}tbl") is not None
        if not holds_data(cells, first, has_inner):
            yield from self.blocks(table)
            return
        rows: list[Row] = []
        inner: list[tuple[Row, list[Block]]] = []
        for element, row in zip(nearest(table, W + "tr"), cells, strict=True):
            texts = [""] * min(int(value_of(element, "trPr", "gridBefore") or 0), MAX_SPAN)
            for cell in row:
                text = self._cell(cell)
                if value_of(cell, "tcPr", "vMerge") in ("", "continue") and rows and not text.strip():
                    text = rows[-1][len(texts)]
                texts += [text] * min(int(value_of(cell, "tcPr", "gridSpan") or 1), MAX_SPAN)
            tables = list(nearest(element, W + "tbl")) if has_inner else []
            self.pages.turn(0 if tables else max((len(list(cell.iter(_PAGE_BREAK))) for cell in row), default=0))
            rows.append(Row(texts, Place(self.pages.current)))
            inner += ((rows[-1], list(self._table(each))) for each in tables)
        yield from table_passages(rows, inner=inner)

    def _cell(self, cell: Element) -> str:
        """Without the tables inside it."""
        own = [each for each in nearest(cell, W + "p", W + "tbl") if each.tag == W + "p"]
        paragraphs = [paragraph for each in own for paragraph in each.iter(W + "p")]
        text = " ".join(f"{self._numbering.marker(each).strip('•')} {self.text(each)}" for each in paragraphs)
        return Strong(text) if all(map(self._is_bold, paragraphs)) else text
