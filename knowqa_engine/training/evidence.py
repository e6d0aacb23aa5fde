"""Learns to weigh the network's answer against the reader's, on stories that the network did not train on."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from knowqa_engine.knowledgebot.evidence import EVIDENCE, is_open, proposals
from knowqa_engine.knowledgebot.facts import reason
from knowqa_engine.language.terms import terms, words
from knowqa_engine.models import Models
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration
from knowqa_engine.training.examples import told
from knowqa_engine.training.stories import everyday, freehand
from knowqa_engine.training.stories.story import Question, Story

SEED = 1
GENERATED_STORIES = 300
THRESHOLD = 0.35


def train(out: Path) -> None:
    """`out` holds the network's weights already."""
    rng = random.Random(SEED)
    _, written = freehand.load()
    stories = [*written, *(each for story in written for each in freehand.withheld(story))]
    stories += [everyday.story("en", rng) for _ in range(GENERATED_STORIES)]
    signals, right = zip(*record(stories, Models(Settings(knowledgebot=out))), strict=True)
    judge = calibration.fit(np.concatenate(signals), np.concatenate(right), SEED)
    replace(judge, threshold=np.array([THRESHOLD], np.float32)).save(out / EVIDENCE)


def record(stories: Sequence[Story], models: Models) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for _, question, memory in tqdm(told(stories, models.parser), "evidence"):
        reasoned = reason(question.text, None, memory, models)
        if reasoned and is_open(reasoned):
            answers, signals = proposals(question.text, None, reasoned, memory, models)
            if answers:
                yield signals, np.array([_is_right(answer.text or "", question) for answer in answers])


def _is_right(text: str, question: Question) -> bool:
    """It has the labelled words and few others."""
    if question.outcome != "mention":
        return False
    said, wanted = (set(terms(each) or words(each)) for each in (text, question.answers[0]))
    return 3 * len(said & wanted) >= 2 * len(wanted) and len(said - wanted) <= 2
