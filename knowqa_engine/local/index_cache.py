"""Keeps the indexes of recently used memories in step with SQL."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import ClassVar, Protocol, TypeVar, cast
from zoneinfo import ZoneInfo

import numpy as np
import sqlalchemy as sa

from knowqa_engine.local import heap, versions
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.encoders import STORED
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.timeline import MESSAGE_CHARS
from knowqa_engine.records import Episode
from knowqa_engine.store import derived, episodes, memories, vectors
from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.tables.catalogue import Catalogue

CACHE_UNIT = 16  # bytes for each of KNOWQA_CACHE_CHARS
VIEWED_CHARS = 2_000_000  # a message's triplets take fifty times its size, so a view has only the latest
MAX_VECTORS = 250_000  # any more pieces are found by their words

# Estimates, in bytes.
_EMPTY_INDEX = 160_000
_ROW = 60  # in its table
_UNBUILT_EPISODE, _UNBUILT_CHAR = 700, 3
_VIEW_CHAR = {"triplets": 35, "mlsus": 80}

_BESIDE_HEAVIEST = 8  # one part in so many of the bound is kept for the others
_TRIM_EVERY = 8_000_000  # bytes
_LARGE_WRITE = 100_000  # characters


class View(Protocol):
    """A pipeline's own index of the rows derived from one memory. It is built with no arguments.

    One with `max_chars` is dropped when its memory outgrows that.
    """

    kind: ClassVar[derived.Kind]
    facts_only: ClassVar[bool]

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, derived.Rows]]) -> None:
        """Drops the removed episodes, of which it may not hold all, then adds the others."""


AnyView = TypeVar("AnyView", bound=View)


class MemoryIndex:
    """What one memory holds, as of `state`. Messages are apart from passages, so neither slows the other."""

    def __init__(self, memory: MemoryState, encoder: str) -> None:
        self._encoder = encoder
        self.expected = 0  # the bytes that it is about to grow by
        self.state = replace(memory, revision=0, removals=0, chars=0)
        self.documents = TextIndex()
        self.facts = TextIndex()
        self.catalogue = Catalogue()
        self.views: dict[type[View], View] = {}
        self._viewed: set[int] | None = None  # the messages that views have, unless they have all
        self.lock = threading.RLock()

    def __contains__(self, episode: int) -> bool:
        return episode in self.documents.pieces or episode in self.facts.pieces

    def has(self, term: str) -> bool:
        return bool(self.documents.frequency(term) or self.facts.frequency(term))

    @property
    def zone(self) -> ZoneInfo:
        return self.state.zone

    @property
    def weight(self) -> int:
        """An estimate of the bytes that it takes."""
        told = min(self.state.chars + MESSAGE_CHARS * len(self.facts.pieces), VIEWED_CHARS) * bool(self.facts.pieces)
        views = (_VIEW_CHAR[view.kind] * (told if view.facts_only else self.state.chars) for view in list(self.views))
        rows = _ROW * sum(map(len, self.catalogue.tables))
        return _EMPTY_INDEX + self.documents.bytes + self.facts.bytes + rows + sum(views) + self.expected

    def catch_up(self, connection: sa.Connection, state: MemoryState, make_room: Callable[[], None]) -> None:
        """Applies only what changed, whichever process changed it. What goes is freed before what comes is read."""
        if state.revision <= self.state.revision:
            return
        if state.zone.key != self.zone.key:  # every episode has its time in the old one
            self.documents, self.facts, self.views = TextIndex(), TextIndex(), {}
            self.state, self.catalogue = replace(state, revision=0, chars=0), Catalogue()
        since, removed = self.state.revision, set[int]()
        if since and state.removals != self.state.removals:
            removed = self.documents.pieces.keys() | self.facts.pieces.keys()
            removed.difference_update(episodes.written_until(connection, state, since))
            self._update(removed, [])
        if (chars := state.chars - self.state.chars) > _LARGE_WRITE:
            self.expected = _UNBUILT_CHAR * chars + _UNBUILT_EPISODE * episodes.count_since(connection, state, since)
            make_room()
        self._update(set(), written := episodes.written_since(connection, state, since))
        for id, content in vectors.saved_since(connection, state, since, self._encoder):
            if self.documents.vectors + self.facts.vectors >= MAX_VECTORS:
                break
            part = self._holder(id)
            pieces = part.pieces[id]
            part.put_vectors(zip(pieces, np.frombuffer(content, STORED).reshape(len(pieces), -1), strict=True))
        before = self._viewed
        if removed or written:
            self._viewed = self.facts.timeline.latest(VIEWED_CHARS)
        if before != self._viewed:
            old, new = (self.facts.pieces.keys() if each is None else each for each in (before, self._viewed))
            removed = removed.union(old ^ new)
        self.views = {kind: view for kind, view in self.views.items() if state.chars <= getattr(kind, "max_chars", inf)}
        for view in self.views.values():
            self.update_view(connection, view, removed, since)
        self.state, self.expected = state, 0

    def update_view(self, connection: sa.Connection, view: View, changed: set[int], revision: int) -> None:
        """Reads these episodes anew, if it still has them, and those that were learned since."""
        changed = changed.union(derived.learned_since(connection, self.state, revision, view.facts_only))
        view.update(changed, [])
        messages = self.facts.pieces if self._viewed is None else self._viewed
        held = sorted(id for id in changed if id in messages or (id in self.documents.pieces and not view.facts_only))
        for batch in derived.rows_in_batches(connection, view.kind, held):
            view.update((), [(self._holder(id).pieces[id][0].episode, rows) for id, rows in batch.items()])

    def _update(self, removed: set[int], added: Sequence[Episode]) -> None:
        self.catalogue.update(removed, added)  # first, as it needs room to build a table
        for part, holds_facts in ((self.documents, False), (self.facts, True)):
            part.update(part.pieces.keys() & removed, [each for each in added if each.is_message == holds_facts])

    def _holder(self, episode: int) -> TextIndex:
        return self.facts if episode in self.facts.pieces else self.documents


class IndexCache:
    """A least-recently-used cache, bounded by the weight of its indexes. What one question needs always fits."""

    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        heap.limit_arenas()
        self._max_weight = CACHE_UNIT * models.settings.cache_chars
        self._indexes: OrderedDict[int, MemoryIndex] = OrderedDict()
        self._weights: dict[int, int] = {}
        self._weight = self._untrimmed = 0
        self._in_use: set[int] = set()  # by the latest question
        self._heaviest: set[int] = set()  # of all that one question has needed together
        self._lock = threading.Lock()

    def visible(self, name: str) -> list[MemoryIndex]:
        """The up-to-date indexes of a memory and its libraries, leaving out empty ones."""
        with self._database.read() as connection:
            states = [state for state in memories.visible(connection, name) if state.chars or state.id in self._indexes]
            with self._lock:
                for id in self._in_use:  # a question can add a glossary
                    self._weigh(id)
                self._in_use = {state.id for state in states}
                indexes = [self._taken(state) for state in states]
            for index, state in zip(indexes, states, strict=True):
                if index.state.revision < state.revision:
                    with self._changing(index):
                        self._catch_up(index, connection, state)
        return [index for index in indexes if index.state.chars]

    def refresh(self, memory: MemoryState) -> None:
        """Brings a cached index up to date after a write, so that no question has to and nothing removed stays."""
        if index := self._indexes.get(memory.id):
            with self._changing(index), self._database.read() as connection:
                self._catch_up(index, connection, memories.state(connection, memory.name))

    @contextmanager
    def view(self, index: MemoryIndex, kind: type[AnyView]) -> Iterator[AnyView]:
        """An index's view, built on first use. It does not change inside the block."""
        with index.lock:
            if kind not in index.views:
                with self._changing(index), self._database.read() as connection:
                    self._catch_up(index, connection, memories.state(connection, index.state.name))
                    index.update_view(connection, view := kind(), set(), revision=0)
                    index.views[kind] = view
            yield cast("AnyView", index.views[kind])

    def _catch_up(self, index: MemoryIndex, connection: sa.Connection, state: MemoryState) -> None:
        index.catch_up(connection, state, lambda: self._make_room(state.id))

    def _taken(self, state: MemoryState) -> MemoryIndex:
        if state.id not in self._indexes:
            self._indexes[state.id] = MemoryIndex(state, versions.of_vectors(self._models))
            self._weights[state.id] = 0
        self._indexes.move_to_end(state.id)
        return self._indexes[state.id]

    @contextmanager
    def _changing(self, index: MemoryIndex) -> Iterator[None]:
        with index.lock:
            try:
                yield
            except BaseException:
                with self._lock:
                    self._drop(index.state.id)  # half updated
                raise
            self._make_room(index.state.id)

    def _weigh(self, id: int) -> None:
        if index := self._indexes.get(id):
            growth = index.weight - self._weights[id]
            self._weights[id] += growth
            self._weight += growth
            self._untrimmed += abs(growth)

    def _make_room(self, changed: int) -> None:
        with self._lock:
            self._weigh(changed)
            self._heaviest = max(self._heaviest, self._in_use, {changed}, key=self._total)
            if self._weight > self._max_weight:
                self._evict()
            if self._untrimmed < _TRIM_EVERY:
                return
            self._untrimmed = 0
        heap.release_freed()

    def _evict(self) -> None:
        """Indexes that nearly fill the cache would go at each question of another chat, and take long to rebuild."""
        beside = self._max_weight // _BESIDE_HEAVIEST
        bound = max(self._max_weight, self._total(self._heaviest) + beside)
        for id in sorted(self._indexes, key=lambda id: bound > self._max_weight and id in self._heaviest):
            if self._weight <= bound:
                return
            if id not in self._in_use:
                self._drop(id)

    def _total(self, ids: set[int]) -> int:
        return sum(self._weights.get(id, 0) for id in ids)

    def _drop(self, id: int) -> None:
        if self._indexes.pop(id, None):
            self._weight -= self._weights.pop(id)
