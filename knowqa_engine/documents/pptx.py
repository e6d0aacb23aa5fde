"""PowerPoint slides with their tables, charts and speaker's notes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.limits import MAX_PAGES, require_within
from knowqa_engine.documents.passage import Contents, Passage, Progress
from knowqa_engine.documents.tables import Row, table_passages, unmerged

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(data: bytes, progress: Progress) -> Contents:
    slides = Presentation(BytesIO(data)).slides
    total = len(slides)
    require_within(total, MAX_PAGES, "slides")
    blocks: list[Block] = []
    empty = []
    for number, slide in enumerate(slides, 1):
        title = slide.shapes.title
        found = [Heading(title.text if title is not None else "", 1), *_shapes(s for s in slide.shapes if s != title)]
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            found += (Passage(paragraph.text) for paragraph in notes.paragraphs)
        if not any(block.text.strip() for block in found):
            empty.append(str(number))
        blocks += (replace(block, place=replace(block.place, slide=number)) for block in found)
        progress(number, total)
    warning = f"No text was found on slide{'s' * (len(empty) > 1)} {', '.join(empty)}."
    return assemble(blocks, total, [warning] if empty else [])


def _shapes(shapes: Iterable[Any]) -> Iterator[Block]:
    # The file lists shapes from back to front; people read from the top.
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            rows = ([cell for cell in row.cells if not cell.is_spanned] for row in shape.table.rows)
            cells = ([(cell.text, cell.span_width, cell.span_height) for cell in row] for row in rows)
            yield from table_passages(map(Row, unmerged(cells)))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.part._element)
        elif shape.has_text_frame and role not in _FURNITURE:
            yield from _paragraphs(shape.text_frame.paragraphs, bulleted=role in _BULLETED)


def _chart(chart: Any) -> Iterator[Block]:
    """Read from the XML, because python-pptx has classes for only some kinds of chart."""
    series = chart.xpath(".//c:ser[c:cat]")
    if series:
        names = ["".join(one.xpath("c:tx//c:v/text()")) for one in series]
        values = [{point.get("idx"): point[0].text or "" for point in one.xpath("c:val//c:pt")} for one in series]
        labels = series[0].xpath("(c:cat//*[c:pt])[1]/c:pt")
        rows = [[label[0].text or "", *(one.get(label.get("idx"), "") for one in values)] for label in labels]
        yield from table_passages(map(Row, [["", *names], *rows]), "".join(chart.xpath("c:chart/c:title//a:t/text()")))


def _paragraphs(paragraphs: Iterable[Any], bulleted: bool) -> Iterator[Passage]:
    filled = [paragraph for paragraph in paragraphs if paragraph.text.strip()]
    number = 0
    for paragraph in filled:
        bullet = {child.tag.rpartition("}")[2] for child in paragraph._p.xpath("a:pPr/*")}
        if "buAutoNum" in bullet:
            number += 1
            yield Passage(f"{number}. {paragraph.text}", kind="list")
        elif len(filled) > 1 and ("buChar" in bullet or (bulleted and "buNone" not in bullet)):
            yield Passage(paragraph.text, kind="list")
        else:
            yield Passage(paragraph.text)
