"""Questions about files, through the engine."""

import pytest

from knowqa_engine import UnreadableDocument
from tests.documents.samples import HANDBOOK, NUMBERED_STEPS, PRICES
from tests.documents.writers import WRITERS, Section, as_csv, as_md, as_srt, as_xlsx, drawn_pdf

TABLES = {extension: WRITERS[extension](HANDBOOK) for extension in WRITERS if extension != "txt"}
TABLES |= {"xlsx": as_xlsx(Prices=PRICES), "csv": as_csv(PRICES)}
STAFF = [
    ["Name", "Department", "Room", "Phone", "Start date"],
    ["Anna Berg", "IT", "12", "555 0101", "2021-03-01"],
    ["Anna Cole", "Sales", "14", "555 0102", "2019-07-15"],
    ["Tom Berg", "Sales", "15", "555 0103", "2023-01-09"],
]
MENU = [
    ["Товар", "Цена, руб.", "Остаток", "Поставщик"],
    ["Зелёный чай", "120,50", "7", "Иванов"],
    ["Чёрный чай", "95,00", "30", "Петрова"],
    ["Огурец", "40,00", "55", "Сидоров"],
]
FAQ = """
Can I bring my dog?
Yes, on Fridays. Keep it on a lead.

Cats must stay at home.

Where is the car park?
Behind the bakery.

How do I turn off the alarm?
Enter your code and press Away twice.

Как вернуть товар?
Принесите его в магазин с чеком. Деньги придут за три дня.
"""


@pytest.mark.parametrize("extension", WRITERS)
def test_prose_and_steps_in_every_format(memory, extension):
    memory.add_bytes(WRITERS[extension](HANDBOOK), f"handbook.{extension}")
    answer = memory.ask("How many days of paid holiday do employees get?")
    assert "28" in answer.text
    assert answer.citations[0].place.heading == "Holidays"
    answer = memory.ask("How do I reset my password?")
    assert answer.text == answer.citations[0].quote == f"It takes a minute:\n{NUMBERED_STEPS}"
    assert memory.ask("How do I reset my router?").text is None


@pytest.mark.parametrize("extension", TABLES)
def test_a_cell_in_every_format(memory, extension):
    memory.add_bytes(TABLES[extension], f"handbook.{extension}")
    answer = memory.ask("What is the price of green coffee?")
    (citation,) = answer.citations
    assert answer.text == citation.quote[slice(*citation.highlight)] == "7.80"
    assert memory.ask("What is the price of black coffee?").text is None


def test_one_of_many_similar_rows(memory):
    rows = [[f"Widget {number}", f"{number * 7}.25", str(400 - number)] for number in range(1, 300)]
    rows += [[f"Shirt size {size}", f"{price}.00", "1"] for price, size in enumerate("SMLA", 10)]
    memory.add_bytes(as_csv([PRICES[0], *rows]), "stock.csv")
    for number in (1, 25, 120, 299):
        answer = memory.ask(f"What is the price of Widget {number}?")
        assert (answer.text, answer.citations[0].place.row) == (f"{number * 7}.25", number + 1)
    assert memory.ask("How much is shirt size M?").text == "11.00"
    assert memory.ask("What is the price of a widget?").text.endswith("(Widget 20); and 279 more")
    for absent in ("Widget 350", "Widget 9000", "Gadget 12", "shirt size D", "a bicycle"):
        assert memory.ask(f"What is the price of {absent}?").text is None


def test_ways_to_ask_a_table(memory):
    for name, table in (("prices", PRICES), ("staff", STAFF), ("меню", MENU)):
        memory.add_bytes(as_csv(table, ";"), f"{name}.csv")
    expected = {
        "How much does black tea cost?": "3.20",
        "how much is green tea": "4.50",
        "How many green teas are in stock?": "12",
        "Which product costs 7.80?": "Green coffee",
        "What is the price of tea?": "4.50 (Green tea); 3.20 (Black tea)",
        "What is the price of iced green tea?": None,
        "What is Anna Cole's phone number?": "555 0102",
        "What is Tom Cole's phone number?": None,
        "Who is in room 15?": "Tom Berg",
        "Which room is Anna from IT in?": "12",
        "When did Tom start?": "2023-01-09",
        "Which department does Tom Berg work in?": "Sales",
        "Сколько стоит зеленый чай?": "120,50",
        "Какая цена огурца?": "40,00",
        "Какой товар у Иванова?": "Зелёный чай",
        "Сколько осталось чёрного чая?": "30",
        "Сколько стоит белый чай?": None,
        "What is the capital of Peru?": None,
    }
    assert {question: memory.ask(question).text for question in expected} == expected


def test_prose_answers_what_the_table_lacks_and_a_newer_table_wins(memory):
    memory.add_bytes(as_csv(PRICES), "prices.csv")
    memory.add_text("The price of a parking permit is 30 euros.", "parking")
    memory.add_bytes(as_csv([PRICES[0], ["Green tea", "5.00", "9"]]), "new prices.csv")
    assert "30" in memory.ask("What is the price of a parking permit?").text
    assert memory.ask("What is the price of green tea?").text == "5.00"


def test_key_value_lines(memory):
    memory.add_text("Wi-Fi password: tulip42\nOffice phone: 555 0100\nAddress: 4 Mill Lane, Leeds", "office")
    people = ["Name: Anna", "Email: anna@acme.test", "Name: Tom", "Email: tom@acme.test"]
    memory.add_bytes(WRITERS["docx"]([Section("People", people), Section("Gym", ["Door code: 7741"])]), "people.docx")
    expected = {
        "What is the wifi password?": "tulip42",
        "Where is the office?": "4 Mill Lane, Leeds",
        "What is Tom's email?": "tom@acme.test",
        "What is the door code for the gym?": "7741",
    }
    assert {question: memory.ask(question).text for question in expected} == expected


def test_a_faq_gives_its_whole_answer(memory):
    memory.add_text(FAQ, "faq")
    expected = {
        "Can I bring a dog?": "Yes, on Fridays. Keep it on a lead.\nCats must stay at home.",
        "how to turn the alarm off": "Enter your code and press Away twice.",
        "Как мне оформить возврат товара?": "Принесите его в магазин с чеком. Деньги придут за три дня.",
        "How do I bake bread?": None,
    }
    assert {question: memory.ask(question).text for question in expected} == expected
    assert "Behind the bakery" in memory.ask("Where's the car park?").text
    for other in ("How do I turn on the alarm?", "When is the car park open?", "Can I bring my piano?"):
        assert memory.ask(other).text not in [text for text in expected.values() if text]


def test_a_question_about_a_list_gets_all_of_it_and_one_about_an_item_does_not(memory):
    memory.add_text("# Packing list\n- a tent for 3 people\n- rope\n# Билеты\nЧто взять:\n- паспорт\n- воду", "trip")
    assert memory.ask("What is on the packing list?").text == "• a tent for 3 people\n• rope"
    assert memory.ask("Что нужно взять?").text == "Что взять:\n• паспорт\n• воду"
    assert memory.ask("For how many people is the tent?").text in ("3", "3 people")


def test_a_table_whose_columns_are_the_things_compared(memory):
    memory.add_bytes(as_csv([["", "Free", "Pro"], ["Storage", "5 GB", "1 TB"], ["Price", "$0", "$12"]]), "plans.csv")
    assert memory.ask("How much is the Pro plan?").text == "$12"
    assert memory.ask("How much storage does the Free plan have?").text == "5 GB"


def test_a_long_list_comes_whole_and_alone(memory):
    steps = [f"Затяните болт {number} длинным ключом так, чтобы он больше не поворачивался." for number in range(60)]
    memory.add_bytes(as_md([Section("Сборка шкафа", steps=steps), *HANDBOOK]), "manual.md")
    answer = memory.ask("Как собрать шкаф?")
    assert answer.text.splitlines() == [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    assert "\n".join(citation.quote for citation in answer.citations) == answer.text


@pytest.mark.parametrize(
    "instructions",
    [
        "To descale the kettle:\n1. Add vinegar.\n2. Boil it.",
        "Follow these steps to descale the kettle.\n1. Add vinegar.\n2. Boil it.",
        "To descale the kettle, add vinegar. Then boil it.",
    ],
)
def test_steps_under_no_heading(memory, instructions):
    memory.add_text(f"The kettle holds two litres.\n\n{instructions}\n\nThe warranty lasts a year.", "kettle")
    answer = memory.ask("How do I descale the kettle?")
    assert (answer.citations[0].quote if answer.unsure else answer.text) == instructions


def test_steps_that_are_subheadings_and_a_fact_that_is_a_heading(memory):
    guide = "# Brewing tea\n## Boil water\nUse a kettle.\n## Steep\nWait.\n# The shop opens at 9:30\nCome early."
    memory.add_text(guide, "guide")
    assert memory.ask("How do I brew tea?").text == "Boil water\nUse a kettle.\nSteep\nWait."
    assert "9:30" in memory.ask("When does the shop open?").text


def test_citations_give_the_page_and_the_time(memory):
    pages = [(72, 100, "The old bridge over the river was finally opened to carts")], [(72, 100, "and horses in 1894.")]
    memory.add_bytes(drawn_pdf(*pages), "bridge.pdf")
    memory.add_bytes(as_srt(["Welcome."] * 13 + ["Water boils at 100 degrees."]), "lesson.srt")
    bridge = memory.ask("When was the old bridge opened?")
    assert (bridge.text, bridge.citations[0].page) == ("1894", 2)
    assert str(memory.ask("At what temperature does water boil?").citations[0].place) == "00:01:05"


def test_a_refused_file_leaves_the_memory_as_it_was(memory):
    memory.add_bytes(TABLES["pdf"], "handbook.pdf")
    before = memory.documents()
    with pytest.raises(UnreadableDocument):
        memory.add_bytes(TABLES["pdf"][:900], "handbook.pdf", replace=True)
    assert memory.documents() == before
    assert memory.ask("What is the price of black tea?").text == "3.20"
