"""Matches a name or a loanword across the two alphabets: Гарвард and Harvard."""

import re
from difflib import SequenceMatcher

_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыэюя"
_LATIN = "a b v g d e j z i i k l m n o p r s t u f h s ch sh sh i e u ia".split()
_ROMANISED = str.maketrans({**dict(zip(_CYRILLIC, _LATIN, strict=True)), "ъ": "", "ь": ""})
_SPELLINGS = {"dj|zh": "j", "ph": "f", "th": "t", "x": "ks", "c(?=[eiy])|sc?h|z": "s", "[ck]h|[cq]": "k", "y": "i"}
_RESPELLINGS = [(re.compile(old), new) for old, new in {**_SPELLINGS, "w": "v", r"(.)\1": r"\1"}.items()]
# Letters that stand for one another in transcription become one, and those that come and go are dropped.
_SKELETON = str.maketrans("ghj", "kkk", "aeiouv")
_LEAST_LETTERS = 4
_LEAST_LIKENESS = 0.7


def sound(word: str) -> str:
    """A rough pronunciation of a lower-case word, in Latin letters."""
    word = word.translate(_ROMANISED)
    for pattern, replacement in _RESPELLINGS:
        word = pattern.sub(replacement, word)
    return word


def skeleton(sounded: str) -> str:
    """A key that words which sound alike share."""
    return sounded.translate(_SKELETON)


def sound_alike(first: str, second: str) -> bool:
    long_enough = min(len(first), len(second)) >= _LEAST_LETTERS
    return first == second or (long_enough and SequenceMatcher(None, first, second).ratio() >= _LEAST_LIKENESS)
