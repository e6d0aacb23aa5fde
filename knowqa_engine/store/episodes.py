"""Queries about episodes of any kind: passages of documents, and messages."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import Episode
from knowqa_engine.store import memories
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes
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


_PACKED = ", ".join(Packed._fields)


def packed_time(time: datetime) -> str:
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


def packed_passages(passages: Iterable[Passage], time: datetime) -> Iterator[Packed]:
    layout, when = partial(_PASSAGE.dump_json, exclude={"text"}, exclude_defaults=True), packed_time(time)
    return (Packed(each.text, layout(each).decode(), when) for each in passages)


class Rows:
    """Episodes on their way in. They are taken once, many to a statement, and past SQLAlchemy."""

    def __init__(self, rows: Iterable[Packed]) -> None:
        self._rows = iter(rows)
        self._chars = 0
        self._is_staged = False

    @contextmanager
    def staged(self, connection: sa.Connection) -> Iterator[None]:
        """Around a write, which all others wait for on SQLite. From a temporary file it takes a quarter as long."""
        if connection.dialect.name != "sqlite":
            yield
            return
        connection.exec_driver_sql("ATTACH '' AS staging")
        try:
            connection.exec_driver_sql(f"CREATE TABLE staging.rows ({_PACKED})")
            self._send(connection, "INSERT INTO staging.rows")
            self._is_staged = True
            yield
        finally:
            connection.rollback()
            connection.exec_driver_sql("DETACH staging")

    def insert(self, connection: sa.Connection, memory: MemoryState, document_id: int | None) -> None:
        start = f"INSERT INTO episodes (memory_id, document_id, revision, model, learned, {_PACKED})"
        shared = f"{memory.id}, {document_id or 'NULL'}, {memory.revision}, '', 0, "
        if self._is_staged:
            connection.exec_driver_sql(f"{start} SELECT {shared} * FROM staging.rows ORDER BY rowid")
        else:
            self._send(connection, start, shared)
        account(connection, memory, document_id, self._chars)

    def _send(self, connection: sa.Connection, start: str, shared: str = "") -> None:
        marks = ", ".join([mark(connection)] * len(Packed._fields))
        while batch := list(islice(self._rows, FETCHED_ROWS)):
            values = ", ".join([f"({shared}{marks})"] * len(batch))
            connection.exec_driver_sql(f"{start} VALUES {values}", tuple(chain(*batch)))
            self._chars += sum(len(row.text) for row in batch)


def mark(connection: sa.Connection) -> str:
    """Of a parameter, for the driver."""
    return "?" if connection.dialect.name == "sqlite" else "%s"


def account(connection: sa.Connection, memory: MemoryState, document_id: int | None, chars: int) -> None:
    """Records that so many characters were added, or if it is negative removed."""
    memories.account(connection, memory, added=max(chars, 0), removed=max(-chars, 0))
    if document_id is not None:
        connection.execute(documents.update().filter_by(id=document_id).values(chars=documents.c.chars + chars))


def written_until(connection: sa.Connection, memory: MemoryState, revision: int) -> Iterable[int]:
    query = sa.select(episodes.c.id).where(episodes.c.memory_id == memory.id, episodes.c.revision <= revision)
    return connection.scalars(query).yield_per(FETCHED_ROWS)


def count_since(connection: sa.Connection, memory: MemoryState, revision: int) -> int:
    query = sa.select(sa.func.count()).where(episodes.c.memory_id == memory.id, episodes.c.revision > revision)
    return connection.execute(query).scalar_one()


def items(connection: sa.Connection, memory: MemoryState, a_message: int) -> int:
    """How many episodes it has, with each message counted as so many."""
    counted = sa.select(sa.func.count()).where(episodes.c.memory_id == memory.id)  # each from an index alone
    histories = sa.select(documents.c.id).where(documents.c.memory_id == memory.id, documents.c.chat.is_not(None))
    every, told, imported = (
        connection.execute(counted.where(kind)).scalar_one()
        for kind in (sa.true(), IS_FACT, episodes.c.document_id.in_(histories))
    )
    return every + (a_message - 1) * (told + imported)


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
