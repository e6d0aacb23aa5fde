"""RTF. The libraries for it give bare text, in which a struck-out date or a note mark reads like the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from knowqa_engine.documents.blocks import Block, Heading, as_item, assemble, bold_line
from knowqa_engine.documents.cells import Row, Strong
from knowqa_engine.documents.office import side_notes
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import Contents, Passage, Progress
from knowqa_engine.documents.rtf_tokens import Style, events
from knowqa_engine.documents.runs import Run, shown
from knowqa_engine.documents.tables import holds_data, table_passages


def read(data: bytes, progress: Progress) -> Contents:
    omitted: list[Omitted] = []
    body = _Story(omitted)
    stories = {"body": body, "side": _Story(omitted), "marker": body}
    for word, value, style in events(data, omitted):
        stories[style.story].take(word, value, style)
    body.end()
    stories["side"].end()
    notes = side_notes(block.text for block in stories["side"].blocks if not isinstance(block, Omitted))
    return assemble([*body.blocks, *notes, *omitted])


@dataclass
class _Table:
    rows: list[tuple[list[str], list[tuple[int, str]]]] = field(default_factory=list)  # texts, and edges with merges
    cells: list[str] = field(default_factory=list)
    paragraphs: list[tuple[str, bool]] = field(default_factory=list)  # of the open cell, and whether each is bold
    inner: list[tuple[int, list[Block]]] = field(default_factory=list)  # each with the index of its row
    boxed: list[Block] = field(default_factory=list)  # what it gives if it only arranges text

    def blocks(self) -> Iterator[Block]:
        cells = [texts for texts, _ in self.rows]
        if not cells or not holds_data(cells, cells[0], bool(self.inner)):
            yield from self.boxed
            return
        edges = sorted({round(edge, -2) for _, row in self.rows for edge, _ in row})
        grid: list[Row] = []
        for texts, row in self.rows:
            spread: list[str] = []
            for index, text in enumerate(texts):
                edge, merge = row[index] if index < len(row) else (None, "")
                if merge and not text.strip():
                    text = "".join(spread[-1:]) if merge == "clmrg" else grid[-1][len(spread)] if grid else ""
                spread += [text] * max(1, 0 if edge is None else edges.index(round(edge, -2)) + 1 - len(spread))
            grid.append(Row(spread))
        yield from table_passages(grid, inner=((grid[min(at, len(grid) - 1)], found) for at, found in self.inner))


class _Story:
    """The paragraphs and tables of the body, or of all headers, footers and notes."""

    def __init__(self, omitted: list[Omitted]) -> None:
        self.blocks: list[Block] = []
        self._omitted = omitted
        self._runs: list[Run] = []
        self._is_bold = True
        self._marker = self._merge = ""
        self._edges: dict[int, list[tuple[int, str]]] = {}
        self._tables: list[_Table] = []

    def take(self, word: str, value: str, style: Style) -> None:
        if word == "text" and style.story == "marker":
            self._marker += value
        elif word == "text":
            self._runs.append((value, style.look))
            self._is_bold &= style.bold or value.isspace()
        elif word == "trowd":
            self._edges[style.is_nested] = []
        elif word in ("clmrg", "clvmrg"):
            self._merge = word
        elif word == "cellx":
            self._edges.setdefault(style.is_nested, []).append((int(value or 0), self._merge))
            self._merge = ""
        elif word in ("row", "nestrow"):
            self._end_row(word == "nestrow")
        else:
            depth = {"cell": 1, "nestcell": max(2, style.depth)}.get(word, style.depth)
            self._end_paragraph(style, depth)
            if word != "par":
                table = self._tables[-1]
                text = " ".join(text for text, _ in table.paragraphs)
                table.cells.append(Strong(text) if all(bold for _, bold in table.paragraphs) else text)
                table.paragraphs = []

    def end(self) -> None:
        self._end_paragraph(Style(), 0)

    def _end_row(self, is_nested: bool) -> None:
        if self._tables and (table := self._tables[-1]).cells:
            table.rows.append((table.cells, self._edges.get(is_nested, [])))
            table.cells = []

    def _end_paragraph(self, style: Style, depth: int) -> None:
        while len(self._tables) > depth:
            self._end_table()
        self._tables += (_Table() for _ in range(depth - len(self._tables)))
        text, marker = shown(self._runs, self._omitted), self._marker.strip()
        marker = marker if re.search(r"\w[.)]|\d", marker) or not marker else "•"
        if style.outline is not None:
            found = list(as_item(marker, [Heading(text, style.outline + 1)] if text.strip() else []))
        elif marker:
            found = list(as_item(marker, [Passage(text)]))
        else:
            found = [bold_line(Passage(text)) if self._is_bold else Passage(text)]
        (self._tables[-1].boxed if self._tables else self.blocks).extend(found)
        if self._tables:
            self._tables[-1].paragraphs.append((f"{marker.strip('•')} {text}", self._is_bold))
        self._runs, self._is_bold, self._marker = [], True, ""

    def _end_table(self) -> None:
        table = self._tables[-1]
        table.cells += (text for text, _ in table.paragraphs)
        self._end_row(len(self._tables) > 1)
        found = list(self._tables.pop().blocks())
        if self._tables:
            self._tables[-1].inner.append((len(self._tables[-1].rows), found))
        (self._tables[-1].boxed if self._tables else self.blocks).extend(found)
