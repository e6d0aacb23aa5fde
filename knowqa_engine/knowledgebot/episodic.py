"""The episodic memory: the triplets of told facts in order, and the few of them that a question could be about."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.records import Episode

Position = tuple[int, int]  # the episode's id, and the triplet's number in it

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

    @cached_property
    def relation(self) -> tuple[str, ...]:
        """The content lemmas of the predicate and the prepositions."""
        markers = (word for argument in self.triplet.arguments for word in argument.marker.split())
        return tuple(dict.fromkeys(lemma(word) for word in (*self.triplet.predicate, *markers) if is_content(word)))

    @cached_property
    def things(self) -> frozenset[str]:
        return frozenset(word for mention in self.triplet.mentions for word in mention.lemmas if is_content(word))

    @property
    def lemmas(self) -> frozenset[str]:
        return self.things.union(self.relation)


def is_content(word: str) -> bool:
    return word == "i" or (word not in STOP_WORDS and word != "'s")


class EpisodicMemory:
    kind: ClassVar[Literal["triplets", "mlsus"]] = "triplets"
    facts_only: ClassVar[bool] = True

    def __init__(self) -> None:
        self.episodes: dict[int, Episode] = {}
        self.speakers: Counter[str | None] = Counter()
        self._traces: dict[int, list[Trace]] = {}
        self._order: list[int] = []
        self._positions: dict[str, list[Position]] = {}  # by lemma, in order

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, list[dict]]]) -> None:
        for id in self._traces.keys() & removed:
            self.speakers -= Counter([self.episodes.pop(id).speaker])
            del self._order[bisect_left(self._order, id)]
            for trace in self._traces.pop(id):
                for word in trace.lemmas:
                    positions = self._positions[word]
                    del positions[bisect_left(positions, trace.position)]
                    if not positions:
                        del self._positions[word]
        for episode, rows in added:
            self.store(episode, map(Triplet.from_dict, rows))

    def store(self, episode: Episode, triplets: Iterable[Triplet]) -> None:
        id = episode.id
        self.episodes[id] = episode
        self.speakers[episode.speaker] += 1
        self._traces[id] = [Trace((id, number), triplet) for number, triplet in enumerate(triplets)]
        insort(self._order, id)
        for trace in self._traces[id]:
            for word in trace.lemmas:
                insort(self._positions.setdefault(word, []), trace.position)

    def traces(self, id: int) -> list[Trace]:
        return self._traces.get(id, [])

    def preceding(self, id: int) -> int | None:
        index = bisect_left(self._order, id)
        return self._order[index - 1] if index else None

    def following(self, id: int) -> int | None:
        return next(iter(self.after(id, 1)), None)

    def after(self, id: int, count: int) -> list[int]:
        """The facts that were told next."""
        index = bisect_right(self._order, id)
        return self._order[index : index + count]

    def before(self, word: str, position: Position, count: int) -> list[Trace]:
        """The last triplets with this lemma before a position, latest first."""
        positions = self._positions.get(word, [])
        end = bisect_left(positions, position)
        return [self._traces[id][number] for id, number in reversed(positions[max(end - count, 0) : end])]

    def names_a_thing(self, word: str) -> bool:
        """Whether it was a mention's head in one of its last uses."""
        latest = (self._traces[id][number] for id, number in self._positions.get(word, [])[-NEARBY:])
        return any(mention.head == word for trace in latest for mention in trace.triplet.mentions)

    def joins(self, one: str, other: str) -> bool:
        """Whether some fact has both lemmas."""
        first, second = ({id for id, _ in self._positions.get(word, [])} for word in (one, other))
        return not first.isdisjoint(second)

    def candidates(self, lemmas: Iterable[str]) -> list[Trace]:
        """The triplets that share words with a question, and those that share things with them, in order."""
        known = sorted({word for word in lemmas if word in self._positions}, key=self._rarity)
        overlap: dict[Position, float] = {}
        for word in known:
            weight = 1 + 1 / math.log(2 + len(self._positions[word]))
            for position in self._positions[word]:
                overlap[position] = overlap.get(position, 0) + weight
        best = sorted(zip(overlap.values(), overlap, strict=True), reverse=True)[:BEST_MATCHES]
        found = {position: self._traces[position[0]][position[1]] for _, position in best}
        frontier, end = list(found.values()), (self._order[-1] + 1 if self._order else 0, 0)
        found |= {trace.position: trace for word in known for trace in self.before(word, end, LATEST)}
        # "Make that 7" shares no word with anything, and is known only by what it follows.
        for trace in frontier[:EXPANDED]:
            for id in (trace.position[0], *self.after(trace.position[0], FOLLOWING)):
                found |= {other.position: other for other in self._traces[id][:NEARBY]}
        expanded = {trace.position for trace in frontier[:EXPANDED]}
        for _ in range(ROUNDS):
            reached = {
                other.position: other
                for trace in frontier[:EXPANDED]
                for word in sorted(trace.things, key=self._rarity)
                for other in self.before(word, trace.position, NEARBY) + self.before(word, end, LATEST)
                if other.position not in expanded
            }
            frontier = list(reached.values())
            expanded |= {trace.position for trace in frontier[:EXPANDED]}
            found |= reached
        return sorted(list(found.values())[:MAX_CANDIDATES], key=lambda trace: trace.position)

    def _rarity(self, word: str) -> tuple[int, str]:
        return len(self._positions[word]), word
