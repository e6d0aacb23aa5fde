import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.language.segment import MAX_SENTENCE_CHARS, sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Reed met J. K. Smith in the U.S. Senate.", "They spoke."],
        ["It costs $3.50.", "Is that much?", "No!"],
        ['He said "Stop."', "She did not."],
        ["It began in 1920.[8]", "It ended soon."],
        ["1. Open the lid.", "Close it."],
        ["the key is in the drawer.", "the van is outside"],
        ["А. С. Пушкин жил в г. Москве.", "Он писал стихи."],
    ],
)
def test_sentences_are_split(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text('aB1я .!?\n"[]', max_size=60), st.sampled_from([1, 50]))
def test_no_character_is_lost_and_no_sentence_is_too_long(piece, times):
    text = piece * times
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(each) <= MAX_SENTENCE_CHARS and each == each.strip() and "\n" not in each for each in sentences)
