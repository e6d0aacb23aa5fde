"""Everyday stories in free wording, model-written and model-labelled, from `written/` and `contrasts/`.

A story is its messages, a line each, then lines of `? question | answer | message numbers`. The answer `-` means
that the messages do not say.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from knowqa_engine.language.detection import language_of
from knowqa_engine.language.terms import terms
from knowqa_engine.training.stories.story import Story, StoryQuestion

RETYPINGS = 3
KEPT_FOR_CALIBRATION = 0.25

_NAME = re.compile(r"(?<= )[A-ZА-Я][a-zа-яё]{2,}")


def load() -> tuple[list[Story], list[Story]]:
    """The stories that the network trains on, and those that it never sees, on which its evidence is weighed."""
    stories = _stories("written")
    random.Random(0).shuffle(stories)
    kept = int(len(stories) * KEPT_FOR_CALIBRATION)
    return stories[kept:], stories[:kept]


def contrasts() -> tuple[list[Story], list[Story]]:
    """Near misses and unannounced corrections: those that the readers train on, and those that weigh the evidence."""
    stories = _stories("contrasts")
    return stories[::2], stories[1::2]


def _stories(folder: str) -> list[Story]:
    files = sorted((Path(__file__).parent / folder).glob("*.txt"))
    blocks = [block for file in files for block in file.read_text(encoding="utf-8").strip().split("\n\n")]
    return [_story(block.strip().splitlines()) for block in blocks]


def _story(lines: list[str]) -> Story:
    sentences = tuple(line for line in lines if not line.startswith("? "))
    questions = tuple(_question(line, len(sentences)) for line in lines if line.startswith("? "))
    return Story(sentences, questions, f"written-{language_of(' '.join(sentences))}")


def _question(line: str, told: int) -> StoryQuestion:
    text, answer, *numbers = (part.strip() for part in line.removeprefix("? ").split("|"))
    if answer == "-":
        return StoryQuestion(text, "unknown", told=told)
    support = tuple(int(number) - 1 for number in numbers[0].split())
    antecedents = frozenset(one for one, other in pairwise(support) if one < other)
    if answer in ("yes", "no"):
        return StoryQuestion(text, answer, (), support, told, antecedents)
    return StoryQuestion(text, "mention", (answer,), support, told, antecedents)


def retyped(story: Story, way: int, rng: random.Random) -> Story:
    """The story as written, in bare lower case, or in full sentences. The last two have other digits."""
    digits = str.maketrans("3456789", "".join(rng.sample("3456789", 7)))

    def typed(text: str, stop: str) -> str:
        bare = re.sub(r"[.?!]$", "", text).translate(digits)
        return (text, bare.lower(), bare[:1].upper() + bare[1:] + stop)[way]

    questions = tuple(
        replace(each, text=typed(each.text, "?"), answers=tuple(typed(answer, "") for answer in each.answers))
        for each in story.questions
    )
    return replace(story, sentences=tuple(typed(text, ".") for text in story.sentences), questions=questions)


def withheld(story: Story) -> Iterator[Story]:
    """For each plain question, the story without the messages that bear on it: only look-alikes are left."""
    for question in story.questions:
        if question.outcome == "mention" and len(question.support) == 1:
            shared = [set(terms(question.text)).intersection(terms(text)) for text in story.sentences]
            needed = shared[question.support[0]]
            rest = [text for text, has in zip(story.sentences, shared, strict=True) if has and len(has) < len(needed)]
            if rest and not any(question.answers[0] in text for text in rest):
                yield Story(tuple(rest), (StoryQuestion(question.text, "unknown", told=len(rest)),), story.source)


def misdirected(stories: Sequence[Story], rng: random.Random) -> Iterator[Story]:
    """Stories that name somebody, with what other stories ask of other people: the name is known, the answer is not."""
    named = [
        (story, each.text, found[0])
        for story in stories
        for each in story.questions
        if (found := _NAME.search(each.text))
    ]
    for story, _, name in named:
        _, question, other = rng.choice([each for each in named if each[0].source == story.source])
        told = " ".join(story.sentences)
        if name in told and set(terms(question)).isdisjoint(terms(told)):
            asked = StoryQuestion(question.replace(other, name), "unknown", told=len(story.sentences))
            yield replace(story, questions=(asked,))
