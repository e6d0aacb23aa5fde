import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.language.tokens import token_spans


def tokens(text: str) -> list[str]:
    return [text[start:end] for start, end in token_spans(text, 0, len(text))]


@pytest.mark.parametrize(
    "value",
    ["Tr0ub4dor&3", "555-0142", "9:30", "$4.50", "1,200", "ben.li@example.org", "https://example.org/a?b=1", "клён42"],
)
def test_a_value_stays_whole(value: str) -> None:
    assert tokens(f"It is ({value}), or {value}.") == ["It", "is", "(", value, ")", ",", "or", value, "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("what's Ben's code?", "what 's Ben 's code ?"),
        ("It isn’t Ben’s.", "It is n’t Ben ’s ."),
        ("I can't, I'm out", "I ca n't , I 'm out"),
        ("the boys' room", "the boys ' room"),
        ("Dr. Lee left the U.S. today.", "Dr. Lee left the U.S. today ."),
        ("password:maple42", "password : maple42"),
        ("keys,wallet...phone", "keys , wallet ... phone"),
        ("«Пароль»—клён42", "« Пароль » — клён42"),
    ],
)
def test_clitics_and_punctuation_are_split_off(text: str, expected: str) -> None:
    assert tokens(text) == expected.split()


@settings(derandomize=True, max_examples=300)
@given(st.text("aбs1 .,'’:(—$@-n't\n", max_size=30) | st.text(max_size=30))
def test_tokens_cover_everything_but_space_once(text: str) -> None:
    assert all(tokens(text))
    assert "".join(tokens(text)) == "".join(text.split())
