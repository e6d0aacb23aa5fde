"""The words by which people mean themselves, or the one they speak to."""

from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import STOP_WORDS, words
from knowqa_engine.language.tree import GRAMMARS

FIRST_PERSON = frozenset().union(*(grammar.first_person for grammar in GRAMMARS.values()))
_SECOND_PERSON = frozenset("you your yours u ur ты твой".split())


def is_personal(text: str) -> bool:
    """Whether it says "I", "me" or "my"."""
    return _has(text, FIRST_PERSON)


def person_named(phrase: str) -> int | None:
    """1 for a phrase that is only "me" or "у меня", and 2 for "you"."""
    if all(word in STOP_WORDS or _has(word, FIRST_PERSON | _SECOND_PERSON) for word in words(phrase)):
        return 1 if _has(phrase, FIRST_PERSON) else 2 if _has(phrase, _SECOND_PERSON) else None
    return None


def _has(text: str, pronouns: frozenset[str]) -> bool:
    return any(word in pronouns or (not word.isascii() and lemma(word) in pronouns) for word in words(text))
