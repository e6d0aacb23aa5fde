"""Queries about episodes: passages of documents, and told facts."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa
from pydantic import TypeAdapter

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import Episode, Fact
from knowqa_engine.store import memories
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes

_PASSAGE = TypeAdapter(Passage)
_FACT = (episodes.c.id, episodes.c.text, episodes.c.speaker, episodes.c.time, episodes.c.key)
IS_FACT = episodes.c.document_id.is_(None)


def _row(memory: MemoryState, passage: Passage, time: datetime) -> dict[str, object]:
    return {
        "memory_id": memory.id,
        "revision": memory.revision,
        "text": passage.text,
        "layout": _PASSAGE.dump_python(passage, mode="json", exclude={"text"}, exclude_defaults=True),
        "time": time,
        "model": "",
        "learned": 0,
        "borrows": False,
    }


def insert_passages(
    connection: sa.Connection, memory: MemoryState, document_id: int, passages: Sequence[Passage], time: datetime
) -> None:
    rows = [_row(memory, passage, time) | {"document_id": document_id} for passage in passages]
    connection.execute(episodes.insert(), rows)


def insert_fact(
    connection: sa.Connection, memory: MemoryState, text: str, speaker: str | None, key: str | None, time: datetime
) -> Fact:
    row = _row(memory, Passage(text), time) | {"speaker": speaker, "key": key}
    memories.account(connection, memory, added=len(text))
    return Fact(*connection.execute(episodes.insert().returning(*_FACT), row).one())


def facts(connection: sa.Connection, memory: str, *, id: int | None = None, key: str | None = None) -> list[Fact]:
    """A memory's told facts, oldest first; only the one with this id or key, if given."""
    query = sa.select(*_FACT).where(episodes.c.memory_id == memories.id_of(memory), IS_FACT).order_by(episodes.c.id)
    if id is not None:
        query = query.where(episodes.c.id == id)
    if key is not None:
        query = query.where(episodes.c.key == key)
    return [Fact(*row) for row in connection.execute(query)]


def rewrite_fact(connection: sa.Connection, memory: MemoryState, fact: Fact, text: str) -> None:
    connection.execute(episodes.update().where(episodes.c.id == fact.id).values(text=text, revision=memory.revision))
    memories.account(connection, memory, added=len(text), removed=len(fact.text))


def delete_fact(connection: sa.Connection, memory: MemoryState, fact: Fact) -> None:
    connection.execute(episodes.delete().where(episodes.c.id == fact.id))
    memories.account(connection, memory, removed=len(fact.text))


def ids(connection: sa.Connection, memory: MemoryState) -> set[int]:
    return set(connection.scalars(sa.select(episodes.c.id).where(episodes.c.memory_id == memory.id)))


EPISODES = sa.select(episodes, documents.c.name).outerjoin(documents)
_WRITTEN_SINCE = EPISODES.where(
    episodes.c.memory_id == sa.bindparam("memory"), episodes.c.revision > sa.bindparam("revision")
)


def written_since(connection: sa.Connection, memory: MemoryState, revision: int) -> list[Episode]:
    rows = connection.execute(_WRITTEN_SINCE, {"memory": memory.id, "revision": revision})
    return sorted(map(episode_of, rows), key=lambda episode: episode.id)


def episode_of(row: sa.Row) -> Episode:
    passage = _PASSAGE.validate_python(row.layout | {"text": row.text})
    return Episode(row.id, passage, row.document_id, row.name, row.speaker, row.time)
