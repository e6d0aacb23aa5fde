"""The admin page's view of an answer, without a browser."""

import lxml.html
import pytest

from knowqa_engine.service import pages
from tests.answers import PASSAGE, REFUSAL, ROOMS, RULE, UNSURE_SENTENCE, WITH_TEXT, check_shown


def rendered(answer, passages=()):
    page = pages.render("answer.html", question="", answer=answer, passages=dict(passages))
    return lxml.html.fromstring(page.body.decode())


@pytest.mark.parametrize("answer", WITH_TEXT.values(), ids=WITH_TEXT)
def test_every_shape_of_answer(answer):
    shown = rendered(answer).text_content().strip()
    check_shown(answer, shown)
    assert f"Found by the {answer.answerer} module" in shown


def test_only_the_first_of_an_unsure_answers_places_has_its_surroundings():
    page = rendered(UNSURE_SENTENCE, {PASSAGE.episode: f"Hello. {PASSAGE.quote}", ROOMS.episode: f"Hi. {ROOMS.quote}"})
    assert [each.text_content() for each in page.find_class("passage")] == [f"Hello. {PASSAGE.quote}", ROOMS.quote]
    assert page.xpath("//mark/text()") == [UNSURE_SENTENCE.text]


def test_the_closest_passage_is_marked_as_no_answer():
    page = rendered(REFUSAL)
    shown = page.text_content()
    assert shown.index("I don't know.") < shown.index("not an answer") < shown.index(RULE.quote)
    assert page.xpath("//mark") == []
