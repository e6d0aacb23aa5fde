"""The words of closed answers, such as "yes" and "three", by language."""

from knowqa_engine.language.en import closed as english
from knowqa_engine.language.ru import closed as russian

CLOSED = {"en": english, "ru": russian}


def is_word(text: str, word: str | None) -> bool:
    """Whether it is this English word in either language."""
    return any(text == closed.WORDS.get(word) for closed in CLOSED.values())
