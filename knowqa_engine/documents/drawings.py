"""Text in the drawing markup that slides, charts, diagrams and a spreadsheet's text boxes share."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from knowqa_engine.documents.blocks import Block
from knowqa_engine.documents.cells import Row
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import Passage
from knowqa_engine.documents.runs import Look, Run, shown
from knowqa_engine.documents.tables import table_passages

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"


def text_of(paragraph: Element, omitted: list[Omitted]) -> str:
    return shown(map(_run, paragraph.iterchildren(A + "r", A + "fld", A + "br")), omitted)


def _run(run: Element) -> Run:
    found = next(run.iterchildren(A + "rPr"), run)
    is_raised = found.get("baseline", "0")[:1] not in "0-"
    look = Look.of(raised=is_raised, struck=found.get("strike", "noStrike") != "noStrike")
    return "\n" if run.tag == A + "br" else run.findtext(A + "t", ""), look


def drawn_texts(root: Element) -> Iterator[Block]:
    """A chart is a table under its title. It is read from the XML, because python-pptx knows only some kinds."""
    omitted: list[Omitted] = []
    texts = [text for paragraph in root.iter(A + "p") if (text := text_of(paragraph, omitted))]
    if series := root.findall(f".//{_C}ser[{_C}cat]"):
        has_title = root.find(f"{_C}chart/{_C}title//{A}t") is not None and texts
        names = ["".join(name.text or "" for name in one.iterfind(f"{_C}tx//{_C}v")) for one in series]
        labels, *values = (
            _points(part) for part in (series[0].find(_C + "cat"), *(s.find(_C + "val") for s in series))
        )
        rows = [[label, *(one.get(index, "") for one in values)] for index, label in labels.items()]
        yield from table_passages(map(Row, [["", *names], *rows]), texts.pop(0) if has_title else "")
    yield from map(Passage, dict.fromkeys(texts))
    yield from omitted


def _points(data: Element | None) -> dict[str, str]:
    first = None if data is None else data.find(f".//*[{_C}pt]")
    return {} if first is None else {point.get("idx"): point.findtext(_C + "v", "") for point in first.iter(_C + "pt")}
