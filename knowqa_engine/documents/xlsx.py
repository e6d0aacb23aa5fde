"""Excel workbooks: each visible sheet is a table of its values as Excel shows them."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.limits import MAX_ROWS, require_within
from knowqa_engine.documents.passage import Contents, Place, Progress
from knowqa_engine.documents.tables import MAX_SPAN, Row, table_passages

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNSAVED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_DEFAULT_NAME = re.compile(r"(?:Sheet|Лист) ?\d*")
_DIGITS = re.compile(r"(?P<whole>[#0,]*[#0])(?:\.(?P<fraction>[#0]+))?")
_ROWS_A_REPORT = 10_000


def read(data: bytes, progress: Progress) -> Contents:
    book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    warnings = [f"The hidden sheet {sheet.title} was left out." for sheet in book.worksheets if sheet not in sheets]
    blocks: list[Block] = []
    total = 0
    for index, sheet in enumerate(sheets):
        sheet.reset_dimensions()  # some programs declare a wrong size
        grid = []
        for cells in sheet.iter_rows():
            grid.append([_shown(cell) for cell in cells])
            require_within(total := total + any(grid[-1]), MAX_ROWS, "rows")
            if len(grid) % _ROWS_A_REPORT == 0:
                progress(index, len(sheets))
        with sheet._get_source() as source:  # openpyxl's streaming mode leaves out merged cells
            xml = source.read()
        _fill_merged(grid, xml)
        if _UNSAVED_FORMULA.search(xml):
            warnings.append(f"Formulas on the sheet {sheet.title} have no saved results. Save the file in Excel.")
        if any(map(any, grid)):
            blocks.append(Heading("" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title, 1))
            blocks += table_passages(_rows(grid, sheet.title))
        progress(index + 1, len(sheets))
    return assemble(blocks, warnings=warnings)


def _rows(grid: list[list[str]], sheet: str) -> Iterator[Row]:
    for number, cells in enumerate(grid, 1):
        if any(cells) or any(grid[number - 2]):
            yield Row(cells, Place(sheet=sheet, row=number))


def _fill_merged(grid: list[list[str]], xml: bytes) -> None:
    for reference in _MERGED.findall(xml):
        left, top, right, bottom = range_boundaries(reference.decode())
        rows = grid[top - 1 : min(bottom, top + MAX_SPAN)]
        right = min(right, left + MAX_SPAN)
        for row in rows:
            row += [""] * (right - len(row))
            row[left - 1 : right] = [rows[0][left - 1]] * (right - left + 1)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, bool | str) or not isinstance(value, int | float):
        return str(value)
    return _formatted(value, cell.number_format)


def _formatted(number: float, pattern: str) -> str:
    """With the pattern's decimals, leading zeros, currency and percent: 0.15 is not what "15%" says."""
    pattern = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", pattern.partition(";")[0])
    pattern = re.sub(r'\[.*?\]|[_*].|["\\]', "", pattern)
    found = list(_DIGITS.finditer(pattern))
    if len(found) != 1 or "?" in pattern or ", " in pattern or pattern.endswith(","):  # fractions, phones, thousands
        return f"{number:.15g}"
    digits = found[0]
    scaled = abs(number) * (100 if "%" in pattern else 1)
    decimals = len(digits["fraction"] or "")
    rounded = Decimal(f"{scaled:.15g}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400))
    width = digits["whole"].count("0") + decimals + bool(decimals)
    shown = f"{rounded:0{width}{',' * (',' in digits['whole'])}f}"
    return "-" * (number < 0) + (pattern[: digits.start()] + shown + pattern[digits.end() :]).strip()
