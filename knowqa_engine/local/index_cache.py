"""Keeps the indexes of recently used memories in step with SQL."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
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
from knowqa_engine.records import Episode
from knowqa_engine.store import derived, episodes, memories, vectors
from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.tables.catalogue import Catalogue

# Weights are in characters of indexed documents, which take about 16 bytes each.
_EMPTY_INDEX = 10_000
_EPISODE = 50  # besides its characters
_UNBUILT = 2  # for each character, until it can be weighed
_VECTOR = 120
_VIEW = {"triplets": 120, "mlsus": 5}  # for each fact, and for each character
_BESIDE_HEAVIEST = 8  # one part in so many of the bound is kept for the others
_TRIM_EVERY = 500_000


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
        self._encoder, self._first_chars = encoder, memory.chars
        self.state = replace(memory, revision=0, removals=0, chars=0)
        self.documents = TextIndex()
        self.facts = TextIndex()
        self.catalogue = Catalogue()
        self.views: dict[type[View], View] = {}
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
        """An estimate of the memory it takes."""
        chars, facts = self.state.chars, len(self.facts.pieces)
        views = sum(_VIEW[view.kind] * (facts if view.facts_only else chars) for view in list(self.views))
        meanings = _VECTOR * (self.documents.vectors + self.facts.vectors)
        if not self.state.revision:
            return _EMPTY_INDEX + _UNBUILT * self._first_chars
        each = _EPISODE * (facts + len(self.documents.pieces))
        return _EMPTY_INDEX + chars * (1 + len(self.documents.glossaries)) + each + meanings + views

    def catch_up(self, connection: sa.Connection, state: MemoryState) -> None:
        """Applies only what changed, whichever process changed it."""
        if state.revision <= self.state.revision:
            return
        if state.zone.key != self.zone.key:  # every episode has its time in the old one
            self.documents, self.facts, self.views = TextIndex(), TextIndex(), {}
            self.state, self.catalogue = replace(state, revision=0), Catalogue()
        written = episodes.written_since(connection, state, self.state.revision)
        removed: set[int] = set()
        if self.state.revision and state.removals != self.state.removals:
            unchanged = episodes.ids(connection, state) - {episode.id for episode in written}
            removed = (self.documents.pieces.keys() | self.facts.pieces.keys()) - unchanged
        for part, holds_facts in ((self.documents, False), (self.facts, True)):
            added = [episode for episode in written if episode.is_message == holds_facts]
            part.update(part.pieces.keys() & removed, added)
        self.catalogue.update(removed, written)
        for id, content in vectors.saved_since(connection, state, self.state.revision, self._encoder):
            part = self._holder(id)
            pieces = part.pieces[id]
            part.put_vectors(zip(pieces, np.frombuffer(content, STORED).reshape(len(pieces), -1), strict=True))
        self.views = {kind: view for kind, view in self.views.items() if state.chars <= getattr(kind, "max_chars", inf)}
        for view in self.views.values():
            self.update_view(connection, view, removed, self.state.revision)
        self.state = state

    def update_view(self, connection: sa.Connection, view: View, removed: set[int], revision: int) -> None:
        learned = derived.learned_since(connection, self.state, revision, view.facts_only)
        view.update(removed.union(learned), [])
        for batch in derived.rows_in_batches(connection, view.kind, learned):
            view.update((), [(self._holder(id).pieces[id][0].episode, rows) for id, rows in batch.items()])

    def _holder(self, episode: int) -> TextIndex:
        return self.facts if episode in self.facts.pieces else self.documents


class IndexCache:
    """A least-recently-used cache, bounded by the weight of its indexes. What one question needs always fits."""

    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        heap.limit_arenas()
        self._max_weight = models.settings.cache_chars
        self._indexes: OrderedDict[int, MemoryIndex] = OrderedDict()
        self._weights: dict[int, int] = {}
        self._weight = self._untrimmed = 0
        self._in_use: set[int] = set()  # by the latest question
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
                        index.catch_up(connection, state)
        return [index for index in indexes if index.state.chars]

    def refresh(self, memory: MemoryState) -> None:
        """Brings a cached index up to date after a write, so that no question has to and nothing removed stays."""
        if index := self._indexes.get(memory.id):
            with self._changing(index), self._database.read() as connection:
                index.catch_up(connection, memories.state(connection, memory.name))

    @contextmanager
    def view(self, index: MemoryIndex, kind: type[AnyView]) -> Iterator[AnyView]:
        """An index's view, built on first use. It does not change inside the block."""
        with index.lock:
            if kind not in index.views:
                with self._changing(index), self._database.read() as connection:
                    index.catch_up(connection, memories.state(connection, index.state.name))
                    index.update_view(connection, view := kind(), set(), revision=0)
                    index.views[kind] = view
            yield cast("AnyView", index.views[kind])

    def _taken(self, state: MemoryState) -> MemoryIndex:
        if state.id not in self._indexes:
            self._indexes[state.id] = MemoryIndex(state, versions.of_vectors(self._models))
            self._weights[state.id] = 0
        self._indexes.move_to_end(state.id)
        return self._indexes[state.id]

    @contextmanager
    def _changing(self, index: MemoryIndex) -> Iterator[None]:
        with index.lock:
            self._make_room(index.state.id)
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
            if self._weight > self._max_weight:
                self._evict()
            if self._untrimmed < _TRIM_EVERY:
                return
            self._untrimmed = 0
        heap.release_freed()

    def _evict(self) -> None:
        """An index that nearly fills the cache would go at each question of another chat, and take long to rebuild."""
        heaviest = max(self._weights, key=self._weights.__getitem__)
        is_spared = self._weights[heaviest] > self._max_weight - (beside := self._max_weight // _BESIDE_HEAVIEST)
        bound = self._weights[heaviest] + beside if is_spared else self._max_weight
        for id in sorted(self._indexes, key=lambda id: is_spared and id == heaviest):
            if self._weight <= bound:
                return
            if id not in self._in_use:
                self._drop(id)

    def _drop(self, id: int) -> None:
        if self._indexes.pop(id, None):
            self._weight -= self._weights.pop(id)
