"""A message that only puts right a slip in the one before: "sorry, 8802"."""

import re

from knowqa_engine.language.en import denying as english
from knowqa_engine.language.intent import intent_of
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.ru import denying as russian
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.tree import GRAMMARS

_MAX_WORDS, _MAX_CHARS = 4, 80
_MARK = rf"(?:\b(?:{english.SLIP}|{russian.SLIP})\b|\*)"
_MENDING = re.compile(rf"(?i)(?:[\s,!.]*{_MARK})++[\s,:!.-]*(?P<after>.+)|(?P<before>.+?)[\s,]*{_MARK}\W*")
_TIME_WORDS = frozenset().union(*(grammar.time_words for grammar in GRAMMARS.values()))


def corrects(message: str, fact: str) -> bool:
    """`fact` is its writer's previous message. A correction is told as a reply to it."""
    found = _MENDING.fullmatch(message.strip()) if len(message) <= _MAX_CHARS and "?" not in message else None
    value = found and (found["after"] or found["before"])
    if not (value and 0 < len(words(value)) <= _MAX_WORDS and is_stated(value)):
        return False
    is_bare = {_is_value(word) for word in words(value) if terms(word)} == {True}
    return (is_bare and any(map(_is_value, words(fact)))) or intent_of(message) in ("unsure", "statement")


def _is_value(word: str) -> bool:
    """A number or a time."""
    return any(map(str.isdigit, word)) or lemma(word) in _TIME_WORDS
