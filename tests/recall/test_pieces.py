from datetime import UTC, datetime

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.documents import Passage
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.recall.nearest import Nearest
from knowqa_engine.recall.pieces import MAX_PIECE_CHARS, pieces_of
from knowqa_engine.records import Episode


@given(st.lists(st.integers(1, 150), min_size=1, max_size=12))
def test_pieces_hold_every_sentence_once_and_are_short_enough_to_quote(lengths):
    text = " ".join("Some" + " word" * length + "." for length in lengths)
    pieces = pieces_of(Episode(1, Passage(text), 1, "notes", None, datetime.now(UTC)))
    assert [span for piece in pieces for span in piece.sentences] == sentence_spans(text)
    assert all(len(piece.text) <= MAX_PIECE_CHARS or len(piece.sentences) == 1 for piece in pieces)


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=40))
def test_the_nearest_vectors_are_those_that_were_put_and_not_discarded(steps):
    nearest, held, axes = Nearest(), set(), np.eye(10, dtype=np.float32)
    for number, is_put in steps:
        nearest.put((number, 0), axes[number]) if is_put else nearest.discard((number, 0))
        (held.add if is_put else held.discard)(number)
    assert {number for number, _ in nearest.search(axes[0], 10)} == held
    assert all(nearest.search(axes[number], 1) == [(number, 0)] for number in held)
