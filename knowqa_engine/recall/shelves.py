"""Keeps the indexes of recently used memories in step with SQL."""

import threading
from collections import OrderedDict

import sqlalchemy as sa

from knowqa_engine.recall.index import TextIndex
from knowqa_engine.store import episodes, memories
from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import MemoryState

# An empty shelf takes about as much memory as one with this many characters adds.
_SHELF_OVERHEAD_CHARS = 30_000


class Shelf:
    """What one memory holds, as of `state`. Facts are apart from documents, so neither slows the other."""

    def __init__(self, memory: MemoryState) -> None:
        self.state = MemoryState(memory.id, memory.name, revision=0, removals=0, chars=0)
        self.documents = TextIndex()
        self.facts = TextIndex()
        self.lock = threading.Lock()

    def __contains__(self, episode: int) -> bool:
        return episode in self.documents.entries or episode in self.facts.entries

    def catch_up(self, connection: sa.Connection, state: MemoryState) -> None:
        """Applies only what changed, whichever process changed it."""
        written = episodes.written_since(connection, state, self.state.revision)
        unchanged = None
        if state.removals != self.state.removals:
            unchanged = episodes.ids(connection, state) - {episode.id for episode in written}
        for index, holds_facts in ((self.documents, False), (self.facts, True)):
            removed = () if unchanged is None else index.entries.keys() - unchanged
            index.update(removed, [episode for episode in written if (episode.document is None) == holds_facts])
        self.state = state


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

    def _current(self, connection: sa.Connection, state: MemoryState) -> Shelf:
        with self._lock:
            shelf = self._shelves.get(state.id) or self._shelves.setdefault(state.id, Shelf(state))
            self._shelves.move_to_end(state.id)
        if shelf.state.revision >= state.revision:
            return shelf
        with shelf.lock:
            if shelf.state.revision < state.revision:
                try:
                    shelf.catch_up(connection, state)
                except BaseException:
                    with self._lock:
                        self._shelves.pop(state.id, None)  # half updated
                    raise
        self._evict()
        return shelf

    def _evict(self) -> None:
        with self._lock:
            chars = sum(shelf.state.chars + _SHELF_OVERHEAD_CHARS for shelf in self._shelves.values())
            while chars > self._max_chars and len(self._shelves) > 1:
                chars -= self._shelves.popitem(last=False)[1].state.chars + _SHELF_OVERHEAD_CHARS
