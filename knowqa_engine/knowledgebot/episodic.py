"""The episodic memory: the triplets of told facts in order, and the few of them that a question could be about."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from heapq import nlargest
from operator import attrgetter
from typing import ClassVar, Literal

from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.records import Episode

Position = tuple[datetime, int, int]  # when the episode was said, its id, and the triplet's number in it

_POSITION = attrgetter("position")

SEARCHED = 500  # of the last triplets, for each word of the question
BEST_MATCHES = 48
LATEST = 32  # for each word of the question, and each thing in a triplet found
NEARBY = 12  # for each such thing, just before that triplet
EXPANDED = 12  # triplets whose things are followed, in each round
FOLLOWING = 2  # facts after each of those
ROUNDS = 2
MAX_CANDIDATES = 192


@dataclass(frozen=True)
class Trace:
    """A triplet as the memory holds it."""

    position: Position
    triplet: Triplet

    @property
    def episode(self) -> int:
        return self.position[1]

    @cached_property
    def relation(self) -> tuple[str, ...]:
        """The content lemmas of the predicate and the prepositions."""
        markers = (word for argument in self.triplet.arguments for word in argument.marker.split())
        return tuple(dict.fromkeys(lemma(word) for word in (*self.triplet.predicate, *markers) if is_content(word)))

    @cached_property
    def things(self) -> frozenset[str]:
        return frozenset(word for mention in self.triplet.mentions for word in mention.lemmas if is_content(word))

    @cached_property
    def lemmas(self) -> frozenset[str]:
        return self.things.union(self.relation)


def is_content(word: str) -> bool:
    return word == "i" or (word not in STOP_WORDS and word != "'s")


class EpisodicMemory:
    kind: ClassVar[Literal["triplets", "mlsus"]] = "triplets"
    facts_only: ClassVar[bool] = True

    def __init__(self) -> None:
        self.episodes: dict[int, Episode] = {}
        self._traces: dict[int, list[Trace]] = {}
        self._order: list[tuple[datetime, int]] = []
        self._having: dict[str, list[Trace]] = {}  # by lemma, in order

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, list[dict]]]) -> None:
        for id in self._traces.keys() & removed:
            del self._order[bisect_left(self._order, self.episodes.pop(id).order)]
            for trace in self._traces.pop(id):
                for word in trace.lemmas:
                    having = self._having[word]
                    del having[bisect_left(having, trace.position, key=_POSITION)]
                    if not having:
                        del self._having[word]
        for episode, rows in added:
            self.store(episode, map(Triplet.from_dict, rows))

    def store(self, episode: Episode, triplets: Iterable[Triplet]) -> None:
        """A question, a wish or a rumour leaves no trace."""
        spans = enumerate(sentence_spans(episode.text))
        unstated = {number for number, span in spans if not is_stated(episode.text[slice(*span)])}
        stated = (each for each in triplets if each.sentence not in unstated)
        self.episodes[episode.id] = episode
        self._traces[episode.id] = [Trace((*episode.order, number), each) for number, each in enumerate(stated)]
        insort(self._order, episode.order)
        for trace in self._traces[episode.id]:
            for word in trace.lemmas:
                insort(self._having.setdefault(word, []), trace, key=_POSITION)

    def traces(self, id: int) -> list[Trace]:
        return self._traces.get(id, [])

    def following(self, id: int) -> int | None:
        return next(iter(self.after(id, 1)), None)

    def after(self, id: int, count: int) -> list[int]:
        """The facts that were said next."""
        index = bisect_right(self._order, self.episodes[id].order)
        return [id for _, id in self._order[index : index + count]]

    def before(self, word: str, position: Position | None, count: int) -> list[Trace]:
        """The last triplets with this lemma before a position or the end, latest first."""
        having = self._having.get(word, [])
        end = bisect_left(having, position, key=_POSITION) if position else len(having)
        return having[max(end - count, 0) : end][::-1]

    def names_a_thing(self, word: str) -> bool:
        """Whether it was a mention's head in one of its last uses."""
        return any(each.head == word for trace in self.before(word, None, NEARBY) for each in trace.triplet.mentions)

    def joins(self, one: str, other: str) -> bool:
        """Whether some fact has both lemmas."""
        first, second = ({each.episode for each in self._having.get(word, [])} for word in (one, other))
        return not first.isdisjoint(second)

    def candidates(self, lemmas: Iterable[str]) -> list[Trace]:
        """The triplets that share words with a question, and those that share things with them, in order."""
        known = sorted({word for word in lemmas if word in self._having}, key=self._rarity)
        weights = {word: 1 + 1 / math.log(2 + len(self._having[word])) for word in known}
        matching = {trace.position: trace for word in known for trace in self.before(word, None, SEARCHED)}

        def overlap(trace: Trace) -> tuple[float, Position]:
            return sum(weight for word, weight in weights.items() if word in trace.lemmas), trace.position

        frontier = nlargest(BEST_MATCHES, matching.values(), overlap)
        found = {trace.position: trace for trace in frontier}
        found |= {trace.position: trace for word in known for trace in self.before(word, None, LATEST)}
        # "Make that 7" shares no word with anything, and is known only by what it follows.
        for trace in frontier[:EXPANDED]:
            for id in (trace.episode, *self.after(trace.episode, FOLLOWING)):
                found |= {other.position: other for other in self._traces[id][:NEARBY]}
        expanded = {trace.position for trace in frontier[:EXPANDED]}
        for _ in range(ROUNDS):
            reached = {
                other.position: other
                for trace in frontier[:EXPANDED]
                for word in sorted(trace.things, key=self._rarity)
                for other in self.before(word, trace.position, NEARBY) + self.before(word, None, LATEST)
                if other.position not in expanded
            }
            frontier = list(reached.values())
            expanded |= {trace.position for trace in frontier[:EXPANDED]}
            found |= reached
        return sorted(list(found.values())[:MAX_CANDIDATES], key=_POSITION)

    def _rarity(self, word: str) -> tuple[int, str]:
        return len(self._having[word]), word
