"""Learns to weigh the network's answer against the reader's, on stories that the readers did not train on."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from knowqa_engine.knowledgebot.episodic import is_content
from knowqa_engine.knowledgebot.evidence import EVIDENCE, is_open, proposals
from knowqa_engine.knowledgebot.facts import reason
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import words
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration
from knowqa_engine.training.examples import told
from knowqa_engine.training.stories import babi, everyday, freehand
from knowqa_engine.training.stories.story import Story, StoryQuestion

SEED = 1
GENERATED_STORIES = {"en": 250, "ru": 80}
BABI_STORIES = 20  # of each task
REPEATS = 3  # the examples are few, and a fit makes a fixed number of passes
THRESHOLD = 0.4


def train(data: Path, out: Path) -> None:
    """`out` holds the weights of the network and the readers already."""
    signals, right = zip(*record(trials(data), Models(Settings(knowledgebot=out))), strict=True)
    judge = calibration.fit(np.concatenate(signals * REPEATS), np.concatenate(right * REPEATS), SEED)
    replace(judge, threshold=np.array([THRESHOLD], np.float32)).save(out / EVIDENCE)


def trials(data: Path) -> list[Story]:
    """The network has seen only those of bAbI, which show when to trust it with a chain that the reader cannot see."""
    rng = random.Random(SEED)
    written = freehand.load()[1] + freehand.contrasts()[1]
    return [
        *written,
        *(each for story in written for each in freehand.withheld(story)),
        *(everyday.story(language, rng) for language, count in GENERATED_STORIES.items() for _ in range(count)),
        *(story for task in range(1, 21) for story in babi.load(data / "babi", task, "train")[:BABI_STORIES]),
        *freehand.misdirected(written, rng),
    ]


def record(stories: Sequence[Story], models: Models) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for _, question, memory in tqdm(told(stories, models.parser), "evidence"):
        reasoned = reason(question.text, None, memory, models)
        if reasoned and is_open(reasoned):
            answers, signals = proposals(question.text, None, reasoned, memory, models)
            if answers:
                yield signals, np.array([_is_right(answer.text or "", question) for answer in answers])


def _is_right(text: str, question: StoryQuestion) -> bool:
    """It has the labelled words and few others."""
    if question.outcome != "mention":
        return False
    said, wanted = (
        set(map(lemma, filter(is_content, words(each)))) or set(words(each)) for each in (text, question.answers[0])
    )
    return 3 * len(said & wanted) >= 2 * len(wanted) and len(said - wanted) <= 2
