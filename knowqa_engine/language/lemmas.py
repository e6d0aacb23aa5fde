"""Lemmas that depend on the form alone, so a word is the same word in a question and a statement, however tagged."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from knowqa_engine.language.en import inflection as english
from knowqa_engine.language.ru.forms import analyser

Lemmatizer = Callable[[str], str]

LEXICON = Path(__file__).parent.parent / "assets" / "parser" / "en" / "lemmas.json"

_RUSSIAN_WORD = re.compile(r"[а-я]+(?:-[а-я]+)*")
_ENGLISH_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")


def fold(word: str) -> str:
    """The spelling under which words are compared: lower case, е for ё, a straight apostrophe, no stress mark."""
    return word.lower().replace("ё", "е").replace("’", "'").replace("\u0301", "")


def lemma(form: str) -> str:
    """The lemma of a word of either language, by the shipped lexicon and pymorphy3."""
    return (_russian() if _RUSSIAN_WORD.fullmatch(fold(form)) else _english())(form)


@cache
def _english() -> Lemmatizer:
    return EnglishLemmatizer(json.loads(LEXICON.read_text(encoding="utf-8")))


@cache
def _russian() -> Lemmatizer:
    return RussianLemmatizer(_english())


class EnglishLemmatizer:
    """Looks a form up in the irregular forms, then in a treebank's lexicon, then strips a regular ending."""

    def __init__(self, lexicon: Mapping[str, str]) -> None:
        self._lexicon = {**lexicon, **english.IRREGULAR}

    def __call__(self, form: str) -> str:
        # Twice, so that "meetings" ends where "meeting" does.
        return self._step(self._step(fold(form)))

    def _step(self, word: str) -> str:
        if word in self._lexicon:
            return self._lexicon[word]
        if not _ENGLISH_WORD.fullmatch(word):
            return word
        known = next((base for base in _bases(word) if self._lexicon.get(base) == base), None)
        if known:
            return known
        for pattern, replacement in english.GUESSES:
            base, matched = pattern.subn(replacement, word)
            if matched:
                return base
        return word


def _bases(word: str) -> Iterator[str]:
    for pattern, replacement in english.ENDINGS:
        base, matched = pattern.subn(replacement, word)
        if matched:
            yield base


class RussianLemmatizer:
    """pymorphy3's likeliest normal form. Latin words inside Russian text get their English lemma."""

    def __init__(self, latin: Lemmatizer) -> None:
        self._morph = analyser()
        self._latin = latin

    def __call__(self, form: str) -> str:
        word = fold(form)
        if not _RUSSIAN_WORD.fullmatch(word):
            return self._latin(word)
        parses = self._morph.parse(word)
        # Chats are full of first names, and the corpus behind the scores is not: "Лене" is Лена, not лень.
        likely = [parse for parse in parses if parse.score >= parses[0].score / 2]
        best = next((parse for parse in likely if {"Name", "sing"} in parse.tag), parses[0])
        return fold(best.normal_form)
