"""Calibrates the reader's confidence, and sets the threshold below which it refuses."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from knowqa_engine.calibration import Calibrator
from knowqa_engine.knowledgebot.inquiry import Inquiry
from knowqa_engine.knowledgebot.reader import Reader
from knowqa_engine.knowledgebot.reading import SURE
from knowqa_engine.knowledgebot.signals import signals
from knowqa_engine.knowledgebot.texts import english_reading
from knowqa_engine.models import Models
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.recall.search import recall
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration, squad
from knowqa_engine.training.trials import Kind, trials

SEED = 0
RIGHT_F1 = 0.5
OFF_TOPIC_REFUSED = 0.96
LEAST_CONFIDENCE = 0.2
ENGLISH_TRIALS = {"train-newwiki-en": 7000, "train-tydi-en": 2500, "train-reddit-en": 1500}


@dataclass(frozen=True)
class Record:
    """The candidates' signals and F1 after each step of one inquiry."""

    kind: Kind
    steps: list[tuple[np.ndarray, np.ndarray]]


def record(data: Path, counts: Mapping[str, int], reader: Reader, reranker: Reranker | None) -> list[Record]:
    records = []
    for name, count in counts.items():
        articles = squad.load(data / "qa" / f"{name}.json")
        for trial in tqdm(trials(articles, count, random.Random(SEED)), name, total=count):
            inquiry = Inquiry(trial.question, recall(trial.question, [trial.index]))
            steps = [
                (signals(inquiry), np.array([squad.f1(each.text, trial.answers) for each in inquiry.candidates]))
                for _ in (inquiry.steps(reader, reranker) if inquiry.recalled.hits else ())
                if inquiry.candidates
            ]
            records.append(Record(trial.kind, steps))
    return records


def fit(records: list[Record]) -> Calibrator:
    steps = [step for each in records for step in each.steps]
    rows, scores = (np.concatenate(part) for part in zip(*steps, strict=True))
    calibrator = calibration.fit(rows, scores >= RIGHT_F1, SEED)
    off_topic = [outcome(each, calibrator)[0] for each in records if each.kind == "off_topic"]
    threshold = max(np.quantile(off_topic, OFF_TOPIC_REFUSED), LEAST_CONFIDENCE)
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
    reading = english_reading(Models(Settings()))
    fit(record(data, ENGLISH_TRIALS, reading.reader, reading.reranker)).save(out / "en.safetensors")
