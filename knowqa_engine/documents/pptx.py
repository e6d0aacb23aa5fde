"""PowerPoint slides with their tables, charts and speaker's notes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.shapes.group import GroupShape

from knowqa_engine.documents.archive import as_transitional, parse_xml
from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.cells import Row, unmerged
from knowqa_engine.documents.drawings import A, drawn_texts, text_of
from knowqa_engine.documents.limits import MAX_PAGES, require_within
from knowqa_engine.documents.numbering import Counts, numeral, ranges
from knowqa_engine.documents.office import side_notes
from knowqa_engine.documents.omissions import COMMENTS, HIDDEN, Omitted
from knowqa_engine.documents.passage import Contents, Passage, Progress
from knowqa_engine.documents.tables import table_passages

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_DRAWN = (RELATIONSHIP_TYPE.CHART, RELATIONSHIP_TYPE.DIAGRAM_DATA)
_FIRST = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_MARKERS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read(data: bytes, progress: Progress) -> Contents:
    slides = Presentation(as_transitional(data)).slides
    total = len(slides)
    require_within(total, MAX_PAGES, "slides")
    reader, blocks, empty, hidden = _Reader(), list[Block](), [], []
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(number)
        else:
            found = list(reader.slide(slide))
            shown = [block for block in found if not isinstance(block, Omitted)]
            empty += [number] * (not any(block.text.strip() for block in shown))
            blocks += (replace(block, place=replace(block.place, slide=number)) for block in shown)
            blocks += (block for block in found if isinstance(block, Omitted))
        progress(number, total)
    warnings = [f"No text was found on slide{'s' * (len(empty) > 1)} {ranges(empty)}."] * bool(empty)
    warnings += [f"Hidden slides were left out: {ranges(hidden)}."] * bool(hidden)
    return assemble([*blocks, *side_notes(reader.footers), *reader.omitted], total, warnings)


class _Reader:
    def __init__(self) -> None:
        self.omitted: list[Omitted] = []
        self.footers: list[str] = []

    def slide(self, slide: Any) -> Iterator[Block]:
        title = slide.shapes.title
        yield Heading(self._text(title.element) if title is not None else "", 1)
        yield from self._shapes(shape for shape in slide.shapes if shape != title)
        for link in slide.part.rels.values():
            if link.reltype in _DRAWN and not link.is_external:
                yield from drawn_texts(parse_xml(link.target_part.blob))
            elif link.reltype.endswith("/comments"):
                yield COMMENTS
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            yield from self._paragraphs(notes.element, bulleted=False)

    def _text(self, element: Any) -> str:
        return " ".join(text_of(paragraph, self.omitted) for paragraph in element.iter(A + "p"))

    def _shapes(self, shapes: Iterable[Any]) -> Iterator[Block]:
        # The file lists shapes from back to front; people read from the top.
        for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
            role = shape.placeholder_format.type if shape.is_placeholder else None
            if shape.element[0][0].get("hidden") in ("1", "true"):
                yield from [HIDDEN] * any(text.strip() for text in shape.element.itertext())
            elif isinstance(shape, GroupShape):
                yield from self._shapes(shape.shapes)
            elif getattr(shape, "has_table", False):
                rows = ([cell for cell in row.cells if not cell.is_spanned] for row in shape.table.rows)
                cells = ([(self._text(cell._tc), cell.span_width, cell.span_height) for cell in row] for row in rows)
                yield from table_passages(map(Row, unmerged(cells)))
            elif role not in _FURNITURE:
                yield from self._paragraphs(shape.element, bulleted=role in _BULLETED)
            elif role != PP_PLACEHOLDER.SLIDE_NUMBER:
                self.footers.append(self._text(shape.element))

    def _paragraphs(self, shape: Any, bulleted: bool) -> Iterator[Passage]:
        filled = [(each, text) for each in shape.iter(A + "p") if (text := text_of(each, self.omitted).strip())]
        counts = Counts()
        for paragraph, text in filled:
            properties = next(paragraph.iterchildren(A + "pPr"), None)
            bullet = {} if properties is None else {child.tag.removeprefix(A): child for child in properties}
            depth = 0 if properties is None else int(properties.get("lvl", 0))
            if (auto := bullet.get("buAutoNum")) is not None:
                kind = auto.get("type", "")
                number = numeral(counts.advance(depth, int(auto.get("startAt", 1))), _FIRST.get(kind[:7], "1"))
                marker = next((marker for end, marker in _MARKERS.items() if kind.endswith(end)), "{}.")
                yield Passage(f"{marker.format(number)} {text}", kind="list")
                continue
            counts = Counts({level: count for level, count in counts.items() if level < depth})
            is_item = len(filled) > 1 and ("buChar" in bullet or (bulleted and "buNone" not in bullet))
            yield Passage(text, kind="list" if is_item else "prose")
