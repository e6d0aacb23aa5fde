"""Turns English readings half Russian, word by word, so that the reader learns to match across the languages."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from knowqa_engine.language.terms import terms
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.recall.glossary import Glossary
from knowqa_engine.training.reader_examples import Example

SWITCHED_SHARE = 0.85

_WORD = re.compile(r"(?i)\bhow (?:many|much)\b|\b[a-z]+\b")
_FUNCTION_WORDS = dict(
    pair.split(":")
    for pair in (
        "how many:сколько,how much:сколько,what:что,which:какой,who:кто,whom:кого,whose:чей,when:когда,where:где,"
        "why:почему,how:как,in:в,on:на,with:с,from:из,for:для,about:о,and:и,or:или,but:но,was:был,were:были"
    ).split(",")
)


class Switcher:
    def __init__(self, russian_texts: Iterable[str], rng: random.Random) -> None:
        glossary = Glossary(WordVectors.load())
        glossary.learn(dict(enumerate(re.sub("[A-Za-z]", " ", text) for text in russian_texts)))
        self._translations = cache(glossary.translations)
        self._rng = rng

    def question(self, example: Example) -> Example:
        return replace(example, question=_WORD.sub(self._switched, example.question))

    def text(self, example: Example) -> Example:
        cuts = sorted({len(example.text), *(edge for answer in example.answers for edge in answer)})
        text, moved = "", {}
        for start, end in zip([0, *cuts], cuts, strict=False):
            text += _WORD.sub(self._switched, example.text[start:end])
            moved[end] = len(text)
        return Example(example.question, text, tuple((moved[start], moved[end]) for start, end in example.answers))

    def _switched(self, match: re.Match[str]) -> str:
        word = match[0].lower()
        found = self._translations(word)[:2] if terms(word) else _FUNCTION_WORDS.get(word, "").split()
        if not found or self._rng.random() > SWITCHED_SHARE:
            return match[0]
        chosen = self._rng.choice(found)
        return chosen.capitalize() if match[0][0].isupper() else chosen
