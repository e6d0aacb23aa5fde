"""Compares a question's words with the short labels of a document: column names, keys and headings."""

import re
from collections.abc import Set

from knowqa_engine.language.en import asking as english
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.terms import terms, words

FILLERS = frozenset(terms(f"{english.FILLERS} {russian.FILLERS}"))
REVERSALS = frozenset(terms(f"{english.REVERSALS} {russian.REVERSALS}"))

_HOW_TO = re.compile(f"{english.HOW_TO}|{russian.HOW_TO}", re.VERBOSE)
_LISTING = re.compile(f"{english.LISTING}|{russian.LISTING}")
_GROUPS = [frozenset(terms(line)) for line in (english.SYNONYMS + russian.SYNONYMS).splitlines()]
_SYNONYMS = {term: group.union(*(other for other in _GROUPS if term in other)) for group in _GROUPS for term in group}


def task_of(question: str) -> str | None:
    """What a how-to question wants done, without the words that ask; None for any other question."""
    plain = " ".join(words(question))
    asking = _HOW_TO.search(plain)
    if not asking:
        return None
    verb = asking[0].rpartition(" ")[2] if asking[0].startswith("как") else ""  # it is what shows a Russian how-to
    return f"{plain[: asking.start()]} {verb} {plain[asking.end() :]}"


def wants_a_list(question: str) -> bool:
    return bool(_LISTING.search(" ".join(words(question))))


def synonyms(term: str) -> frozenset[str]:
    return _SYNONYMS.get(term) or frozenset([term])


def is_among(term: str, found: Set[str]) -> bool:
    """A Russian heading has a noun where the question has a verb, and their stems differ at the end."""
    if term in found or term.isascii():
        return term in found
    alike = (sorted((term, other), key=len) for other in found if other[:4] == term[:4])
    return any(longer.startswith(shorter[:-1]) for shorter, longer in alike)


def other_stems(term: str) -> list[str]:
    """What other forms of the same Russian word may have been stemmed to."""
    return [] if term.isascii() else [re.sub(old, new, term, count=1) for old, new in russian.STEM_CHANGES]
