"""Calibrates the reader's confidence, and sets the thresholds below which it refuses."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from knowqa_engine.language.terms import STOP_WORDS, words
from knowqa_engine.local.readers import readers
from knowqa_engine.models.calibration import Calibrator
from knowqa_engine.models.registry import Models
from knowqa_engine.reading.judge import Judge
from knowqa_engine.reading.signals import signals
from knowqa_engine.reading.steps import Inquiry, Readers
from knowqa_engine.recall.search import Recalled, recall, recall_in
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration, squad
from knowqa_engine.training.reader_data import held_out, taught
from knowqa_engine.training.trials import Kind, Trial, everyday_trials, index_of, trials

SEED = 0
RIGHT_F1 = 0.5
# Some of the off-topic trials are general enough to have an answer, so real questions are refused more often.
OFF_TOPIC_REFUSED = 0.94
NEAR_MISS = 0.3  # how far a question on topic but with no answer counts as off topic
LEAST_CONFIDENCE = 0.12
ENGLISH_TRIALS = {"train-newwiki-en": 5000, "train-tydi-en": 1200, "train-reddit-en": 800}
MULTILINGUAL_TRIALS = {"train-tydi-ru": 900, "train-newwiki-en": 1200}
GARBLED_TRIALS = 0.4


@dataclass(frozen=True)
class Record:
    """The candidates' signals and F1 after each step of one inquiry."""

    kind: Kind
    steps: list[tuple[np.ndarray, np.ndarray]]


def record(data: Path, counts: Mapping[str, int], readers: Readers) -> list[Record]:
    return [
        _record(trial, recall(trial.question, [trial.index]), readers)
        for name, count in counts.items()
        for trial in tqdm(trials(squad.load(data / "qa" / f"{name}.json"), count, random.Random(SEED)), name, count)
    ]


def record_multilingual(data: Path, counts: Mapping[str, int], readers: Readers) -> Iterator[Record]:
    """Trials of the questions that the adapter did not train on. Few are Russian, so English ones make up the rest."""
    for name, count in counts.items():
        rng, articles, language = random.Random(SEED), held_out(data, name), name[-2:]
        padding = index_of(taught(data, name))
        for trial in tqdm(trials(articles, count, rng), name, count):
            # Alone, the held-out articles make only small memories.
            indexes = [trial.index, padding] if len(trial.index.entries) > 10 and rng.random() < 0.3 else [trial.index]
            garble = language == "en" and rng.random() < GARBLED_TRIALS
            searched = _garbled(trial, rng) if garble else trial.question
            yield _record(trial, recall_in(language, searched, indexes), readers, translated=garble)


def record_everyday(language: str, readers: Readers) -> Iterator[Record]:
    for trial in tqdm(everyday_trials(language, random.Random(SEED)), "everyday"):
        yield _record(trial, recall_in(language, trial.question, [trial.index]), readers)


def _garbled(trial: Trial, rng: random.Random) -> str:
    """The question with some words replaced by others of the memory, as a word-by-word translation leaves it."""
    asked = words(trial.question)
    held = [
        word for entry in trial.index.entries.values() for word in words(entry.episode.text) if word not in STOP_WORDS
    ]
    return " ".join(word if word in STOP_WORDS or rng.random() > 0.3 else rng.choice(held or asked) for word in asked)


def _record(trial: Trial, recalled: Recalled, readers: Readers, translated: bool = False) -> Record:
    inquiry = Inquiry(trial.question, recalled, translated)
    steps = [
        (signals(inquiry), np.array([squad.f1(each.text, trial.answers) for each in inquiry.candidates]))
        for _ in (inquiry.steps(readers) if recalled.hits else ())
        if inquiry.candidates
    ]
    return Record(trial.kind, steps)


def fit(records: list[Record], language: str) -> Judge:
    steps = [(rows, scores, [each.kind] * len(rows)) for each in records for rows, scores in each.steps]
    rows, scores, kinds = (np.concatenate(part) for part in zip(*steps, strict=True))
    right = calibration.fit(rows, scores >= RIGHT_F1, SEED)
    off_topic = calibration.fit(rows, (kinds == "off_topic") + NEAR_MISS * (kinds == "unanswerable"), SEED)
    judge = Judge(language, _with_threshold(right, LEAST_CONFIDENCE), off_topic)
    chosen = [_chosen(each, judge) for each in records if each.kind == "off_topic"]
    supports = [0.0 if row is None else judge.support(row) for row in chosen]
    return replace(judge, off_topic=_with_threshold(off_topic, float(np.quantile(supports, OFF_TOPIC_REFUSED))))


def _with_threshold(calibrator: Calibrator, threshold: float) -> Calibrator:
    return replace(calibrator, threshold=np.array([threshold], np.float32))


def _chosen(record: Record, judge: Judge) -> np.ndarray | None:
    """The signals of the answer, had the inquiry stopped as soon as it was sure."""
    chosen = None
    for number, (rows, _) in enumerate(record.steps):
        probabilities = judge.right.probabilities(rows)
        chosen = rows[probabilities.argmax()]
        if judge.is_sure(probabilities.max(), number):
            break
    return chosen


def train(data: Path, out: Path) -> None:
    models = Models(Settings())
    english, russian = readers(models, "en"), readers(models, "ru")
    fit([*record(data, ENGLISH_TRIALS, english), *record_everyday("en", english)], "en").save(out)
    fit([*record_multilingual(data, MULTILINGUAL_TRIALS, russian), *record_everyday("ru", russian)], "ru").save(out)
