"""Queries about episodes of any kind: passages of documents, and messages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import Episode
from knowqa_engine.store import memories
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes, in_batches
from knowqa_engine.zones import in_zone

FETCHED_ROWS = 1000
_PASSAGE = TypeAdapter(Passage)
IS_FACT = episodes.c.document_id.is_(None)
IS_IMPORTED = ~IS_FACT & episodes.c.speaker.is_not(None)  # a message of a chat history
IS_PASSAGE = ~IS_FACT & episodes.c.speaker.is_(None)
IS_MESSAGE = ~IS_PASSAGE


class Packed(NamedTuple):
    """An episode as the driver takes it."""

    text: str
    layout: str
    time: str
    speaker: str | None = None
    key: str | None = None
    author: str | None = None
    reply_to: int | None = None
    after_gap: bool = False


def packed_time(time: datetime) -> str:
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


def packed_passages(passages: Iterable[Passage], time: datetime) -> list[Packed]:
    layout, when = partial(_PASSAGE.dump_json, exclude={"text"}, exclude_defaults=True), packed_time(time)
    return [Packed(each.text, layout(each).decode(), when) for each in passages]


def insert(connection: sa.Connection, memory: MemoryState, document_id: int | None, rows: Sequence[Packed]) -> None:
    """Many rows a statement, past SQLAlchemy: other chats wait for SQLite's write lock meanwhile."""
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(Packed._fields))
    values = f"({memory.id}, {document_id or 'NULL'}, {memory.revision}, '', 0, {marks})"
    start = f"INSERT INTO episodes (memory_id, document_id, revision, model, learned, {', '.join(Packed._fields)})"
    for batch in in_batches(rows):
        connection.exec_driver_sql(f"{start} VALUES {', '.join([values] * len(batch))}", tuple(chain(*batch)))
    account(connection, memory, document_id, sum(len(row.text) for row in rows))


def account(connection: sa.Connection, memory: MemoryState, document_id: int | None, chars: int) -> None:
    """Records that so many characters were added, or if it is negative removed."""
    memories.account(connection, memory, added=max(chars, 0), removed=max(-chars, 0))
    if document_id is not None:
        connection.execute(documents.update().filter_by(id=document_id).values(chars=documents.c.chars + chars))


def ids(connection: sa.Connection, memory: MemoryState) -> set[int]:
    return set(connection.scalars(sa.select(episodes.c.id).where(episodes.c.memory_id == memory.id)))


def items(connection: sa.Connection, memory: MemoryState, a_message: int) -> int:
    """How many episodes it has, with each message counted as so many."""
    total = sa.func.sum(sa.case((IS_MESSAGE, a_message), else_=1))
    return connection.scalar(sa.select(total).where(episodes.c.memory_id == memory.id)) or 0


EPISODES = sa.select(episodes, documents.c.name).outerjoin(documents)
_WRITTEN_SINCE = EPISODES.where(
    episodes.c.memory_id == sa.bindparam("memory"), episodes.c.revision > sa.bindparam("revision")
)


def written_since(connection: sa.Connection, memory: MemoryState, revision: int) -> list[Episode]:
    rows = connection.execute(_WRITTEN_SINCE, {"memory": memory.id, "revision": revision}).yield_per(FETCHED_ROWS)
    shared = lru_cache(FETCHED_ROWS, typed=True)(lambda value: value)
    return sorted((episode_of(row, memory.zone, shared) for row in rows), key=lambda episode: episode.id)


def episode_of(row: sa.Row, zone: tzinfo = UTC, shared: Callable[[Any], Any] = lambda value: value) -> Episode:
    """`shared` gives one object for values that are equal: an index may hold half a million rows of one table."""
    read = _PASSAGE.validate_python(row.layout | {"text": row.text})
    place = replace(read.place, heading=shared(read.place.heading), sheet=shared(read.place.sheet))
    passage, time = replace(read, place=shared(place), kind=shared(read.kind)), shared(in_zone(row.time, zone))
    document_id, document, speaker = map(shared, (row.document_id, row.name, row.speaker))
    return Episode(row.id, passage, document_id, document, speaker, time, row.reply_to, row.after_gap)
