"""Questions about tables, through the engine."""

import random

import pytest

from tests.documents.writers import saved, workbook

STOCK = """Code,Product,Shelf,Supplier,Price,In stock,Delivered
TL-10,Claw hammer,A1,Forge Ltd,£12.50,14,03.04.2026
TL-12,Rubber mallet,A2,Forge Ltd,£8.00,0,17.02.2026
PT-31,White gloss,B4,Huemark,£21.25,6,04.03.2026
PT-35,Wood stain,B5,Huemark,£16.75,9,28.01.2026
GD-70,Garden hose,C1,Aqualine,£30.00,3,11.05.2026
Total,,,,£88.50,32,
"""
SPENDING = """Дата;Покупка;Статья;Сотрудник;Сумма, руб.
03.02.2025;Степлер;Канцелярия;Иванова;410,50
10.02.2025;Такси в банк;Транспорт;Петров;1 200,00
04.03.2025;Папки;Канцелярия;Петров;95,25
12.03.2025;Чайник;Кухня;Иванова;2 300,00
"""


def answers(memory, expected):
    return {question: memory.ask(question).text for question in expected}


def test_ways_to_ask_in_english(memory):
    memory.add_bytes(STOCK.encode(), "stock.csv")
    expected = {
        "how much is the mallet?": "£8.00",
        "who do we buy wood stain from?": "Huemark",
        "where do we keep the garden hose": "C1",
        "which product costs 21.25?": "White gloss",
        "what do we get from Huemark?": "White gloss; Wood stain",
        "which products cost more than £20?": "White gloss; Garden hose",
        "what is out of stock?": "Rubber mallet",
        "what's the cheapest product?": "Rubber mallet (Price: £8.00)",
        "which product was delivered last?": "Garden hose (Delivered: 11.05.2026)",
        "how many products are there?": "5 (number of rows)",
        "what is the total stock from Huemark?": "15 (sum of In stock; Supplier: Huemark)",
        "how much is the black gloss?": None,
        "what is the price of TL-11?": None,
        "how heavy is the claw hammer?": None,
    }
    assert answers(memory, expected) == expected


def test_ways_to_ask_in_russian(memory):
    memory.add_bytes(SPENDING.encode(), "расходы.csv")
    expected = {
        "сколько стоил степлер?": "410,50",
        "кто покупал чайник?": "Иванова",
        "что покупал Петров?": "Такси в банк; Папки",
        "какая покупка самая дорогая?": "Чайник (Сумма, руб.: 2 300,00)",
        "сколько всего потратили на канцелярию?": "505,75 (сумма по столбцу «Сумма, руб.»; Статья: Канцелярия)",
        "сколько покупок было в марте?": "2 (число строк; Дата: в марте)",
        "сколько стоил дырокол?": None,
        "какого цвета чайник?": None,
    }
    assert answers(memory, expected) == expected


@pytest.mark.parametrize(
    ("table", "question", "expected", "turned"),
    [
        (
            "Name,Manager,Phone\nAnna,Olga,555-01\nBoris,Pavel,555-02",
            "What is Anna's phone?",
            "555-01",
            "What is Olga's phone?",
        ),
        (
            "From,To,Fare\nLeeds,York,12\nYork,Leeds,15\nLeeds,Hull,20",
            "What is the fare from York to Leeds?",
            "15",
            "What is the fare from Hull to Leeds?",
        ),
        (
            "Route,Fare\nLeeds - York,12\nYork - Leeds,15\nLeeds - Hull,20",
            "What is the fare from York to Leeds?",
            "15",
            "What is the fare from Hull to Leeds?",
        ),
        (
            "Date,Speaker\n03.04.2026,Anna\n05.06.2026,Boris\n07.08.2026,Clara",
            "Who is the speaker on 3 April?",
            "Anna",
            "Who is the speaker on 04.03.2026?",
        ),
    ],
)
def test_roles_and_order_count(memory, table, question, expected, turned):
    memory.add_bytes(table.encode(), "table.csv")
    assert (memory.ask(question).text, memory.ask(turned).text) == (expected, None)


def test_a_rota_has_a_person_under_any_shift(memory):
    rota = "Day,Early,Late\nMonday,Anna,Boris\nTuesday,Clara,Anna\nWednesday,Boris,Clara\nThursday,Dan,Clara"
    memory.add_bytes(rota.encode(), "rota.csv")
    expected = {"which days is Anna working?": "Monday; Tuesday", "who is on late on weds": "Clara"}
    assert answers(memory, expected) == expected


def test_a_missing_column_is_not_taken_for_a_like_one(memory):
    memory.add_bytes("Инв. №;Название;Кабинет\nА-21;Проектор;12\nА-34;Доска;14\nА-47;Сканер;25".encode(), "опись.csv")
    expected = {
        "какой инвентарный номер у сканера?": "А-47",
        "какой серийный номер у сканера?": None,
        "что стоит в 14-м кабинете?": "Доска",
    }
    assert answers(memory, expected) == expected


def test_like_amounts_are_given_together_where_the_question_names_neither(memory):
    memory.add_bytes("Tour,Adult price,Child price\nHarbour,£12,£7\nCastle,£18,£9\nCaves,£25,£14".encode(), "tours.csv")
    assert memory.ask("how much is the castle tour for a child?").text == "£9"
    both = memory.ask("what is the price of the castle tour?").text
    assert set(both.split("; ")) == {"£18 (Adult price)", "£9 (Child price)"}


def test_a_sum_cites_its_rows_and_goes_with_its_table(memory):
    added = memory.add_bytes(STOCK.encode(), "stock.csv")
    memory.add_text("The shop opens at nine.", "hours")
    answer = memory.ask("What is the total stock from Forge Ltd?")
    assert answer.answerer == "tables"
    assert [(each.place.row, each.highlighted().quote) for each in answer.citations] == [(2, "14"), (3, "0")]
    memory.remove(added.id)
    assert memory.ask("What is the total stock from Forge Ltd?").text is None


def test_a_russian_workbook_groups_thousands_with_commas(memory):
    book = workbook(
        Счета=[["Клиент", "Город", "Сумма"], ["Ким", "Тула", 2500], ["Лосев", "Тула", 900], ["Юдин", "Омск", 70]]
    )
    for cell in book.active["C"]:
        cell.number_format = "#,##0"
    memory.add_bytes(saved(book.save), "счета.xlsx")
    assert memory.ask("какая общая сумма по городу Тула?").text.startswith("3,400 (")


def test_different_currencies_are_not_added(memory):
    memory.add_bytes(
        b"Item,Team,Cost\nDesk,Sales,$100\nLamp,Sales,\xe2\x82\xac20\nChair,Legal,$50\nRug,Legal,$70\nBin,Legal,$5",
        "c.csv",
    )
    assert memory.ask("What is the total cost for Legal?").text.startswith("$125 ")
    assert "120" not in (memory.ask("What is the total cost for Sales?").text or "")


def test_prose_is_not_hijacked(memory):
    memory.add_bytes(STOCK.encode(), "stock.csv")
    memory.add_text("A claw hammer can be returned within 30 days. Wood stain dries in six hours.", "advice")
    assert "six hours" in memory.ask("How long does wood stain take to dry?").text
    assert "30 days" in memory.ask("When can a claw hammer be returned?").text


def test_results_agree_with_plain_python(memory):
    rng, depots = random.Random(1), ("Leeds", "Derby", "Hull")
    rows = [(f"AB-{100 + at}", rng.choice(depots), stock) for at, stock in enumerate(rng.sample(range(900), 120))]
    memory.add_bytes(("Code,Depot,Stock\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)).encode(), "parts.csv")
    for depot in depots:
        own = [row for row in rows if row[1] == depot]
        assert memory.ask(f"What is the total stock in {depot}?").text.startswith(f"{sum(row[2] for row in own)} (")
        assert memory.ask(f"How many codes are in {depot}?").text.startswith(f"{len(own)} (")
        assert memory.ask(f"Which code in {depot} has the most stock?").text.startswith(
            max(own, key=lambda row: row[2])[0]
        )
        listed = memory.ask(f"Which codes are in {depot}?").text
        assert listed == "; ".join([*(row[0] for row in own[:20]), f"and {len(own) - 20} more"])


def test_any_words_about_any_cells_quote_the_file(engine):
    rng = random.Random(2)
    cells = (
        "|-|0|7|-3.5|1,234|£2|2 kg|99:99|09:30|31.02.2025|3.4|2025-01-31|May|yes|no|Total|A|in IT|AB-1|Анна|a@b.c|1e999"
    )
    headers = "Name|Price|Date|From|To|Manager|Paid|Кол-во|Year||Phone|%".split("|")
    words = "how many what who when total most cheapest not no and or between over"
    words += " from to next tomorrow сколько самый без до"
    vocabulary = [*words.split(), *cells.split("|"), *headers]
    for number in range(12):
        width = rng.choice((2, 3, 6, 40))
        kinds = [rng.sample(cells.split("|"), rng.choice((1, 2, 5))) for _ in range(width)]
        rows = [
            rng.choices(headers, k=width),
            *([rng.choice(each) for each in kinds] for _ in range(rng.choice((1, 9)))),
        ]
        memory = engine.memory(f"table {number}")
        memory.add_bytes(
            "\n".join("\t".join([f"Row{chr(97 + at)}", *row]) for at, row in enumerate(rows)).encode(), "t.tsv"
        )
        for _ in range(12):
            answer = memory.ask(" ".join([*rng.choices(vocabulary, k=rng.choice((2, 4, 7))), "price"]))
            lines = (line for each in answer.citations for line in each.quote.splitlines())
            assert answer.answerer != "tables" or all(
                any(line.endswith(cell) for row in rows for cell in row if cell) or "Row" in line for line in lines
            )
