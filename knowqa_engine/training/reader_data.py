"""Splits the public questions between the adapters and the scorer, which must meet them on questions new to them."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from knowqa_engine.training import squad
from knowqa_engine.training.size import sized, thinned
from knowqa_engine.training.squad import Article

# Every n-th article is kept from the Russian reader.
HELD_OUT_EVERY = {"train-newwiki-en": 8, "train-tydi-en": 12, "train-tydi-ru": 2}
# Every n-th English paragraph is kept from the judge, and is for the scorer.
SCORED_EVERY = {"train-newwiki-en": 4, "train-tydi-en": 6, "train-reddit-en": 20}


def taught(data: Path, name: str) -> list[Article]:
    every = HELD_OUT_EVERY.get(name)
    return [article for number, article in enumerate(_load(data, name)) if not every or number % every]


def held_out(data: Path, name: str) -> list[Article]:
    return _load(data, name)[:: HELD_OUT_EVERY[name]]


def english(data: Path, name: str, is_scored: bool) -> list[Article]:
    numbers = count()
    articles = (
        replace(
            each, paragraphs=tuple(p for p in each.paragraphs if (next(numbers) % SCORED_EVERY[name] == 0) == is_scored)
        )
        for each in _load(data, name)
    )
    return [each for each in articles if each.paragraphs]


def _load(data: Path, name: str) -> list[Article]:
    articles = squad.load(data / "qa" / f"{name}.json")
    few = (replace(each, paragraphs=each.paragraphs[: max(48 // len(articles), 4)]) for each in thinned(articles, 24))
    return sized(articles, list(few))
