"""Calibrates the reader's confidence, and sets the threshold below which it refuses."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from knowqa_engine.calibration import Calibrator
from knowqa_engine.knowledgebot.inquiry import Inquiry
from knowqa_engine.knowledgebot.reader import Reader
from knowqa_engine.knowledgebot.reading import SURE
from knowqa_engine.knowledgebot.readings import readers
from knowqa_engine.knowledgebot.signals import signals
from knowqa_engine.language.terms import STOP_WORDS, words
from knowqa_engine.models import Models
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.recall.search import Recalled, recall, recall_in
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration, squad
from knowqa_engine.training.reader_data import held_out, taught
from knowqa_engine.training.trials import Kind, Trial, index_of, trials

SEED = 0
RIGHT_F1 = 0.5
# Some of the English "off-topic" trials are general enough to have an answer, so they are held to less.
OFF_TOPIC_REFUSED = {"en": 0.9, "ru": 0.96}
LEAST_CONFIDENCE = 0.2
ENGLISH_TRIALS = {"train-newwiki-en": 7000, "train-tydi-en": 2500, "train-reddit-en": 1500}
MULTILINGUAL_TRIALS = {"train-tydi-ru": 700, "train-newwiki-en": 700}
GARBLED_TRIALS = 0.4


@dataclass(frozen=True)
class Record:
    """The candidates' signals and F1 after each step of one inquiry."""

    kind: Kind
    steps: list[tuple[np.ndarray, np.ndarray]]


def record(data: Path, counts: Mapping[str, int], reader: Reader, reranker: Reranker | None) -> list[Record]:
    return [
        _record(trial, recall(trial.question, [trial.index]), reader, reranker)
        for name, count in counts.items()
        for trial in tqdm(trials(squad.load(data / "qa" / f"{name}.json"), count, random.Random(SEED)), name, count)
    ]


def record_multilingual(data: Path, counts: Mapping[str, int], reader: Reader, reranker: Reranker) -> Iterator[Record]:
    """Trials of the questions that the adapter did not train on. Few are Russian, so English ones make up the rest."""
    for name, count in counts.items():
        rng, articles, language = random.Random(SEED), held_out(data, name), name[-2:]
        padding = index_of(taught(data, name))
        for trial in tqdm(trials(articles, count, rng), name, count):
            # Alone, the held-out articles make only small memories.
            indexes = [trial.index, padding] if len(trial.index.entries) > 10 and rng.random() < 0.3 else [trial.index]
            garble = language == "en" and rng.random() < GARBLED_TRIALS
            searched = _garbled(trial, rng) if garble else trial.question
            yield _record(trial, recall_in(language, searched, indexes), reader, reranker)


def _garbled(trial: Trial, rng: random.Random) -> str:
    """The question with some words replaced by others of the memory, as a word-by-word translation leaves it."""
    asked = words(trial.question)
    held = [
        word for entry in trial.index.entries.values() for word in words(entry.episode.text) if word not in STOP_WORDS
    ]
    return " ".join(word if word in STOP_WORDS or rng.random() > 0.3 else rng.choice(held or asked) for word in asked)


def _record(trial: Trial, recalled: Recalled, reader: Reader, reranker: Reranker | None) -> Record:
    inquiry = Inquiry(trial.question, recalled)
    steps = [
        (signals(inquiry), np.array([squad.f1(each.text, trial.answers) for each in inquiry.candidates]))
        for _ in (inquiry.steps(reader, reranker) if recalled.hits else ())
        if inquiry.candidates
    ]
    return Record(trial.kind, steps)


def fit(records: list[Record], language: str) -> Calibrator:
    steps = [step for each in records for step in each.steps]
    rows, scores = (np.concatenate(part) for part in zip(*steps, strict=True))
    calibrator = calibration.fit(rows, scores >= RIGHT_F1, SEED)
    off_topic = [outcome(each, calibrator)[0] for each in records if each.kind == "off_topic"]
    threshold = max(np.quantile(off_topic, OFF_TOPIC_REFUSED[language]), LEAST_CONFIDENCE)
    return replace(calibrator, threshold=np.array([threshold], np.float32))


def outcome(record: Record, calibrator: Calibrator) -> tuple[float, float]:
    """The confidence and F1 of the answer, had the inquiry stopped as soon as it was sure."""
    confidence, score = 0.0, 0.0
    for rows, scores in record.steps:
        probabilities = calibrator.probabilities(rows)
        confidence, score = probabilities.max(), scores[probabilities.argmax()]
        if confidence >= SURE:
            break
    return confidence, score


def train(data: Path, out: Path) -> None:
    models = Models(Settings())
    fit(record(data, ENGLISH_TRIALS, *readers(models, "en")), "en").save(out / "en.safetensors")
    russian = list(record_multilingual(data, MULTILINGUAL_TRIALS, *readers(models, "ru")))
    fit(russian, "ru").save(out / "ru.safetensors")
