"""Tables as people lay them out, in every format that has tables."""

import docx
import pytest

from tests.documents.samples import read_here, texts_here
from tests.documents.writers import SHEET_WRITERS, TABLE_WRITERS, fill, odt_of, saved

# A table's rows, and its passages without the titles above it.
LAYOUTS = {
    "form": ("Chair,Hugo Marsh/Treasurer,Elke Brandt", "Chair: Hugo Marsh;Treasurer: Elke Brandt"),
    "form with numbers": ("Name,Anna Berg/Phone,555 0100/Age,31", "Name: Anna Berg;Phone: 555 0100;Age: 31"),
    "double form": (
        "Заказчик,Иван Петров,Город,Тверь/Телефон,555-0192,Модель,Лада",
        "Заказчик: Иван Петров;Город: Тверь;Телефон: 555-0192;Модель: Лада",
    ),
    "double form of unknown labels": (
        "Skipper,Tom Ash,Boat,Heron/Berth,14,Hull,oak/Moored,Leith,Draught,1.2 m",
        "Skipper: Tom Ash;Boat: Heron;Berth: 14;Hull: oak;Moored: Leith;Draught: 1.2 m",
    ),
    "two columns with a header": ("Bird,Wingspan/Tern,80/Gull,140", "Bird: Tern;Wingspan: 80;Bird: Gull;Wingspan: 140"),
    "groups above": (
        "Route,Adult,,Child,/,Single,Return,Single,Return/Holm,18,31,9,15",
        "Route: Holm;Adult Single: 18;Adult Return: 31;Child Single: 9;Child Return: 15",
    ),
    "years above": (
        ",2025,,2026,/Товар,Цена,Остаток,Цена,Остаток/Какао,51,7,58,8",
        "Товар: Какао;2025 Цена: 51;2025 Остаток: 7;2026 Цена: 58;2026 Остаток: 8",
    ),
    "years below": (
        "Branch,Sales,,Costs,/,2025,2026,2025,2026/York,5,6,3,4",
        "Branch: York;Sales 2025: 5;Sales 2026: 6;Costs 2025: 3;Costs 2026: 4",
    ),
    "one group": ("Tea,Price,,Stock/,Cup,Pot,/Green,2,5,9", "Tea: Green;Price Cup: 2;Price Pot: 5;Stock: 9"),
    "rota": (
        ",Mon,Tue,Wed/Anna,Early,Early,/Boris,Late,,Late",
        "Anna;Mon: Early;Tue: Early;Boris;Mon: Late;Wed: Late",
    ),
    "dates as header": (
        "Кто,05.01.2026,06.01.2026,07.01.2026/Анна,утро,вечер,утро/Борис,вечер,утро,ночь",
        "Кто: Анна;05.01.2026: утро;06.01.2026: вечер;07.01.2026: утро;"
        "Кто: Борис;05.01.2026: вечер;06.01.2026: утро;07.01.2026: ночь",
    ),
    "title of several cells": (
        "Acme Ltd,Spring list,01.03.2026/Item,Price,Stock/Tea,4,12",
        "Acme Ltd;Spring list;01.03.2026;Item: Tea;Price: 4;Stock: 12",
    ),
    "title of words": (
        "ООО Ромашка,Прайс,Весна/Товар,Цена,Остаток/Чай,4,12",
        "ООО Ромашка;Прайс;Весна;Товар: Чай;Цена: 4;Остаток: 12",
    ),
    "empty cells": (
        "Item,Small,Large,Note/Tea,,5,/Milk,2,,cold/,3,6,",
        "Item: Tea;Large: 5;Item: Milk;Small: 2;Note: cold;Small: 3;Large: 6",
    ),
    "a first row without numbers": (
        "Bird,Span,Mass/Tern,n.a.,unknown/Gull,140,900/Skua,130,800",
        "Bird: Tern;Span: n.a.;Mass: unknown;Bird: Gull;Span: 140;Mass: 900;Bird: Skua;Span: 130;Mass: 800",
    ),
    "note": (
        "Course,Room,Fee/Clay,12,95/(aprons),,/Guitar,3,140",
        "Course: Clay;Room: 12;Fee: 95;(aprons);Course: Guitar;Room: 3;Fee: 140",
    ),
    "total": ("Item,Qty,Sum/Tea,2,8/Milk,1,3/,Total,11", "Item: Tea;Qty: 2;Sum: 8;Item: Milk;Qty: 1;Sum: 3;Total: 11"),
    "lines under a total": (
        "Item,Qty,Sum/Tea,2,8/Milk,1,2/,Subtotal,10/,VAT,2",
        "Item: Tea;Qty: 2;Sum: 8;Item: Milk;Qty: 1;Sum: 2;Subtotal: 10;VAT: 2",
    ),
    "numbered columns and sections": (
        "№,Товар,Цена/1,2,3/Чай,,/1,Сенча,120/Кофе,,/2,Мокко,500",
        "Чай;№: 1;Товар: Сенча;Цена: 120;Кофе;№: 2;Товар: Мокко;Цена: 500",
    ),
    "small numbers": ("Id,Qty,Price/1,2,3/2,5,9", "Id: 1;Qty: 2;Price: 3;Id: 2;Qty: 5;Price: 9"),
    "numbers as header": ("Band,1,2,3/A,5,6,9", "Band: A;1: 5;2: 6;3: 9"),
    "sizes as header": (
        "Pizza,10 inch,14 inch/Funghi,9,12/Napoli,8,13",
        "Pizza: Funghi;10 inch: 9;14 inch: 12;Pizza: Napoli;10 inch: 8;14 inch: 13",
    ),
    "dated title over words": (
        "Rota,Spring,March 2026/Day,Early,Late/Monday,Anna,Boris",
        "Rota;Spring;March 2026;Day: Monday;Early: Anna;Late: Boris",
    ),
    "side by side": (
        "Drink,Price,,Cake,Price/Latte,3.1,,Eclair,4.4/Mocha,3.4,,,",
        "Drink: Latte;Price: 3.1;Drink: Mocha;Price: 3.4;Cake: Eclair;Price: 4.4",
    ),
    "side by side with no gap": (
        "Товар,Цена,Товар,Цена/Чай,31,Торт,44/Сок,34,Кекс,27",
        "Товар: Чай;Цена: 31;Товар: Сок;Цена: 34;Товар: Торт;Цена: 44;Товар: Кекс;Цена: 27",
    ),
    "a margin inside": ("Item,Cost,,Price,Stock/Tea,2,,4,9", "Item: Tea;Cost: 2;Price: 4;Stock: 9"),
    "stacked words": (
        "Имя,Кабинет,Отдел/Анна,синий,сбыт/Борис,белый,кадры/,,/Поставщик,Город,Контакт/Акме,Тула,Олег",
        "Имя: Анна;Кабинет: синий;Отдел: сбыт;Имя: Борис;Кабинет: белый;Отдел: кадры;"
        "Поставщик: Акме;Город: Тула;Контакт: Олег",
    ),
    "stacked with no gap": (
        "Item,Price,Stock/Tea,4,12/Supplier,City,Phone/Acme,Leeds,555",
        "Item: Tea;Price: 4;Stock: 12;Supplier: Acme;City: Leeds;Phone: 555",
    ),
    "no header": ("Tea,4.5,12/Coffee,3,3", "Tea;4.5;12;Coffee;3;3"),
    "no header and no numbers": ("Anna,Leeds,sales/Boris,York,sales", "Anna;Leeds;sales;Boris;York;sales"),
}


def grid(text):
    return [row.split(",") for row in text.split("/")]


@pytest.mark.parametrize("extension", TABLE_WRITERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_value_keeps_its_own_label(layout, extension):
    table, lines = LAYOUTS[layout]
    found = texts_here(TABLE_WRITERS[extension](grid(table)), f"table.{extension}")
    assert ";".join(found).replace("\n", ";") == lines


@pytest.mark.parametrize("extension", SHEET_WRITERS)
def test_each_stacked_table_has_its_own_title(extension):
    table = grid("Week one,,/Name,Mon,Tue/Anna,on,off/,,/Week two,,/,,/Name,Wed,Thu/Anna,off,on")
    passages = read_here(SHEET_WRITERS[extension](table), f"rota.{extension}").passages
    assert [(each.place.heading, each.place.row, each.text) for each in passages if each.kind == "row"] == [
        ("Week one", 3, "Name: Anna\nMon: on\nTue: off"),
        ("Week two", 8, "Name: Anna\nWed: off\nThu: on"),
    ]


def test_a_marked_header_stands_unless_plain_labels_follow():
    table = "| {} | {} |\n|-|-|\n| {} | {} |".format
    assert texts_here(table("Feast", "When", "Boxing Day", "December")) == ["Feast: Boxing Day\nWhen: December"]
    assert texts_here(table("Owner", "Anna", "Town", "Leeds")) == ["Owner: Anna\nTown: Leeds"]


def test_capitals_tell_a_second_header():
    found = texts_here(
        "Bird,Nest\nTern,5\nGull,7\n\nFern,Light,Soil\nBracken,sun,dry\n\nMoss,Rock,Damp\nPeat,bog,wet", "a.csv"
    )
    assert found[-1] == "Moss: Peat\nRock: bog\nDamp: wet"


def test_a_first_row_that_may_be_a_record_is_kept_whole():
    assert texts_here("Anna,Leeds,sales\nBoris,York,legal", "a.csv")[0] == "Anna, Leeds, sales"


def nested_docx():
    document = docx.Document()
    fill(table := document.add_table(3, 3), grid("Site,Budget,Notes/Mill,5,see/Oak,7,none"))
    fill(table.cell(1, 2).add_table(2, 2), grid("Gate,Code/east,41"))
    return saved(document.save)


def nested_markup(table, row, cell, text):
    def written(rows, inner=""):
        cells = (["".join(cell % (text % each + inner * (each == "see")) for each in one)] for one in grid(rows))
        return table % "".join(row % one[0] for one in cells)

    return written("Site,Budget,Notes/Mill,5,see/Oak,7,none", written("Gate,Code/east,41"))


NESTED = {
    "docx": nested_docx(),
    "html": nested_markup("<table>%s</table>", "<tr>%s</tr>", "<td>%s</td>", "%s"),
    "odt": odt_of(
        nested_markup(
            *(f"<{tag}>%s</{tag}>" for tag in ("table:table", "table:table-row", "table:table-cell", "text:p"))
        )
    ),
    "rtf": r"{\rtf1\intbl Site\cell Budget\cell Notes\cell\row Mill\cell 5\cell see\par\itap2 "
    r"Gate\nestcell Code\nestcell"
    r"{\*\nesttableprops\nestrow}east\nestcell 41\nestcell{\*\nesttableprops\nestrow}\itap1\cell\row "
    r"Oak\cell 7\cell none\cell\row}",
}


@pytest.mark.parametrize("extension", NESTED)
def test_a_table_inside_a_cell_follows_under_its_rows_name(extension):
    assert [(each.place.heading, each.text) for each in read_here(NESTED[extension]).passages] == [
        (None, "Site: Mill\nBudget: 5\nNotes: see"),
        (None, "Site: Oak\nBudget: 7\nNotes: none"),
        ("Mill", "Gate: east\nCode: 41"),
    ]
