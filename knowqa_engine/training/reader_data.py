"""Splits the training questions between the Russian reader and its calibration."""

from pathlib import Path

from knowqa_engine.training import squad
from knowqa_engine.training.squad import Article

# Every n-th article is kept from the reader.
HELD_OUT_EVERY = {"train-newwiki-en": 8, "train-tydi-en": 12, "train-tydi-ru": 2}


def taught(data: Path, name: str) -> list[Article]:
    every = HELD_OUT_EVERY.get(name)
    return [article for number, article in enumerate(_load(data, name)) if not every or number % every]


def held_out(data: Path, name: str) -> list[Article]:
    return _load(data, name)[:: HELD_OUT_EVERY[name]]


def _load(data: Path, name: str) -> list[Article]:
    return squad.load(data / "qa" / f"{name}.json")
