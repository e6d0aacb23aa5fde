from dataclasses import replace

import pytest

from bot import answers
from bot.markup import to_messages
from tests.answers import (
    CONFLICT,
    FRIDAY,
    LIST,
    MONDAY,
    REFUSAL,
    RULE,
    TOLD,
    UNSURE_PHRASE,
    UNSURE_SENTENCE,
    WITH_TEXT,
    check_shown,
)
from tests.bot.telegram_html import parse_html


def shown(answer, language="en", render=answers.render):
    (html,) = to_messages(render(answer, language))
    return parse_html(html).text


def test_the_answer_then_the_quote_then_the_place():
    assert to_messages(answers.render(FRIDAY, "en")) == [
        "<b>Friday</b>\n<blockquote>We meet on <b>Friday</b>.</blockquote>\n— rules.pdf, p. 3, library hr"
    ]
    assert shown(FRIDAY, "ru").endswith("— rules.pdf, с. 3, библиотека hr")


@pytest.mark.parametrize("render", [answers.render, answers.render_why])
@pytest.mark.parametrize("answer", WITH_TEXT.values(), ids=WITH_TEXT)
def test_every_shape_of_answer(answer, render):
    check_shown(answer, shown(answer, render=render))


def test_an_unsure_answer_starts_with_the_doubt_and_ends_with_other_places():
    assert to_messages(answers.render(UNSURE_SENTENCE, "en")) == [
        "I'm not sure. This may be the answer:\n"
        "<blockquote>Bring tea. <b>We meet on Friday.</b></blockquote>\n— notes.md\n\n"
        "Other places that may answer:\n<blockquote>Meetings are in room 4.</blockquote>\n— rooms.md"
    ]
    russian = shown(UNSURE_PHRASE, "ru")
    assert russian.startswith("Не уверен. Возможно, ответ такой:\nFriday\n") and "может быть и здесь:" in russian


def test_a_list_is_its_own_quote():
    assert to_messages(answers.render(LIST, "en")) == [
        f"<blockquote>{LIST.text}</blockquote>\n— guide.pdf, p. 1\n— guide.pdf, p. 2"
    ]


def test_a_conflict_shows_both_sources_with_speaker_and_date():
    assert shown(CONFLICT) == (
        "Monday\nWe meet on Monday.\n— Anna, 2025-03-01\n\n"
        "Another source disagrees: Friday\nWe meet on Friday.\n— rules.pdf, p. 3, library hr, 2025-03-01"
    )


def test_the_closest_passage_is_marked_as_no_answer():
    html = to_messages(answers.render(REFUSAL, "en"))[0]
    assert html.startswith("I don't know. This is not an answer, only the closest passage:\n<blockquote>We meet")
    assert "<b>" not in html


def test_why_gives_the_steps_and_every_fact():
    chain = replace(MONDAY, explanation=("Anna moved it", "It was on Friday"), citations=(TOLD, RULE))
    lines = shown(chain, render=answers.render_why).splitlines()
    assert lines[1:3] == ["1. Anna moved it", "2. It was on Friday"]
    assert {TOLD.quote, RULE.quote} <= set(lines[3:])


def test_why_names_the_module_and_a_sentence_that_it_composed():
    composed = replace(MONDAY, sentence="Anna meets on Monday.", answerer="brain2text")
    first, *_, last = shown(composed, render=answers.render_why).splitlines()
    assert (first, last) == ("Anna meets on Monday.", "Found by the brain2text module, confidence 90%.")


def test_other_answers_have_their_sources():
    assert shown(replace(FRIDAY, alternatives=(replace(MONDAY, unsure=True),)), render=answers.render_alternatives) == (
        "Less likely answers:\n\nMonday\nWe meet on Monday.\n— Anna, 2025-03-01"
    )
