"""Weaves threads into a story, and types it as people do in a chat."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from knowqa_engine.training.stories import puzzles
from knowqa_engine.training.stories.cast import Cast, Thread
from knowqa_engine.training.stories.story import Story, StoryQuestion
from knowqa_engine.training.stories.values import relation_threads, topic_threads
from knowqa_engine.training.stories.world import world_threads

_EVERYDAY = {topic_threads: 10, relation_threads: 5, world_threads: 10, puzzles.join_threads: 2}
_SPATIAL = (puzzles.path_threads, puzzles.position_threads, puzzles.position_threads, puzzles.size_threads)
WITHHELD = 0.17  # the share of threads that are asked about and never told
MAX_QUESTIONS = 6


def story(language: str, rng: random.Random, only: Callable[[Cast], Iterator[Thread]] | None = None) -> Story:
    cast = Cast(language, rng)
    if only:
        kinds = [only]
    elif "space" in cast.words and cast.chance(0.15):
        kinds = [rng.choice(_SPATIAL)]
    else:
        kinds = rng.choices(list(_EVERYDAY), list(_EVERYDAY.values()), k=rng.choice((1, 1, 2)))
    threads = [thread for kind in dict.fromkeys(kinds) for thread in kind(cast)]
    questions: list[StoryQuestion] = []
    for thread in threads[1:]:
        if cast.chance(WITHHELD / (1 - 1 / len(threads))):
            questions += [StoryQuestion(question.text, "unknown") for question in thread.questions]
            threads.remove(thread)
    threads += [Thread([cast.write(cast.words["noise"])]) for _ in range(rng.choice((0, 0, 1, 2)))]
    order = _interleaved(threads, rng)
    for number, thread in enumerate(threads):
        for question in thread.questions:
            support = tuple(order.index((number, each)) for each in question.support)
            steps = zip(support, pairwise(question.support), strict=False)
            antecedents = frozenset(at for at, (one, other) in steps if other in thread.glued and one < other)
            questions.append(replace(question, support=support, antecedents=antecedents))
    casual = cast.chance(0.35)
    sentences = tuple(_typed(cast, threads[thread].sentences[number], casual, ".") for thread, number in order)
    asked = rng.sample(questions, min(len(questions), MAX_QUESTIONS))
    typed = tuple(replace(each, text=_typed(cast, each.text, casual, "?"), told=len(sentences)) for each in asked)
    return Story(sentences, typed, f"everyday-{language}")


def _interleaved(threads: list[Thread], rng: random.Random) -> list[tuple[int, int]]:
    """(thread, sentence) in the order of telling."""
    waiting = {number: list(range(len(thread.sentences))) for number, thread in enumerate(threads)}
    order = []
    while choices := [number for number, rest in waiting.items() for _ in rest]:
        rest = waiting[number := rng.choice(choices)]
        order.append((number, rest.pop(0)))
        while rest and rest[0] in threads[number].glued:
            order.append((number, rest.pop(0)))
    return order


def _typed(cast: Cast, text: str, casual: bool, stop: str) -> str:
    if cast.chance(0.1):
        text = f"{cast.pick(cast.words['askers' if stop == '?' else 'openers'])} {text}"
    elif stop == "." and cast.chance(0.08):
        text = f"{text} {cast.pick(cast.words['closers'])}"
    if casual:
        return (text.lower() if cast.chance(0.7) else text) + stop * cast.chance(0.3)
    return text[0].upper() + text[1:] + stop
