"""Excel workbooks: each visible sheet is a table of its values as Excel shows them."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel
from openpyxl.worksheet._reader import WorkSheetParser

from knowqa_engine.documents.archive import as_transitional, parse_xml
from knowqa_engine.documents.blocks import Block
from knowqa_engine.documents.cells import Strong
from knowqa_engine.documents.drawings import drawn_texts
from knowqa_engine.documents.number_formats import formatted
from knowqa_engine.documents.omissions import COMMENTS, Omitted
from knowqa_engine.documents.passage import Contents, Progress
from knowqa_engine.documents.runs import Look, shown
from knowqa_engine.documents.sheets import Book, Sheet

_UNSAVED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_LINE_BREAK = "_x000D_"


def read(data: bytes, progress: Progress) -> Contents:
    workbook = load_workbook(as_transitional(data), read_only=True, data_only=True, keep_links=False, rich_text=True)
    book = Book(len(workbook.worksheets), progress)
    for source in workbook.worksheets:
        if source.sheet_state == "visible":
            book.add(_sheet(source, book), _drawn(workbook._archive, source._worksheet_path))
        else:
            book.skip_hidden(source.title)
    for source in workbook.worksheets:
        if source.sheet_state == "visible" and _UNSAVED_FORMULA.search(workbook._archive.read(source._worksheet_path)):
            book.warnings.append(f"Formulas on the sheet {source.title} have no saved results. Save the file in Excel.")
    return book.contents()


def _sheet(source: Any, book: Book) -> Sheet:
    """By openpyxl's parser, because its streaming sheets leave out what is merged, hidden or partly struck out."""
    sheet, cells = Sheet(source.title), _Cells(source, book.omitted)
    with source._get_source() as xml:
        parser = WorkSheetParser(xml, source._shared_strings, data_only=True, rich_text=True)
        for number, found in parser.parse():
            texts = {cell["column"]: cells.text(cell) for cell in found if cell["value"] is not None}
            book.put(sheet, number - 1, [texts.get(at, "") for at in range(1, max(texts, default=0) + 1)])
            if _is_hidden(parser.row_dimensions.pop(str(number), {}), "ht"):
                sheet.hidden_rows.add(number - 1)
    for columns in parser.column_dimensions.values():
        if _is_hidden(columns, "width"):
            sheet.hidden_columns.update(range(int(columns["min"]) - 1, min(int(columns["max"]), 2**14)))
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merged.append((merged.min_row - 1, merged.max_row, merged.min_col - 1, merged.max_col))
    return sheet


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _drawn(archive: Any, path: str) -> Iterator[Block]:
    """A sheet's text boxes."""
    for link in get_dependents(archive, get_rels_path(path)) if get_rels_path(path) in archive.namelist() else ():
        if (kind := posixpath.basename(link.Type)) == "comments":
            yield COMMENTS
        elif kind == "drawing" and link.target in archive.namelist():
            yield from drawn_texts(parse_xml(archive.read(link.target)))


def _look(font: Any) -> Look:
    return Look.of(raised=font.vertAlign == "superscript", struck=font.strike)


class _Cells:
    def __init__(self, source: Any, omitted: list[Omitted]) -> None:
        self._source = source
        self._omitted = omitted
        self._styles: dict[int, tuple[str, Look, bool]] = {}

    def text(self, cell: dict[str, Any]) -> str:
        if (style := cell["style_id"]) not in self._styles:
            styled = ReadOnlyCell(self._source, 1, 1, None, style_id=style)
            self._styles[style] = styled.number_format, _look(styled.font), styled.font.b
        pattern, look, is_bold = self._styles[style]
        value, epoch = cell["value"], self._source.parent.epoch
        if isinstance(value, CellRichText | tuple):
            runs = [(str(run), look if isinstance(run, str) else _look(run.font)) for run in value]
        elif cell["data_type"] in ("n", "d"):
            number = value if cell["data_type"] == "n" else to_excel(value, epoch)
            runs = [(formatted(number, pattern, epoch == CALENDAR_MAC_1904, self._omitted), look)]
        else:
            runs = [(str(value), Look.HIDDEN if pattern == ";;;" else look)]
        text = shown(runs, self._omitted).replace(_LINE_BREAK, " ")
        return Strong(text) if is_bold else text
