"""How the terminal shows an answer."""

from dataclasses import replace

import pytest

from knowqa_engine.cli import display
from tests.answers import CONFLICT, FRIDAY, LIST, REFUSAL, RULE, UNSURE_PHRASE, WITH_TEXT, check_shown


@pytest.fixture
def shown(capsys):
    def show(answer, explain=False):
        display.say_answer(answer, explain)
        return capsys.readouterr().out

    return show


@pytest.mark.parametrize("answer", WITH_TEXT.values(), ids=WITH_TEXT)
def test_every_shape_of_answer(shown, answer):
    check_shown(answer, shown(answer))
    assert f"Found by the {answer.answerer} module" in shown(answer, explain=True)


def test_an_unsure_answer(shown):
    assert shown(UNSURE_PHRASE).splitlines() == [
        "I'm not sure. This may be the answer:",
        "Friday",
        '  "We meet on Friday."',
        "  — rules.pdf, p. 3, library hr",
        "Other places that may answer:",
        '  "Meetings are in room 4."',
        "  — rooms.md",
    ]


def test_a_list_is_its_own_quote(shown):
    assert shown(LIST) == f"{LIST.text}\n  — guide.pdf, p. 1\n  — guide.pdf, p. 2\n"


def test_a_conflict_keeps_each_source_with_its_answer(shown):
    ours, theirs = shown(CONFLICT).split("Another source disagrees:\n")
    assert ours == 'Monday\n  "We meet on Monday."\n  — Anna, 2025-03-01\n'
    assert theirs == 'Friday\n  "We meet on Friday."\n  — rules.pdf, p. 3, library hr, 2025-03-01\n'


def test_the_closest_passage_is_marked_as_no_answer(shown):
    assert shown(REFUSAL).splitlines()[:3] == [
        "I don't know.",
        "This is not an answer, only the closest passage:",
        '  "We meet on Friday."',
    ]
    assert shown(replace(REFUSAL, closest=None)) == "I don't know.\n"


def test_escape_sequences_in_a_quote_do_not_reach_the_terminal(shown):
    quote = "We meet on Friday.\x1b]0;title\x07"
    assert "Friday.\ufffd]0;title\ufffd" in shown(replace(FRIDAY, citations=(replace(RULE, quote=quote),)))
