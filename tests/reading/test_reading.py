"""Answers from documents, through the real reader."""

from pathlib import Path

import pytest

from knowqa_engine import Engine
from knowqa_engine.settings import Settings

HANDBOOK = Path(__file__).parents[2] / "examples" / "handbook.md"


@pytest.fixture
def handbook(memory):
    memory.add_file(HANDBOOK)
    return memory


@pytest.mark.parametrize(
    ("question", "expected", "heading"),
    [
        ("How much does membership cost?", "35 euros", "Membership"),
        ("how many guests can a member bring", "two", "Membership"),
        ("When are inductions held?", "first Tuesday", "Safety"),
        ("Where do we meet in a fire?", "car park", "Safety"),
    ],
)
def test_an_answer_is_short_and_quotes_its_source(handbook, question, expected, heading):
    answer = handbook.ask(question)
    (citation,) = answer.citations
    assert expected in answer.text
    assert citation.quote[slice(*citation.highlight)] == answer.text != citation.quote
    assert citation.quote in " ".join(HANDBOOK.read_text().split())
    assert (citation.document, citation.place.heading.rpartition(" > ")[2]) == ("handbook.md", heading)


@pytest.mark.parametrize(
    "question",
    ["Who won the World Cup?", "Who founded the bakery in Paris?", "What is the?", "?", "a" * 1000, "щ 語 " * 250],
    ids=lambda question: question[:20],
)
def test_what_the_text_does_not_say_gets_no_answer(handbook, question):
    answer = handbook.ask(question)
    assert (answer.text, answer.citations, answer.refusal) == (None, (), "not_found")


@pytest.mark.parametrize("value", ["Tr0ub4dor&3", "555-0142", "x9.7-22", "ops@example.org"])
def test_a_value_is_not_cut_short(memory, value):
    memory.add_text(f"The recovery contact is {value} for all staff.", "notes")
    assert memory.ask("What is the recovery contact?").text == value


def test_a_later_version_of_a_sentence_supersedes_the_earlier(memory):
    memory.add_text("The deposit is 200 euros.", "rules")
    memory.add_text("Welcome to the club, and thank you for joining. The deposit is 350 euros.", "rules")
    answer = memory.ask("How much is the deposit?")
    assert (answer.text, answer.alternatives[0].text) == ("350 euros", "200 euros")


def test_a_like_sentence_about_something_else_does_not(memory):
    memory.add_text("The warranty lasts two years.", "Kettle")
    memory.add_text("The warranty lasts five years.", "Toaster")
    assert memory.ask("How long does the kettle's warranty last?").text == "two years"
    assert memory.ask("How long is the warranty of the fridge?").text is None


OFFICE = "Employees get 28 days of paid leave. Parking costs 40 euros a month. Laptops are replaced every three years."
OFFICE_RU = "Офис открывается в 8:30. Парковка стоит 4000 рублей в месяц. Музей основал купец Морозов."


@pytest.mark.parametrize(
    ("text", "other_word", "expected", "other_thing"),
    [
        (OFFICE, "What is the parking fee?", "40", "How much does lunch cost?"),
        (OFFICE, "How often do I get a new laptop?", "three years", "How often are phones replaced?"),
        (OFFICE_RU, "Какова цена парковки?", "4000", "Сколько стоит обед?"),
        (OFFICE_RU, "Кто основатель музея?", "Морозов", "Кто основал театр?"),
    ],
    ids=["fee", "laptop", "цена", "музей"],
)
def test_another_word_is_understood_and_another_thing_is_refused(memory, text, other_word, expected, other_thing):
    memory.add_text(text, "notes")
    assert expected in memory.ask(other_word).text
    assert memory.ask(other_thing).text is None


@pytest.mark.parametrize(("second_reader", "is_asked"), [({}, True), ({"second_reader_en": "off"}, False)])
def test_an_unsure_answer_gets_a_second_reader_unless_it_is_off(url, second_reader, is_asked):
    with Engine.open(url, Settings(**second_reader)) as engine:
        memory = engine.memory("handbook")
        memory.add_file(HANDBOOK)
        answer = memory.ask("What happens to things I leave behind?")
    assert "lost property" in answer.text
    assert ("second reader" in " ".join(answer.explanation)) == is_asked
