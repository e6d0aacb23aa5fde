from datetime import datetime, time, timedelta

import pytest
import xlwt
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils.datetime import to_excel

from tests.documents.samples import read_here, texts_here
from tests.documents.writers import ods_of, saved, workbook

STAFF = [["Name", "Salary", "Room"], ["Anna", 710, 12], ["Boris", 640, 14], ["Clara", 580, 15]]


def xlsx_cell(value, pattern):
    book = workbook(Data=[["Item", "Value"], ["Tea", value]])
    book["Data"]["B2"].number_format = pattern
    return saved(book.save)


def xls_cell(value, pattern):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, column, text in ((0, 0, "Item"), (0, 1, "Value"), (1, 0, "Tea")):
        sheet.write(row, column, text)
    sheet.write(1, 1, value if isinstance(value, int | float) else to_excel(value), xlwt.easyxf(num_format_str=pattern))
    return saved(book.save)


@pytest.mark.parametrize("write", [xlsx_cell, xls_cell])
@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4601234567890, "General", "4601234567890"),
        (0.155, "0.0%", "15.5%"),
        (15, '0"%"', "15%"),
        (7.5, "0.0\\%", "7.5%"),
        (1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "$1,234.50"),
        (-1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-$1,234.50"),
        (-4, "0;[Red]0", "-4"),
        (-2.5, "0\\ [$₽-419]", "-3 ₽"),
        (250000, '#,##0,"k"', "250k"),
        (1.5, "# ?/?", "1 1/2"),
        (0, '0;-0;"free"', "free"),
        (3, '0 "days a year"', "3 days a year"),
        (42, "00000", "00042"),
        (5550100, "000-0000", "555-0100"),
        (datetime(2024, 2, 1), "dd/mm/yyyy", "2024-02-01"),
        (datetime(2024, 2, 1, 9, 30), "m/d/yy h:mm", "2024-02-01 09:30"),
        (datetime(2024, 2, 1), "dddd d mmm yyyy", "Thursday, 2024-02-01"),
        (datetime(2026, 3, 1), "mmmm yyyy", "March 2026"),
        (datetime(2026, 5, 9), "[$-419]d mmmm", "9 мая"),
        (time(9, 5), "h:mm:ss", "09:05"),
        (timedelta(hours=37.5), "[h]:mm", "37:30"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(write, value, pattern, shown):
    assert texts_here(write(value, pattern)) == [f"Item: Tea\nValue: {shown}"]


def hidden_xlsx():
    book = workbook(Sheet1=STAFF)
    book["Sheet1"].column_dimensions["B"].hidden = book["Sheet1"].row_dimensions[3].hidden = True
    return saved(book.save)


def hidden_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate(STAFF):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.col(1).hidden = sheet.row(2).hidden = True
    return saved(book.save)


def ods_row(cells, attributes=""):
    filled = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in cells)
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    return f"<table:table-row {attributes}>{filled}{padding}</table:table-row>"


def hidden_ods():
    hidden = 'table:visibility="collapse"'
    rows = "".join(ods_row(cells, hidden * (index == 2)) for index, cells in enumerate(STAFF))
    padding = ods_row([], 'table:number-rows-repeated="1048000"')
    return ods_of(f"<table:table-column/><table:table-column {hidden}/>{rows}{padding}")


@pytest.mark.parametrize("write", [hidden_xlsx, hidden_xls, hidden_ods])
def test_hidden_rows_and_columns_are_named_but_not_quoted(write):
    contents = read_here(write())
    rows = [(passage.place.row, passage.text) for passage in contents.passages]
    assert rows == [(2, "Name: Anna\nRoom: 12"), (4, "Name: Clara\nRoom: 15")]
    assert contents.warnings == (
        "Hidden rows on the sheet Sheet1 were left out: 3.",
        "Hidden columns on the sheet Sheet1 were left out: B.",
    )


def test_hidden_rows_and_columns_of_html():
    page = """<table><col><col style="display:none"><col><tr><th>Name<th>Salary<th>Room
        <tr><td>Anna<td>710<td>12<tr style="display:none"><td>Boris<td>640<td>14</table>"""
    assert texts_here(page) == ["Name: Anna\nRoom: 12"]


def test_a_struck_out_row_a_blanked_cell_and_a_comment():
    book = workbook(Staff=STAFF)
    for cell in book["Staff"][3]:
        cell.font = Font(strike=True)
    book["Staff"]["B2"].number_format = ";;;"
    book["Staff"]["A2"].comment = Comment("Leaves in May", "Olga")
    contents = read_here(saved(book.save))
    assert [passage.text for passage in contents.passages] == [
        "Name: Anna\nRoom: 12",
        "Name: Clara\nSalary: 580\nRoom: 15",
    ]
    assert contents.warnings == (
        "Left out comments.",
        "Left out hidden text.",
        "Left out struck-out text: “Boris”, “640”, “14”.",
    )


def test_ods_dates_repeats_and_merges():
    day = '<table:table-cell office:date-value="2024-02-01" table:number-rows-spanned="2"><text:p>02/01/24</text:p>'
    nine = '<table:table-cell table:number-columns-repeated="2"><text:p>9</text:p></table:table-cell>'
    rows = ods_row(["Date", "Start", "End"]) + f"<table:table-row>{day}</table:table-cell>{nine}</table:table-row>"
    rows += f"<table:table-row><table:covered-table-cell/>{nine}</table:table-row>"
    assert texts_here(ods_of(rows)) == ["Date: 2024-02-01\nStart: 9\nEnd: 9"] * 2
