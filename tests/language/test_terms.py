from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.language.terms import words


def test_words_lose_case_accents_and_stress():
    assert words("Ёлка — «мой» за́мок №5, Café 10⁴") == ["елка", "мой", "замок", "no5", "cafe", "10", "4"]


@given(st.text("aZ1_ -.еЕёЁйЙя\xa0«»“”‘’–—…•"))
def test_a_text_has_the_same_words_beside_an_accent(text):
    assert words(f"{text} é") == [*words(text), "e"]
