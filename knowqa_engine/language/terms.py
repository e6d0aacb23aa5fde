"""The stems by which texts are matched."""

import re
import threading
import unicodedata

import Stemmer

from knowqa_engine.language.en import words as english
from knowqa_engine.language.ru import words as russian

STOP_WORDS = english.STOP_WORDS | russian.STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
# Accents and stress marks are rarely typed. The breve stays, or й would become и.
_IGNORED = re.compile("[\u0300-\u0305\u0307-\u036f\u00ad]")
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")  # 10⁴ is not 104
_MAY_DECOMPOSE = re.compile("[^\x00-\x7fа-яА-ЯёЁ\xa0«»“”‘’–—…•]")


class _Stemmers(threading.local):
    def __init__(self) -> None:
        # No cache: it would keep the words of removed text.
        self.english = Stemmer.Stemmer("english", 0)
        self.russian = Stemmer.Stemmer("russian", 0)


_stemmers = _Stemmers()


def words(text: str) -> list[str]:
    """Lower-case words without accents, so that ё matches е."""
    if not text.isascii() and _MAY_DECOMPOSE.search(text):
        text = unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", _POWER.sub(" ", text))))
    return _WORD.findall(text.lower().replace("ё", "е"))


def terms(text: str) -> list[str]:
    """The stems of the content words, in order. Each stemmer leaves the other's alphabet alone."""
    return _stems([word for word in words(text) if word not in STOP_WORDS], text)


def terms_in_place(text: str) -> list[str]:
    """The same with "" for each stop word, which shows what stands next to what."""
    return _stems([word * (word not in STOP_WORDS) for word in words(text)], text)


def _stems(found: list[str], text: str) -> list[str]:
    stems = _stemmers.english.stemWords(found)
    return stems if text.isascii() else _stemmers.russian.stemWords(stems)


def agree(one: str, other: str) -> bool:
    """Whether one text's terms are all in the other."""
    ours, theirs = (set(terms(text) or words(text)) for text in (one, other))
    return ours <= theirs or theirs <= ours
