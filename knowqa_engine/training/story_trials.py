"""Trials that show the scorer when to trust Knowledgebot's network on a document."""

import random
import tomllib
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from knowqa_engine.training.labelled import Labelled, Told, Trial
from knowqa_engine.training.stories import babi, everyday
from knowqa_engine.training.stories.story import Story
from knowqa_engine.training.trials import SEED, as_a_note

CHAINS = Path(__file__).parent / "stories" / "chains.toml"
BABI_QUESTIONS = 30  # of each task as it is, and as many renamed
GENERATED_STORIES = {"en": 60, "ru": 40}


def on_stories(data: Path) -> Iterator[Trial]:
    """Each story as a file, up to the question."""
    rng = random.Random(SEED)
    for task in range(1, 21):
        stories = babi.load(data / "babi", task, "train")[::-1]
        for told in (stories, babi.renamed(stories[BABI_QUESTIONS:], rng)):
            yield from islice((each for story in told for each in _as_notes(story, most=1)), BABI_QUESTIONS)
    for language, count in GENERATED_STORIES.items():
        for _ in range(count):
            yield from _as_notes(everyday.story(language, rng))


def on_chains(data: Path) -> Iterator[Trial]:
    """What is proposed for the whole question, with no hop, is mostly somebody else's value or half the chain."""
    for case in tomllib.loads(CHAINS.read_text(encoding="utf-8"))["memory"]:
        facts = tuple(
            Told(text, speaker) for speaker, _, text in (line.partition(": ") for line in case.get("told", ()))
        )
        questions = tuple(
            Labelled("direct" if answers else "none-near", text, tuple(answers), tuple(answers))
            for text, *answers in case["questions"]
        )
        yield Trial(f"chains/{'en' if questions[0].text.isascii() else 'ru'}", questions, case["files"], facts)


def _as_notes(story: Story, most: int | None = None) -> Iterator[Trial]:
    for told, asked in groupby(story.questions, lambda question: question.told):
        yield as_a_note(story, story.sentences[:told], list(asked)[:most])
