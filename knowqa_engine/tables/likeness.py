"""How each word of a question bears on each column of a table: by its form, its sense and its vector."""

from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.language.vectors import WordVectors, unit
from knowqa_engine.recall.encoders import Encoder
from knowqa_engine.tables import values
from knowqa_engine.tables.asked import LANGUAGES, Asked, Word
from knowqa_engine.tables.columns import Column
from knowqa_engine.tables.conditions import have_one_root, share_a_root
from knowqa_engine.tables.keys import TOKEN, key
from knowqa_engine.tables.subjects import are_rivals, broader

# The first six need no vectors.
TIES = ("same", "root", "name", "cue", "broader", "unit", "sibling", "header", "header_lead", "cells", "looks", "rival")
STRENGTHS = np.array([1, 0.8, 0.9, 0.7, 0.45, 0.6], np.float32)
SIBLING, HEADER, HEADER_LEAD, CELLS, LOOKS_LIKE, RIVAL = range(len(STRENGTHS), len(TIES))
LOOKS = ("person", "place")


@dataclass(frozen=True)
class Profile:
    header: np.ndarray  # a vector for each word
    cells: np.ndarray  # their mean
    looks: np.ndarray  # how like each of `LOOKS` the cells are
    meanings: dict[str, np.ndarray]  # by the encoder's language


_profiles: WeakKeyDictionary[Column, Profile] = WeakKeyDictionary()  # each goes with its table


def plain_ties(word: Word, column: Column) -> tuple[bool, ...]:
    names, cues, spelled = word.sense.names, word.sense.cues, fold(word.text)
    return (
        not word.keys.isdisjoint(column.keys),
        not word.is_stop and any(_is_short_for(each, spelled) or have_one_root(each, word.key) for each in column.keys),
        not names.isdisjoint(column.subjects),
        not cues.isdisjoint(column.subjects),
        not word.sense.subjects.isdisjoint(column.broader),
        not word.is_stop and values.UNITS.get(spelled, "?")[0] == column.dimension,
    )


def ties(asked: Asked, columns: list[Column]) -> np.ndarray:
    """For each word and column, each of `TIES`."""
    found = np.zeros((len(asked.words), len(columns), len(TIES)), np.float32)
    wanting = np.array([[each in word.sense.subjects for each in LOOKS] for word in asked.words])
    wider = [broader(word.sense.subjects) for word in asked.words]
    is_content = np.array([not word.is_stop for word in asked.words])
    for at, column in enumerate(columns):
        seen = profile(column, asked.models.vectors)
        found[:, at, : len(STRENGTHS)] = [plain_ties(word, column) for word in asked.words]
        found[:, at, SIBLING] = [not each.isdisjoint(column.held) for each in wider]
        found[:, at, RIVAL] = [are_rivals(word.sense.subjects, column.subjects) for word in asked.words]
        found[:, at, HEADER] = (asked.vectors @ seen.header.T).max(1, initial=0) * is_content
        found[:, at, CELLS] = np.maximum(asked.vectors @ seen.cells, 0) * is_content
        found[:, at, LOOKS_LIKE] = (wanting * seen.looks).max(1)
    header = found[..., HEADER]
    found[..., HEADER_LEAD] = np.maximum(header - header.mean(1, keepdims=True), 0)
    return found


def strength(tied: np.ndarray) -> np.ndarray:
    """Of the strongest plain tie."""
    return (tied[..., : len(STRENGTHS)] * STRENGTHS).max(-1)


def header_shares(asked: Asked, column: Column) -> tuple[float, float]:
    """How much of a header, before any unit, the question has to the letter, and how much in sense."""
    label = TOKEN.findall(column.header.partition("(")[0].partition(",")[0])
    parts = [(each, sense) for each, sense in column.senses[: len(label)] if fold(each) not in STOP_WORDS]
    keys = {each for word in asked.words for each in word.keys}
    meant = {each for word in asked.words for each in word.sense.subjects} - {"thing"}
    literal = [share_a_root([key(each)], keys) for each, _ in parts]
    sensed = [is_said or bool(sense.names & meant) for is_said, (_, sense) in zip(literal, parts, strict=True)]
    return sum(literal) / (len(parts) or 1), sum(sensed) / (len(parts) or 1)


def cosines(asked: Asked, text: str, columns: list[Column], language: str) -> np.ndarray:
    """Between a text and each column, by the encoder of that language."""
    encoder, seen = Encoder(asked.models, language), [profile(each, asked.models.vectors) for each in columns]
    for column, each in zip(columns, seen, strict=True):
        if language not in each.meanings:
            shown = f"{column.header}: {column.sample[0][:40]}"
            each.meanings[language] = encoder.encode([shown], is_passage=True)[0]
    return np.array([each.meanings[language] for each in seen]) @ encoder.question(text)


def profile(column: Column, vectors: WordVectors) -> Profile:
    if (found := _profiles.get(column)) is None:
        said = _content(" ".join(cell[:80] for cell in column.sample[:12])) if column.kind == "text" else []
        cells = unit(vectors.embed(said).sum(0))
        looks = np.maximum(_samples(vectors) @ cells, 0)
        found = _profiles[column] = Profile(vectors.embed(_content(column.header)), cells, looks, {})
    return found


@cache
def _samples(vectors: WordVectors) -> np.ndarray:
    listed = (" ".join(each.SAMPLES[look] for each in LANGUAGES.values()).split() for look in LOOKS)
    return unit(np.array([vectors.embed(each).sum(0) for each in listed]))


def _content(text: str) -> list[str]:
    return [word for word in TOKEN.findall(text) if word.isalpha() and fold(word) not in STOP_WORDS]


def _is_short_for(short: str, word: str) -> bool:
    """As "ext" is for "extension"."""
    return len(short) >= 3 and word.startswith(short)
