import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.documents import read_file
from knowqa_engine.documents.cells import Row
from knowqa_engine.documents.tables import table_passages
from tests.documents.samples import PRICE_ROWS, PRICES, texts
from tests.documents.writers import as_csv, as_xlsx, saved, workbook


def rows_of(table):
    return [passage.text for passage in table_passages(map(Row, table)) if getattr(passage, "kind", "") == "row"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_delimiters_decimal_commas_titles_and_empty_rows_change_nothing(delimiter):
    table = [[cell.replace(".", ",") for cell in row] for row in PRICES]
    data = as_csv([["Price list, spring"], [], *table[:2], ["", "", ""], *table[2:]], delimiter)
    title, *rows = read_file(data, "prices.csv").passages
    assert title.text == "Price list, spring"
    assert [row.text for row in rows] == [row.replace(".", ",") for row in PRICE_ROWS]
    assert [row.place.row for row in rows] == [4, 6, 7]


def test_excels_delimiter_line_is_not_a_title():
    assert texts(b"sep=;\r\n" + as_csv(PRICES, ";"), "prices.csv") == PRICE_ROWS


def test_prose_with_commas_is_not_a_table():
    assert texts("Yes, we can.\n\nNo, we cannot.\n\nWell, perhaps.") == [
        "Yes, we can.",
        "No, we cannot.",
        "Well, perhaps.",
    ]


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers(0, 4)),
    st.sampled_from([[], [["Prices"]], [["Prices"] * 3], [["Exported", "2024-05-01"]]]),
    st.integers(0, 2),
)
def test_padding_never_changes_the_rows(gaps, titles, margin):
    table = list(PRICES)
    for gap in gaps:
        table.insert(gap, [])
    assert rows_of([[""] * margin + row + [""] for row in titles + table]) == PRICE_ROWS


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (
            [["Tea", "Price", "Price"], ["Tea", "Cup", "Pot"], ["Green", "2", "5"]],
            ["Tea: Green\nPrice Cup: 2\nPrice Pot: 5"],
        ),
        ([["", "2023", "2024"], ["Sales", "5", "6"]], ["Sales\n2023: 5\n2024: 6"]),
        ([*PRICES, [], ["Room", "Floor"], ["Lab", "2"]], [*PRICE_ROWS, "Room: Lab\nFloor: 2"]),
        ([*PRICES[:2], PRICES[0], *PRICES[2:]], PRICE_ROWS),
        ([["Item", "Mass", "Stock"], ["", "kg", "-"], ["Tea", "2", "9"]], ["Item: Tea\nMass kg: 2\nStock: 9"]),
    ],
    ids=["two-row header", "empty corner", "second table", "repeated header", "units"],
)
def test_headers(table, rows):
    assert rows_of(table) == rows


def test_a_form_has_no_header():
    assert texts(as_xlsx(Sheet1=[["Phone", "555 0100"], ["City", "Oslo"]])) == ["Phone: 555 0100", "City: Oslo"]


def test_merged_cells_hidden_sheets_and_formulas_without_results():
    book = workbook(Menu=[["Kind", "Name", "Price"], ["Tea", "Green", 4], [None, "Black", "=1+2"]], Old=PRICES)
    book["Menu"].merge_cells("A2:A3")
    book["Old"].sheet_state = "hidden"
    contents = read_file(saved(book.save), "menu.xlsx")
    assert [passage.text for passage in contents.passages] == [
        "Kind: Tea\nName: Green\nPrice: 4",
        "Kind: Tea\nName: Black",
    ]
    assert "hidden sheet Old" in contents.warnings[0]
    assert "sheet Menu have no saved results" in contents.warnings[1]
