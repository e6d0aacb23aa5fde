"""A question and its candidate triplets as arrays. Words are numbered afresh, so only sameness tells names apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np

from knowqa_engine.knowledgebot.episodic import EpisodicMemory, Trace, is_content
from knowqa_engine.knowledgebot.triplet import KINDS, ROLES, Mention

# A triplet's slots: its relation, its subject, then each argument.
RELATION, SUBJECT, FIRST_ARGUMENT = 0, 1, 2
MAX_SLOTS = 7
MAX_LEMMAS = 8
MAX_WORDS = 5
MAX_QUESTION_WORDS = 32

QuestionWord = tuple[str, str]  # form and lemma


@dataclass(frozen=True)
class Encoded:
    """Words are numbers into the example's own vocabulary. 0 is padding everywhere."""

    question: np.ndarray  # [word, (form, lemma, 1 if it is a content word)]
    lemmas: np.ndarray  # [triplet, slot, lemma], head first
    words: np.ndarray  # [triplet, slot, word]: the predicate, or an argument's preposition
    traits: np.ndarray  # [triplet, slot, (entity, kind, role, plural)]
    flags: np.ndarray  # [triplet, (negated, uncertain, derived, sentence)]


def encode(
    question: Sequence[QuestionWord], traces: Sequence[Trace], memory: EpisodicMemory
) -> tuple[Encoded, list[str]]:
    """The arrays and their vocabulary."""
    vocabulary, entities = _Numbers([""]), _Numbers([()])
    slots = min(FIRST_ARGUMENT + max(len(trace.triplet.arguments) for trace in traces), MAX_SLOTS)
    lemmas = np.zeros((len(traces), slots, MAX_LEMMAS), np.int16)
    words = np.zeros((len(traces), slots, MAX_WORDS), np.int16)
    traits = np.zeros((len(traces), slots, 4), np.int16)
    flags = np.zeros((len(traces), 4), np.int16)

    def put(array: np.ndarray, row: int, slot: int, items: Sequence[str]) -> None:
        numbers = [vocabulary[item] for item in items[: array.shape[2]]]
        array[row, slot, : len(numbers)] = numbers

    def put_mention(row: int, slot: int, mention: Mention, role: int) -> None:
        own = dict.fromkeys(filter(None, (mention.head, *filter(is_content, mention.lemmas))))
        put(lemmas, row, slot, list(own))
        traits[row, slot] = entities[tuple(sorted(own))], 2 + KINDS.index(mention.kind), role, mention.plural

    for row, (trace, sentence) in enumerate(zip(traces, _sentence_numbers(traces, memory), strict=True)):
        triplet = trace.triplet
        flags[row] = triplet.negated, triplet.uncertain, triplet.derived, sentence
        put(lemmas, row, RELATION, trace.relation)
        put(words, row, RELATION, triplet.predicate)
        traits[row, RELATION, 1] = 1
        put_mention(row, SUBJECT, triplet.agent, role=1)
        for slot, argument in enumerate(triplet.arguments[: slots - FIRST_ARGUMENT], FIRST_ARGUMENT):
            put_mention(row, slot, argument.mention, role=2 + ROLES.index(argument.role))
            put(words, row, slot, argument.marker.split())
    asked = [(vocabulary[form], vocabulary[base], is_content(base)) for form, base in question[:MAX_QUESTION_WORDS]]
    return Encoded(np.array(asked, np.int16), _trimmed(lemmas), _trimmed(words), traits, flags), list(vocabulary)


def _sentence_numbers(traces: Sequence[Trace], memory: EpisodicMemory) -> Iterator[int]:
    """They rise by 1 where a sentence directly follows the one before, and by 2 where others were told between."""

    def step(before: Trace, after: Trace) -> int:
        if before.episode == after.episode:
            return min(after.triplet.sentence - before.triplet.sentence, 2)
        return 1 if memory.following(before.episode) == after.episode else 2

    return accumulate(starmap(step, pairwise(traces)), initial=2)


def stack(examples: Sequence[Encoded]) -> dict[str, np.ndarray]:
    return {field.name: padded([getattr(each, field.name) for each in examples]) for field in fields(Encoded)}


def padded(arrays: Sequence[np.ndarray], fill: int = 0) -> np.ndarray:
    shape = np.max([array.shape for array in arrays], axis=0)
    result = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for number, array in enumerate(arrays):
        result[number][tuple(slice(size) for size in array.shape)] = array
    return result


def _trimmed(array: np.ndarray) -> np.ndarray:
    return array[..., : max((array > 0).sum(-1).max(), 1)].copy()


class _Numbers(dict[Any, int]):
    """Numbers its keys in the order they are first looked up."""

    def __init__(self, first: Sequence[object]) -> None:
        super().__init__((key, number) for number, key in enumerate(first))

    def __missing__(self, key: object) -> int:
        return self.setdefault(key, len(self))
