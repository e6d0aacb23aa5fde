"""Queries about episodes of any kind: passages of documents, and messages."""

from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

import sqlalchemy as sa
from pydantic import TypeAdapter

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import Episode
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes, in_batches
from knowqa_engine.zones import in_zone

_PASSAGE = TypeAdapter(Passage)
IS_FACT = episodes.c.document_id.is_(None)
IS_IMPORTED = ~IS_FACT & episodes.c.speaker.is_not(None)  # a message of a chat history
IS_PASSAGE = ~IS_FACT & episodes.c.speaker.is_(None)
IS_MESSAGE = ~IS_PASSAGE


def row_of(memory: MemoryState, document_id: int | None, passage: Passage, time: datetime) -> dict[str, object]:
    return {
        "memory_id": memory.id,
        "document_id": document_id,
        "revision": memory.revision,
        "text": passage.text,
        "layout": _PASSAGE.dump_python(passage, mode="json", exclude={"text"}, exclude_defaults=True),
        "time": time,
        "model": "",
        "learned": 0,
    }


def insert_passages(
    connection: sa.Connection, memory: MemoryState, document_id: int, passages: Sequence[Passage], time: datetime
) -> None:
    for batch in in_batches(passages):
        connection.execute(episodes.insert(), [row_of(memory, document_id, passage, time) for passage in batch])


def ids(connection: sa.Connection, memory: MemoryState) -> set[int]:
    return set(connection.scalars(sa.select(episodes.c.id).where(episodes.c.memory_id == memory.id)))


EPISODES = sa.select(episodes, documents.c.name).outerjoin(documents)
_WRITTEN_SINCE = EPISODES.where(
    episodes.c.memory_id == sa.bindparam("memory"), episodes.c.revision > sa.bindparam("revision")
)


def written_since(connection: sa.Connection, memory: MemoryState, revision: int) -> list[Episode]:
    rows = connection.execute(_WRITTEN_SINCE, {"memory": memory.id, "revision": revision})
    return sorted((episode_of(row, memory.zone) for row in rows), key=lambda episode: episode.id)


def episode_of(row: sa.Row, zone: tzinfo = UTC) -> Episode:
    passage, time = _PASSAGE.validate_python(row.layout | {"text": row.text}), in_zone(row.time, zone)
    return Episode(row.id, passage, row.document_id, row.name, row.speaker, time, row.reply_to, row.after_gap)
