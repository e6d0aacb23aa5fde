from dataclasses import replace

import pytest

from tests.answers import CONFLICT, FRIDAY, LIST, UNSURE_PHRASE, UNSURE_SENTENCE, WITH_TEXT, check_shown

pytest.importorskip("rasa_sdk", reason='rasa-sdk is not installed (pip install ".[all]")')

from knowqa_actions import wording


def shown(answer, message="When do we meet?"):
    key, values = wording.of_answer(answer, message)
    return wording.say(key, message, **values)


@pytest.mark.parametrize("answer", WITH_TEXT.values(), ids=WITH_TEXT)
def test_every_shape_of_answer(answer):
    check_shown(answer, shown(answer))


def test_an_unsure_answer_has_its_own_key_and_only_its_own_source():
    assert shown(UNSURE_SENTENCE) == (
        "I'm not sure. This may be the answer:\nBring tea. *We meet on Friday.*\n— notes.md\n"
        "Other places that may answer:\n“Meetings are in room 4.” — rooms.md"
    )
    assert wording.of_answer(UNSURE_SENTENCE, "")[0] == "unsure"
    assert wording.sources(UNSURE_SENTENCE, "") == "notes.md"


def test_a_list_is_its_own_quote():
    assert shown(LIST) == f"{LIST.text}\n— guide.pdf, p. 1; guide.pdf, p. 2"


def test_a_conflict_dates_both_sources_and_keeps_the_others_doubt():
    assert shown(CONFLICT) == (
        "Monday\n“We meet on Monday.” — Anna, 2025-03-01\n"
        "Another source disagrees: Friday\n“We meet on Friday.” — rules.pdf, p. 3, library hr, 2025-03-01"
    )
    assert "disagrees: I'm not sure." in shown(replace(CONFLICT, conflict=replace(FRIDAY, unsure=True)))


@pytest.mark.parametrize(
    ("message", "doubt", "source"),
    [
        ("Когда встреча?", "Не уверен.", "с. 3, библиотека hr"),
        ("When does Анна meet us?", "I'm not sure.", "p. 3, library hr"),
        ("42?", "I'm not sure.", "p. 3, library hr"),
    ],
)
def test_the_reply_is_in_the_messages_language(message, doubt, source):
    reply = shown(UNSURE_PHRASE, message)
    assert reply.startswith(doubt) and source in reply
