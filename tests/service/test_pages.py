"""The admin page's view of an answer and of a list, without a browser."""

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import Episode
from knowqa_engine.service import listing, pages
from tests.answers import PASSAGE, REFUSAL, ROOMS, RULE, UNSURE_SENTENCE, WITH_TEXT, check_shown


def episode(id, text, kind="prose"):
    return Episode(id, Passage(text, kind=kind), 1, "notes", None, PASSAGE.time)


def rendered(answer, passages=()):
    episodes = {id: episode(id, text) for id, text in dict(passages).items()}
    page = pages.render("answer.html", question="", answer=answer, passages=episodes)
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


@given(st.integers(0, 60), st.integers(1, 9), st.integers())
def test_a_lists_pages_hold_each_item_once_and_none_is_empty(count, size, wanted):
    items = list(range(count))
    page = listing.Page(items, wanted, size)
    assert [item for number in range(page.last) for item in listing.Page(items, number + 1, size).shown] == items
    assert bool(page.shown) == bool(items)


@pytest.mark.parametrize(
    ("query", "expected"),
    [("137 CONTRACT", ["contract-137.pdf", "contract-1370.pdf"]), ("отчет", ["Отчёт_2024"]), ("🎉", ["🎉"]), ("%", [])],
)
def test_names_are_found_by_their_words(query, expected):
    assert listing.found(query, ["contract-1370.pdf", "contract-137.pdf", "Отчёт_2024", "🎉"], str) == expected


def test_rows_become_a_table_whose_cells_keep_their_columns():
    texts = ["Tea\nPrice: 2", "Cake\nSize: big\nPrice: 3\nPrice: 4: two"]
    ((_, table),) = listing.sections(episode(id, text, "row") for id, text in enumerate(texts))
    assert table.header == ["", "Size", "Price", "Price"]
    assert table.rows == [(0, ["Tea", "", "2", ""]), (1, ["Cake", "big", "3", "4: two"])]
