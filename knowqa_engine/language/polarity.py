"""The words by which a clause denies or limits what it says."""

import re
from collections.abc import Set

from knowqa_engine.language.en import asking as english
from knowqa_engine.language.en import interrogatives as english_interrogatives
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.ru import interrogatives as russian_interrogatives
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms

_LIMITERS = "|".join(f"{english_interrogatives.LIMITERS} {russian_interrogatives.LIMITERS}".split())
_NEGATION = re.compile(rf"(?:{english.NEGATIONS}|{russian.NEGATIONS})(?! (?:{_LIMITERS})\b)", re.IGNORECASE)
_CONDITION = re.compile(f"{english.CONDITIONS}|{russian.CONDITIONS}", re.IGNORECASE)
_EXCEPTION = re.compile(f"{english.EXCEPTIONS}|{russian.EXCEPTIONS}", re.IGNORECASE)
_QUALIFIER = re.compile(rf"\b(?:{english.QUALIFIERS}|{russian.QUALIFIERS}) $", re.IGNORECASE)
_CLAUSE_START = re.compile(r"[,;:(—–!?] ?| - |\b(?:and|but|because|и|а|но) ")
_INSTEAD = re.compile(r" (?:but(?: rather)?|а) ")


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def is_conditional(text: str) -> bool:
    return bool(_CONDITION.search(text))


def is_denied(text: str, sentence: Span, offset: int) -> bool:
    """Whether a clause is negated before an offset in it."""
    return negations(_CLAUSE_START.split(text[sentence[0] : offset])[-1]) % 2 == 1


def affirmed(text: str, sentence: Span, phrase: Span) -> Span:
    """The least that can stand alone: Y of "not X but Y", and all of "not open on Mondays" for "Mondays"."""
    instead = _INSTEAD.search(text, *phrase)
    if instead and is_denied(text, sentence, instead.start() - 1):
        phrase = instead.end(), phrase[1]
    return sentence if is_denied(text, sentence, phrase[0]) else phrase


def exception_in(text: str) -> Span | None:
    """Where it says "except"."""
    found = _EXCEPTION.search(text)
    return found.span() if found else None


def denies_with_an_exception(sentence: str) -> bool:
    """As in "nobody except Ann"."""
    return bool(_NEGATION.search(sentence) and _EXCEPTION.search(sentence))


def denies(sentence: str, topic: Set[str]) -> bool:
    """Whether its clause that has the most of these terms is negated."""
    clause = max(_CLAUSE_START.split(sentence), key=lambda each: len(topic & set(terms(each))))
    return negations(clause) % 2 == 1


def qualified(text: str, sentence: Span, phrase: Span) -> Span:
    """The phrase with its "up to" or "except"."""
    qualifier = _QUALIFIER.search(text, sentence[0], phrase[0])
    return (qualifier.start(), phrase[1]) if qualifier else phrase
