"""Finds the words with which a question asks."""

from collections.abc import Sequence

from knowqa_engine.language.en import interrogatives as english
from knowqa_engine.language.ru import interrogatives as russian

_PHRASES = {
    tuple(phrase.split()): kind
    for language in (english, russian)
    for kind, phrases in language.KINDS.items()
    for phrase in phrases.split(",")
}


def interrogatives(forms: Sequence[str]) -> list[tuple[str, slice]]:
    """What each asks for and where it stands among these folded words, in order, the longer phrase first."""
    return [
        (_PHRASES[phrase], slice(start, start + size))
        for start in range(len(forms))
        for size in (2, 1)
        if (phrase := tuple(forms[start : start + size])) in _PHRASES and (not start or _PHRASES[phrase] != "name")
    ]
