from dataclasses import replace
from datetime import datetime

from bot import answers
from bot.markup import to_messages
from knowqa_engine import Answer, Citation, Place
from tests.bot.telegram_html import parse_html

NOON = datetime(2025, 3, 1, 12).astimezone()
RULE = Citation("We meet on Friday.", "rules.pdf", Place(page=3), None, NOON, 1, "library:hr", highlight=(11, 17))
TOLD = Citation("We meet on Monday.", None, Place(), "Anna", NOON, 2, highlight=(11, 17))
FRIDAY = Answer("Friday", "We meet on Friday.", 0.9, "knowledgebot", (RULE,))
MONDAY = Answer("Monday", "We meet on Monday.", 0.9, "knowledgebot", (TOLD,))


def shown(answer, language="en", render=answers.render):
    (html,) = to_messages(render(answer, language))
    return parse_html(html).text


def test_the_answer_then_the_quote_then_the_place():
    assert to_messages(answers.render(FRIDAY, "en")) == [
        "<b>Friday</b>\n<blockquote>We meet on <b>Friday</b>.</blockquote>\n— rules.pdf, p. 3, library hr"
    ]
    assert shown(FRIDAY, "ru").endswith("— rules.pdf, с. 3, библиотека hr")


def test_a_middling_confidence_is_worded():
    assert shown(replace(FRIDAY, confidence=0.45)).startswith("Friday (I'm not sure)\n")


def test_a_conflict_shows_both_sources_with_speaker_and_date():
    assert shown(replace(MONDAY, citations=(TOLD, RULE), conflict=FRIDAY)) == (
        "Monday\nWe meet on Monday.\n— Anna, 2025-03-01\n\n"
        "Another source disagrees: Friday\nWe meet on Friday.\n— rules.pdf, p. 3, library hr, 2025-03-01"
    )


def test_the_closest_passage_is_marked_as_no_answer():
    html = to_messages(answers.render(Answer(None, refusal="not_found", closest=RULE), "en"))[0]
    assert html.startswith("I don't know. This is not an answer, only the closest passage:\n<blockquote>We meet")
    assert "<b>" not in html


def test_why_gives_the_steps_and_every_fact():
    chain = replace(MONDAY, explanation=("Anna moved it", "It was on Friday"), citations=(TOLD, RULE))
    lines = shown(chain, render=answers.render_why).splitlines()
    assert lines[1:3] == ["1. Anna moved it", "2. It was on Friday"]
    assert {TOLD.quote, RULE.quote} <= set(lines[3:])


def test_other_answers_have_their_sources():
    assert shown(replace(FRIDAY, alternatives=(MONDAY,)), render=answers.render_alternatives) == (
        "Less likely answers:\n\nMonday\nWe meet on Monday.\n— Anna, 2025-03-01"
    )
