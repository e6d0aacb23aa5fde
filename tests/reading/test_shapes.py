"""Questions in people's own words get an answer of the shape that they want."""

import pytest

RULES = """# Studio rules

## Holidays

The studio is closed on New Year's Day, Easter Monday and 25 December.

## Kilns

Members may not open a kiln during a firing. The door stays locked until the display shows 80 degrees.

## Animals

Dogs are not allowed in the studio.

## Guests

Members can bring guests. A guest pays up to 12 euros for clay.

## Leaving

To end your membership, write to the secretary one month ahead. Return your key and clear your shelf.

## Injuries

The first-aid box hangs beside the sink. Report every accident to the duty potter.
"""
RULES_RU = """# Правила общежития

## Гости

Посетители обязаны покинуть здание до 23:00.

## Неисправности

О поломках сантехники и электрики следует сообщать коменданту через журнал на вахте.

## Оплата

Плата за проживание вносится до десятого числа каждого месяца.
"""


@pytest.fixture
def studio(memory):
    memory.add_text(RULES, "rules")
    return memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("how do i quit", "write to the secretary"),
        ("I cut my finger. Where do you keep the first aid things?", "beside the sink"),
        ("holidays", "New Year's Day, Easter Monday and 25 December"),
        ("How much does a guest pay for clay?", "up to 12 euros"),
    ],
)
def test_a_question_in_other_words(studio, question, expected):
    answer = studio.ask(question)
    assert expected in (answer.text or "")
    assert (answer.answerer, answer.pipeline) == ("reading", "knowledgebot")


def test_a_yes_or_no_question_in_other_words(studio):
    answer = studio.ask("can my puppy come along")
    assert "Dogs are not allowed" in answer.citations[0].quote
    assert answer.text in ("no", answer.sentence)
    assert all(citation.quote in RULES for citation in answer.citations)


def test_a_russian_question_in_other_words(memory):
    memory.add_text(RULES_RU, "правила")
    assert "коменданту" in memory.ask("что делать если кран сломался").text


@pytest.mark.parametrize(
    ("question", "verdict", "sentence"),
    [
        ("Are dogs allowed in the studio?", "no", "Dogs are not allowed in the studio."),
        ("Can members bring guests?", "yes", "Members can bring guests."),
        ("May members open a kiln?", "no", "Members may not open a kiln during a firing."),
    ],
)
def test_yes_or_no_is_never_the_opposite_and_comes_with_its_sentence(studio, question, verdict, sentence):
    answer = studio.ask(question)
    assert answer.text in (verdict, sentence)
    assert answer.sentence == sentence


def test_a_denied_phrase_is_not_given_alone(memory):
    memory.add_text("The museum is not open on Mondays.", "notes")
    assert memory.ask("When is the museum open?").text in (None, "The museum is not open on Mondays.")


def test_a_question_about_something_else_shows_no_closest_passage(studio):
    answer = studio.ask("Who won the World Cup?")
    assert (answer.text, answer.closest, answer.answerer, answer.unsure) == (None, None, None, False)
