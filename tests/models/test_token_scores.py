"""Answer spans from a reader's marks, written out with no model."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.models.token_scores import TokenScores

WORDS, PIECES = r"\w+|\S", r"\w{1,3}|\S"


def marked(text, answer, pattern=WORDS, strength=8.0):
    tokens = np.array([match.span() for match in re.finditer(pattern, text)])
    start = text.index(answer)
    return TokenScores(tokens, strength * (tokens == (start, start + len(answer))))


def best(marks, text):
    return text[slice(*marks.best_spans(text, [(0, len(text))])[0].span)]


@pytest.mark.parametrize(
    ("text", "pointed", "expected"),
    [
        ("Shells hold oxygen-18 in the cold.", "-18", "oxygen-18"),
        ("We open at 9:30 daily.", "30", "9:30"),
        ("He wrote «We are beggars» last.", "«We are beggars", "«We are beggars»"),
        ("Ask a physician (Arzt) first.", "physician (Arzt", "physician (Arzt)"),
        ("Ask a (very) old physician.", "very) old physician", "(very) old physician"),
        ("Ask a physician (Arzt) first.", "Arzt", "Arzt"),
        ("It is in the drawer.", "the drawer.", "the drawer"),
    ],
)
def test_a_span_has_whole_words_and_closed_brackets(text, pointed, expected):
    assert best(marked(text, pointed), text) == expected


@pytest.mark.parametrize(("pattern", "other_pattern"), [(WORDS, PIECES), (PIECES, WORDS)])
def test_the_surer_of_two_readers_wins_whatever_their_tokens(pattern, other_pattern):
    text = "Trains leave Amsterdam Centraal for Rotterdam hourly."
    unsure, sure = marked(text, "Rotterdam", pattern, 3.0), marked(text, "Amsterdam Centraal", other_pattern)
    assert best(unsure.averaged(sure), text) == best(sure.averaged(unsure), text) == "Amsterdam Centraal"


def test_marks_move_from_an_excerpt_to_their_passage():
    excerpt, passage = "Keys: It is in the safe.", "We have one key. It is in the safe."
    moved = marked(excerpt, "the safe").moved([(6, 24)], [(17, 35)])
    assert best(moved, passage) == "the safe"
    assert moved.tokens.min() == 17


@given(st.lists(st.tuples(st.floats(-20, 20), st.floats(-20, 20)), min_size=2, max_size=60), st.data())
def test_spans_are_the_best_within_their_sentences(logits, data):
    text = "w " * len(logits)
    cut = data.draw(st.integers(1, len(logits) - 1))
    allowed = [(0, 2 * cut - 1), (2 * cut, len(text) - 1)]
    tokens = np.array([(2 * number, 2 * number + 1) for number in range(len(logits))])
    first, second = TokenScores(tokens, np.array(logits)).best_spans(text, allowed)
    assert first.margin == max(
        logits[start][0] + logits[end][1]
        for start in range(len(logits))
        for end in range(start, min(start + 30, cut if start < cut else len(logits)))
    )
    assert first.span[1] <= second.span[0] or second.span[1] <= first.span[0]
    assert all(any(a <= each.span[0] and each.span[1] <= b for a, b in allowed) for each in (first, second))
    assert 0 < first.probability + second.probability <= 1 + 1e-9
