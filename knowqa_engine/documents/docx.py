"""Word documents. Page numbers are those that Word recorded when it last laid the file out."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO

from docx import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from lxml import etree
from lxml.etree import _Element as Element

from knowqa_engine.documents.archive import parse_xml
from knowqa_engine.documents.blocks import MINOR_LEVEL, Block, Heading, as_item, assemble
from knowqa_engine.documents.lines import ITEM
from knowqa_engine.documents.office import PageCounter, nearest
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress
from knowqa_engine.documents.tables import MAX_SPAN, Row, is_layout, table_passages

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PAGE_BREAK = W + "lastRenderedPageBreak"
_CHARACTERS = {W + "tab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-", _PAGE_BREAK: "\f"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SIDE_PARTS = (
    RELATIONSHIP_TYPE.FOOTNOTES,
    RELATIONSHIP_TYPE.ENDNOTES,
    RELATIONSHIP_TYPE.HEADER,
    RELATIONSHIP_TYPE.FOOTER,
)


def read(data: bytes, progress: Progress) -> Contents:
    document = Document(BytesIO(data))
    parts = [(link.reltype, link.target_part) for link in document.part.rels.values() if not link.is_external]
    numbering = [parse_xml(part.blob) for kind, part in parts if kind == RELATIONSHIP_TYPE.NUMBERING]
    body = document.element.body
    reader = _Reader(document.styles.element, numbering, paged=body.find(f".//{_PAGE_BREAK}") is not None)
    blocks = [*reader.blocks(_visible(body)), Heading("", 0)]
    sides = [_visible(parse_xml(part.blob)) for kind, part in parts if kind in _SIDE_PARTS]
    notes = dict.fromkeys(_text(paragraph) for side in sides for paragraph in side.iter(W + "p"))
    return assemble([*blocks, *(Passage(note) for note in notes if any(map(str.isalpha, note)))], reader.pages.current)


def _visible(root: Element) -> Element:
    """Without tracked deletions, the prompts of unfilled controls, and the second copy of each text box."""
    etree.strip_elements(root, W + "del", W + "moveFrom", W + "tabs", _FALLBACK)
    for prompt in root.findall(f".//{W}sdtPr/{W}showingPlcHdr"):
        etree.strip_elements(prompt.getparent().getparent(), W + "t")
    return root


def _text(paragraph: Element) -> str:
    parts = (part for run in nearest(paragraph, W + "r") for part in run)
    return "".join(part.text or "" if part.tag == W + "t" else _CHARACTERS.get(part.tag, "") for part in parts)


def _value(element: Element, *path: str) -> str | None:
    found = element.find("/".join(W + step for step in path))
    return None if found is None else found.get(W + "val", "")


def _is_bold(paragraph: Element) -> bool:
    runs = (run for run in nearest(paragraph, W + "r") if run.findtext(W + "t", "").strip())
    return all(_value(run, "rPr", "b") in ("", "1", "true") for run in runs)


class _Reader:
    def __init__(self, styles: Element, numbering: list[Element], paged: bool) -> None:
        self.pages = PageCounter(paged)
        self._styles = {style.get(W + "styleId"): style for style in styles.iter(W + "style")}
        self._counts: dict[str, Counter[int]] = {}
        self._levels: dict[tuple[str, int], Element] = {}
        for root in numbering:
            abstract = {found.get(W + "abstractNumId"): found for found in root.iter(W + "abstractNum")}
            for instance in root.iter(W + "num"):
                for level in abstract.get(_value(instance, "abstractNumId"), instance).iter(W + "lvl"):
                    self._levels[instance.get(W + "numId"), int(level.get(W + "ilvl"))] = level

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in nearest(parent, W + "p", W + "tbl"):
            if element.tag == W + "tbl":
                yield from self._table(element)
                continue
            yield from self._paragraph(element)
            for box in nearest(element, W + "txbxContent"):
                yield from self.blocks(box)

    def _paragraph(self, element: Element) -> Iterator[Block]:
        whole = self.pages.passage(_text(element))
        styles = self._inherited(element)
        name = (_value(styles[1], "name") or "").lower() if len(styles) > 1 else ""
        if not whole.text or name.startswith("toc "):
            return
        text, outline = whole.text.strip(), self._property(styles, "outlineLvl")
        if heading := re.fullmatch(r"heading (\d)|title", name):
            yield Heading(text, int(heading[1] or 0), whole.place)
        elif outline and int(outline) < 9:
            yield Heading(text, int(outline) + 1, whole.place)
        elif marker := self._marker(styles):
            yield from as_item(marker, [whole])
        elif len(text) < 100 and not text.endswith((".", "!", ":")) and not ITEM.match(text) and _is_bold(element):
            yield Heading(text, MINOR_LEVEL, whole.place)
        else:
            yield whole

    def _inherited(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style and that style's ancestors."""
        chain, name = [paragraph], _value(paragraph, "pPr", "pStyle")
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = _value(style, "basedOn")
        return chain

    @staticmethod
    def _property(styles: list[Element], *path: str) -> str | None:
        return next((value for style in styles if (value := _value(style, "pPr", *path)) is not None), None)

    def _marker(self, styles: list[Element]) -> str | None:
        name = self._property(styles, "numPr", "numId")
        if not name or name == "0":
            return None
        depth = int(self._property(styles, "numPr", "ilvl") or 0)
        level = self._levels.get((name, depth))
        counts = self._counts.setdefault(name, Counter())
        counts[depth] += 1
        for deeper in range(depth + 1, 9):
            del counts[deeper]
        if level is None or _value(level, "numFmt") in ("bullet", "none"):
            return "•"
        counts = counts + Counter({depth: int(_value(level, "start") or 1) - 1})
        return re.sub(r"%(\d)", lambda at: str(counts[int(at[1]) - 1] or 1), _value(level, "lvlText") or "•")

    def _table(self, table: Element) -> Iterator[Block]:
        cells = [list(nearest(row, W + "tc")) for row in nearest(table, W + "tr")]
        if is_layout(cells) or table.find(f".//{W}tbl") is not None:
            yield from self.blocks(table)
            return
        rows: list[Row] = []
        for element, row in zip(nearest(table, W + "tr"), cells, strict=True):
            texts = [""] * min(int(_value(element, "trPr", "gridBefore") or 0), MAX_SPAN)
            for cell in row:
                text = " ".join(map(_text, cell.iter(W + "p")))
                if _value(cell, "tcPr", "vMerge") in ("", "continue") and rows and len(texts) < len(rows[-1].cells):
                    text = rows[-1].cells[len(texts)]
                texts += [text] * min(int(_value(cell, "tcPr", "gridSpan") or 1), MAX_SPAN)
            self.pages.turn(max((len(cell.findall(f".//{_PAGE_BREAK}")) for cell in row), default=0))
            rows.append(Row(texts, Place(self.pages.current)))
        yield from table_passages(rows)
