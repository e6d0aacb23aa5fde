"""Cells as typed values, with no model loaded."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.tables import values
from knowqa_engine.tables.catalogue import Catalogue
from knowqa_engine.training.table_questions import episodes_of


def tables_of(text, name="t.csv"):
    catalogue = Catalogue()
    catalogue.update((), episodes_of(name, text))
    return catalogue.tables


def column_of(header, *cells):
    rows = "".join(f"Thing {chr(65 + at)}x\t{cell}\t{at}\n" for at, cell in enumerate(cells))
    return tables_of(f"Name\t{header}\tStock\n{rows}", "t.tsv")[0].columns[1]


@pytest.mark.parametrize(
    ("header", "cells", "numbers"),
    [
        ("Price", ["1,200", "950", "12,000.50"], [1200, 950, 12000.5]),
        ("Price", ["1,200", "9,50", "1.200,75"], [1.2, 9.5, 1200.75]),
        ("Price", ["£250 [1]", "£1.5k", "-£3"], [250, 1500, -3]),
        ("Цена", ["1 200,50 руб.", "95 руб.", "2 тыс. руб."], [1200.5, 95, 2000]),
        ("Weight", ["500 g", "1.5 kg", "2 kg"], [500, 1500, 2000]),
        ("Weight (kg)", ["0.5", "2", "3"], [500, 2000, 3000]),
        ("Length", ["45 min", "1 h 15 min", "2 h"], [45, 75, 120]),
        ("Price", ["12.05", "11.10", "3.04"], [12.05, 11.1, 3.04]),
        ("Date", ["03.04", "11.10", "25.12"], [403, 1011, 1225]),
        ("Date", ["03.04.2026", "2026-03-04", "5 May 2026"], [20260403, 20260304, 20260505]),
        ("Date", ["03/04/2026", "12/25/2026", "01/02/26"], [20260304, 20261225, 20260102]),
        ("Starts", ["9:30", "2pm", "14:15-15:00"], [570, 840, 855]),
        ("Paid", ["yes", "no", "✓"], [1, 0, 1]),
    ],
)
def test_cells_are_values(header, cells, numbers):
    column = column_of(header, *cells)
    assert column.numbers[column.codes].tolist() == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Phone", ["555-0101", "555-0102"]),
        ("Ext.", ["201", "214"]),
        ("Year", ["2019", "2021"]),
        ("Zip", ["01234", "02210"]),
    ],
)
def test_some_numbers_are_not_amounts(header, cells):
    assert not column_of(header, *cells).is_amount


@settings(derandomize=True, max_examples=100)
@given(st.integers(-(10**9), 10**9), st.sampled_from(["£1,200.50", "12.50 kg", "1 200,50 руб.", "1.200,50 €", "7,25"]))
def test_a_sum_reads_back_as_it_was_written(cents, model):
    has_comma = "." not in model.rstrip(".")[-6:]
    written = values.written_like(cents / 100, model, has_comma)
    assert values.quantity(written, has_comma) == (pytest.approx(cents / 100), *values.quantity(model, has_comma)[1:])


def test_rows_are_grouped_by_their_headers():
    def table(title, header, *rows):
        return f"## {title}\n\n|{header}|\n|-|-|\n" + "".join(f"|{row}|\n" for row in rows) + "\n"

    text = table("Tea", "Item|Price", "Green|3", "Black|2") + table("Cake", "Item|Price", "Bun|1", "Tart|4")
    prices, people = tables_of(text + table("Staff", "Name|Phone", "Anna|555-01", "Tom|555-02"), "t.md")
    assert [prices.cell(row, 2) for row in range(4)] == ["Tea", "Tea", "Cake", "Cake"]
    assert [each.header for each in people.columns] == ["Name", "Phone"]


def test_a_total_line_is_told_from_a_name():
    (table,) = tables_of("Item,Units,Price\nTotal Care shampoo,2,5\nSoap,3,1\nComb,1,2\nTotal,6,8\n")
    assert table.is_total.tolist() == [False, False, False, True]
