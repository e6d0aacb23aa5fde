"""Excel 97–2003 workbooks."""

from itertools import pairwise
from typing import Any

import xlrd

from knowqa_engine.documents.cells import Strong
from knowqa_engine.documents.limits import password_protected
from knowqa_engine.documents.number_formats import formatted
from knowqa_engine.documents.omissions import COMMENTS, Omitted
from knowqa_engine.documents.passage import Contents, Progress
from knowqa_engine.documents.runs import Look, shown
from knowqa_engine.documents.sheets import Book, Sheet

_BOLD = 700


def read(data: bytes, progress: Progress) -> Contents:
    try:
        workbook = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise password_protected() from error
        raise
    book = Book(workbook.nsheets, progress)
    for source in workbook.sheets():
        if source.visibility:
            book.skip_hidden(source.name)
            continue
        sheet = Sheet(source.name, merged=source.merged_cells)
        sheet.hidden_rows = {index for index, row in source.rowinfo_map.items() if row.hidden}
        sheet.hidden_columns = {index for index, column in source.colinfo_map.items() if column.hidden}
        for row in range(source.nrows):
            book.put(sheet, row, [_text(source, row, column, book.omitted) for column in range(source.row_len(row))])
        book.add(sheet, [COMMENTS] * bool(source.cell_note_map))
    return book.contents()


def _text(source: Any, row: int, column: int, omitted: list[Omitted]) -> str:
    cell, workbook = source.cell(row, column), source.book
    if cell.value == "":
        return ""
    style = workbook.xf_list[cell.xf_index]
    pattern = getattr(workbook.format_map.get(style.format_key), "format_str", None) or ""
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        is_local_date = cell.ctype == xlrd.XL_CELL_DATE and not pattern
        text = formatted(cell.value, "yyyy-mm-dd" if is_local_date else pattern, bool(workbook.datemode), omitted)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    else:
        text = str(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
    starts = [(0, style.font_index), *source.rich_text_runlist_map.get((row, column), ()), (len(text), 0)]
    fonts = [(text[start:end], workbook.font_list[font]) for (start, font), (end, _) in pairwise(starts)]
    looks = (Look.of(raised=font.escapement == 1, struck=font.struck_out, hidden=pattern == ";;;") for _, font in fonts)
    text = shown(zip((part for part, _ in fonts), looks, strict=True), omitted)
    return Strong(text) if fonts[0][1].weight >= _BOLD else text
