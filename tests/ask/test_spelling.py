from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.ask.spelling import Speller, spelled_out
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.language.vocabulary import Vocabulary

TEXT = """Membership and reimbursement are handled by Maria. Paid time off (PTO) needs approval. Order AB-1002 is late.
Командировка оплачивается по чекам. The locker is in the hall."""


@cache
def speller():
    vocabulary = Vocabulary()
    vocabulary.count(TEXT, 1)
    return Speller([vocabulary], cache(WordVectors.load))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("how much is membrship", "how much is membership"),
        ("waht about reimbersment", "what about reimbursement"),
        ("whats the lokcer code pls", "what is the locker code please"),
        ("как оплачивается камандировка", "как оплачивается командировка"),
        ("status of ab1002 or AB 1002", "status of AB-1002 or AB-1002"),
    ],
)
def test_slips_are_mended(typed, meant):
    assert speller().mended(typed) == meant


@pytest.mark.parametrize(
    "typed",
    ["Where is Marta?", "where is marja", "is the hill steep", "status of AB1003", "mail lokcer@acme.test", "?"],
)
def test_names_real_words_and_other_codes_stay(typed):
    assert speller().mended(typed) == typed


@pytest.mark.parametrize("typed", ["how much pto", "how much paid time off"])
def test_an_acronym_of_the_memory_is_spelled_out_both_ways(typed):
    assert spelled_out(typed, speller().acronyms(typed)) == "how much paid time off (PTO)"


@given(st.text(max_size=60))
def test_any_text_is_taken(typed):
    mended = speller().mended(typed)
    assert bool(spelled_out(mended, speller().acronyms(mended)).strip()) == bool(typed.strip())


@given(st.lists(st.sampled_from(TEXT.split(". ")), max_size=4))
def test_a_vocabulary_keeps_nothing_of_what_was_counted_out(texts):
    vocabulary = Vocabulary()
    for change in (1, -1):
        for text in texts:
            vocabulary.count(text, change)
    assert not any(vars(vocabulary).values())
