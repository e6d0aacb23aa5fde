"""OpenDocument spreadsheets, whose cells hold the text that they show."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from knowqa_engine.documents.cells import MAX_SPAN
from knowqa_engine.documents.number_formats import with_minus
from knowqa_engine.documents.odf import OFFICE, PARAGRAPHS, TABLE, Package, spans
from knowqa_engine.documents.office import nearest
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress
from knowqa_engine.documents.sheets import Book, Sheet

_WHOLE_DATE = re.compile(r"\d+\W+\w+\W+\d+(?: ?г\.)?(?P<clock> \d+:[\d: APM]+)?")
_MAX_COLUMNS = 2**14


def read(data: bytes, progress: Progress) -> Contents:
    package = Package(data)
    tables = list(nearest(package.body, TABLE + "table"))
    book = Book(len(tables), progress)
    for table in tables:
        name = table.get(TABLE + "name", "")
        if package.properties(table.get(TABLE + "style-name")).get("display") == "false":
            book.skip_hidden(name)
            continue
        boxes = (each for shapes in table.iterchildren(TABLE + "shapes") for each in shapes.iter(*PARAGRAPHS))
        book.add(_sheet(name, table, package, book), [Passage(package.text(box), Place(sheet=name)) for box in boxes])
    book.omitted += package.omitted
    return book.contents()


def _sheet(name: str, table: Element, package: Package, book: Book) -> Sheet:
    sheet, styles = Sheet(name), dict[int, str | None]()
    for column, indexes in _repeated(table, "column"):
        styles |= dict.fromkeys(indexes[:_MAX_COLUMNS], column.get(TABLE + "default-cell-style-name"))
        sheet.hidden_columns.update(indexes[:_MAX_COLUMNS] if _is_hidden(column) else ())
    for row, indexes in _repeated(table, "row"):
        cells, at = list[str](), 0
        for cell in row:
            across, down, repeated = spans(cell)
            if at < _MAX_COLUMNS and (text := _text(cell, cell.get(TABLE + "style-name", styles.get(at)), package)):
                cells += [""] * (at - len(cells)) + [text] * min(repeated, MAX_SPAN)
                sheet.merged += [(indexes[0], indexes[0] + down, at, at + across)] * (across * down > 1)
            at += repeated
        for index in indexes if cells else indexes[-1:]:
            book.put(sheet, index, list(cells))
            if _is_hidden(row):
                sheet.hidden_rows.add(index)
    return sheet


def _repeated(table: Element, kind: str) -> Iterator[tuple[Element, range]]:
    """Each row or column with the indexes that it stands for."""
    start = 0
    for element in nearest(table, TABLE + "table-row", TABLE + "table-column"):
        if element.tag == f"{TABLE}table-{kind}":
            count = max(1, int(element.get(f"{TABLE}number-{kind}s-repeated", 1)))
            yield element, range(start, start + count)
            start += count


def _is_hidden(element: Element) -> bool:
    return element.get(TABLE + "visibility", "visible") != "visible"


def _text(cell: Element, style: str | None, package: Package) -> str:
    paragraphs, date = list(cell.iter(*PARAGRAPHS)), cell.get(OFFICE + "date-value")
    if not paragraphs:
        return date or cell.get(OFFICE + "value", "")
    text = " ".join(package.text(paragraph, style) for paragraph in paragraphs).strip()
    if date and (whole := _WHOLE_DATE.fullmatch(text)):
        text = date[: 16 if whole["clock"] else 10].replace("T", " ").removesuffix(" 00:00")
    elif cell.get(OFFICE + "value", "").startswith("-"):
        text = with_minus(text)
    return package.cell(text, paragraphs, style)
