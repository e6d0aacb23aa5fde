"""Keeps the indexes of recently used memories in step with SQL."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, Protocol, TypeVar, cast

import sqlalchemy as sa

from knowqa_engine.recall.index import TextIndex
from knowqa_engine.records import Episode
from knowqa_engine.store import derived, episodes, memories
from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import MemoryState

# An empty shelf takes about as much memory as this many characters add to one.
_SHELF_OVERHEAD_CHARS = 30_000


class View(Protocol):
    """A pipeline's own index of the rows derived from one memory. It is built with no arguments."""

    kind: ClassVar[derived.Kind]
    facts_only: ClassVar[bool]

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, derived.Rows]]) -> None:
        """Drops the removed episodes, of which it may not hold all, then adds the others."""


AnyView = TypeVar("AnyView", bound=View)


class Shelf:
    """What one memory holds, as of `state`. Facts are apart from documents, so neither slows the other."""

    def __init__(self, memory: MemoryState) -> None:
        self.state = MemoryState(memory.id, memory.name, revision=0, removals=0, chars=0)
        self.documents = TextIndex()
        self.facts = TextIndex()
        self.views: dict[type[View], View] = {}
        self.lock = threading.RLock()

    def __contains__(self, episode: int) -> bool:
        return episode in self.documents.entries or episode in self.facts.entries

    def catch_up(self, connection: sa.Connection, state: MemoryState) -> None:
        """Applies only what changed, whichever process changed it."""
        written = episodes.written_since(connection, state, self.state.revision)
        removed: set[int] = set()
        if state.removals != self.state.removals:
            unchanged = episodes.ids(connection, state) - {episode.id for episode in written}
            removed = (self.documents.entries.keys() | self.facts.entries.keys()) - unchanged
        for index, holds_facts in ((self.documents, False), (self.facts, True)):
            added = [episode for episode in written if (episode.document is None) == holds_facts]
            index.update(index.entries.keys() & removed, added)
        for view in self.views.values():
            self.update_view(connection, view, removed, self.state.revision)
        self.state = state

    def update_view(self, connection: sa.Connection, view: View, removed: set[int], revision: int) -> None:
        learned = derived.learned_since(connection, self.state, view.kind, revision, view.facts_only)
        added = [
            ((self.facts.entries.get(id) or self.documents.entries[id]).episode, rows)
            for id, rows in learned.items()
            if rows
        ]
        view.update(removed | learned.keys(), added)


class Shelves:
    """A least-recently-used cache, bounded by the characters it holds."""

    def __init__(self, database: Database, max_chars: int) -> None:
        self._database = database
        self._max_chars = max_chars
        self._shelves: OrderedDict[int, Shelf] = OrderedDict()
        self._lock = threading.Lock()

    def visible(self, name: str) -> list[Shelf]:
        """The up-to-date shelves of a memory and its libraries, leaving out empty ones."""
        with self._database.read() as connection:
            shelves = [self._current(connection, state) for state in memories.visible(connection, name)]
        return [shelf for shelf in shelves if shelf.state.chars]

    def refresh(self, memory: MemoryState) -> None:
        """Brings a cached shelf up to date after a write, so that no question has to and nothing removed stays."""
        if memory.id in self._shelves:
            self.visible(memory.name)

    @contextmanager
    def view(self, shelf: Shelf, kind: type[AnyView]) -> Iterator[AnyView]:
        """A shelf's view, built on first use. It does not change inside the block."""
        with shelf.lock:
            if kind not in shelf.views:
                with self._database.read() as connection:
                    self._catch_up(connection, shelf, memories.state(connection, shelf.state.name))
                    shelf.update_view(connection, view := kind(), set(), revision=0)
                shelf.views[kind] = view
            yield cast("AnyView", shelf.views[kind])

    def _current(self, connection: sa.Connection, state: MemoryState) -> Shelf:
        with self._lock:
            shelf = self._shelves.get(state.id) or self._shelves.setdefault(state.id, Shelf(state))
            self._shelves.move_to_end(state.id)
        if shelf.state.revision < state.revision:
            with shelf.lock:
                self._catch_up(connection, shelf, state)
            self._evict()
        return shelf

    def _catch_up(self, connection: sa.Connection, shelf: Shelf, state: MemoryState) -> None:
        try:
            if shelf.state.revision < state.revision:
                shelf.catch_up(connection, state)
        except BaseException:
            with self._lock:
                self._shelves.pop(state.id, None)  # half updated
            raise

    def _evict(self) -> None:
        with self._lock:
            chars = sum(shelf.state.chars + _SHELF_OVERHEAD_CHARS for shelf in self._shelves.values())
            while chars > self._max_chars and len(self._shelves) > 1:
                chars -= self._shelves.popitem(last=False)[1].state.chars + _SHELF_OVERHEAD_CHARS
