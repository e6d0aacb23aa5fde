"""The decision, on written-out proposals with no model loaded."""

from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine import Citation, Place
from knowqa_engine.ask.decide import MAX_PASSAGES, MAX_QUOTED_CHARS, Scored, Source, decide
from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.ask.question import Question
from knowqa_engine.language.terms import terms

QUESTION = Question("How much is the deposit?", "How much is the deposit?")
THRESHOLD = 0.4


def scored(chance, quote, text=None, shape=None, episode=1, document="rules", library=None, **more):
    citation = Citation(quote, document, Place(), None, datetime(2026, 1, 1, tzinfo=UTC), episode, library)
    about = frozenset(terms(quote)) - set(terms(text)) if text else frozenset()
    shape = shape or ("phrase" if text else "passage")
    return Scored(Proposal("reading", shape, text or quote, quote, (citation,), {}, about=about, **more), chance)


def decided(*sources):
    return decide(QUESTION, [Source(each, THRESHOLD) for each in sources])


def test_a_phrase_leads_unless_its_passage_is_much_likelier():
    passage = scored(0.9, quote := "The deposit is 200 euros.")
    assert decided([passage, scored(0.85, quote, "200 euros")]).text == "200 euros"
    assert decided([passage, scored(0.1, quote, "euros")]).text == quote


def test_a_section_that_does_not_show_the_best_passage_must_be_likelier_than_it():
    passage = scored(0.6, quote := "Pay at the desk.")
    sections = (scored(0.4, text, shape="section") for text in (f"Sign. {quote}", "Sign. " * 300 + quote))
    assert [decided([passage, each]).text == quote for each in sections] == [False, True]


def test_an_unsure_verdict_gives_way_to_its_sentence():
    passage = scored(0.9, quote := "Dogs are welcome.")
    texts = [decided([passage, scored(chance, quote, "yes", "verdict")]).text for chance in (0.9, 0.7)]
    assert texts == ["yes", quote]


def test_a_yes_is_never_given_from_a_negated_clause():
    for quote, is_given in [("There is no deposit.", False), ("There is a deposit, and no fee.", True)]:
        answer = decided([scored(0.9, quote), scored(0.99, quote, "yes", "verdict")])
        assert answer.text == ("yes" if is_given else quote)


def test_no_verdict_is_given_from_a_negation_with_an_exception():
    quote = "Nobody except students pays a deposit."
    assert decided([scored(0.9, quote), scored(0.99, quote, "no", "verdict")]).text == quote


def test_a_verdict_with_no_passage_beside_it_is_held_to_the_same():
    cases = [(0.9, "Dogs are welcome."), (0.7, "Dogs are welcome."), (0.99, "There is no deposit.")]
    texts = [decided([scored(chance, quote, "yes", "verdict")]).text for chance, quote in cases]
    assert texts == ["yes", "Dogs are welcome.", "There is no deposit."]


def test_closest_is_shown_only_when_it_is_close():
    near, far = (decided([scored(chance, "Rent is due.")]) for chance in (0.3, 0.02))
    assert (near.text, near.closest.quote, far.text, far.closest) == (None, "Rent is due.", None, None)


def test_a_later_document_supersedes_and_the_earlier_is_not_cited():
    old, new = "The deposit is 200 euros.", "The deposit is 350 euros."
    proposals = [
        scored(0.7, old, "200 euros"),
        scored(0.7, old),
        scored(0.5, new, "350 euros", episode=2, document="new"),
    ]
    answer = decided(proposals)
    assert (answer.text, answer.alternatives[0].text) == ("350 euros", "200 euros")
    assert [each.quote for each in answer.citations] == [new]


def test_a_later_line_of_the_same_document_does_not():
    lines = scored(0.9, "The deposit is 200.", "200"), scored(0.8, "The deposit is 350.", "350", episode=2)
    assert decided(lines).text == "200"


def test_a_later_denial_ends_an_answer():
    told = scored(0.9, "The deposit is 200.", "200", document=None)
    denial = scored(0.2, "The deposit is not 200.", "200", episode=2, document=None, withdraws=True)
    assert decided([told, denial]).text is None


def test_a_later_opinion_supersedes_nothing():
    told = scored(0.9, "The deposit is 200.", "200", document=None)
    assert decided([told, scored(0.8, "I think the deposit should be 5.", "5", episode=2, document=None)]).text == "200"


def test_a_library_leads_a_later_fact_and_both_are_shown():
    library = scored(0.6, "The deposit is 200.", "200", library="rules")
    answer = decided([library], [scored(0.99, "The deposit is 5.", "5", episode=9, document=None)])
    assert (answer.text, answer.conflict.text) == ("200", "5")


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(5, 595)), max_size=8))
def test_an_answer_shows_at_most_three_passages_best_first_within_the_limit(drawn):
    passages = [scored(chance, f"<{n}>" + "x" * size, episode=n) for n, (chance, size) in enumerate(drawn)]
    answer = decided(passages)
    chances = [round(passages[each.episode].chance, 4) for each in answer.citations]
    assert chances == sorted(chances, reverse=True)
    assert len(chances) <= (MAX_PASSAGES if answer.unsure else 1)
    assert len("\n".join(each.quote for each in answer.citations)) <= MAX_QUOTED_CHARS
    assert bool(answer.citations) == (answer.text is not None)
    assert replace(answer, explanation=()) == replace(decided(passages[::-1]), explanation=())
