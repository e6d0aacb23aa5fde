"""Names, as capitals show them, and whether a text has one in any of its forms."""

import re

from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import terms, words

_CAPITALISED = re.compile(r"(?<![\w@./-])[A-ZА-ЯЁ][\w-]*(?: [A-ZА-ЯЁ\d][\w-]*|['’]s(?= [A-Z]))*")


def names_in(text: str) -> list[str]:
    """Each run of capitalised words, with any number after it. A sentence's first word counts, unless a stop word."""
    return [name for name in _CAPITALISED.findall(text) if terms(name)]


def spellings(word: str) -> set[str]:
    """Two forms of a name share one. A stemmer alone keeps «Седов» from «Седова», and «Павел» from «Павла»."""
    return {word} if word.isascii() else {word, lemma(word), *terms(word)}


def has_name(text: str, name: str) -> bool:
    """All its words, side by side in any order: Ivan Berg is not named by a list of Ivan Roe and Olga Berg."""
    wanted = [spellings(word) for word in words(name) if terms(word)]
    initials = {each[0] for forms in wanted for each in forms}
    said = [spellings(word) if word[0] in initials else set() for word in words(text) if terms(word)]
    runs = (said[start : start + len(wanted)] for start, forms in enumerate(said) if forms)
    return any(all(any(forms & theirs for theirs in run) for forms in wanted) for run in runs)
