"""Queries about the vectors of episodes. Each row holds those of all its episode's pieces."""

from collections.abc import Collection, Iterator, Mapping

import sqlalchemy as sa

from knowqa_engine.store import derived
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import episodes, vectors

_SINCE = sa.select(vectors.c.episode_id, vectors.c.content).where(
    vectors.c.memory_id == sa.bindparam("memory"),
    vectors.c.revision > sa.bindparam("revision"),
    vectors.c.model == sa.bindparam("version"),
)


def pending(connection: sa.Connection, memory: str, version: str, max_chars: int) -> derived.Batch:
    return derived.pending(connection, memory, episodes.c.encoder, version, max_chars)


def save(connection: sa.Connection, memory: MemoryState, contents: Mapping[int, bytes], version: str) -> None:
    """An episode with no content is done too, and gets no row."""
    connection.execute(vectors.delete().where(vectors.c.episode_id.in_(contents)))
    connection.execute(episodes.update().where(episodes.c.id.in_(contents)).values(encoder=version))
    shared = {"memory_id": memory.id, "revision": memory.revision, "model": version}
    if rows := [{"episode_id": id, "content": content, **shared} for id, content in contents.items() if content]:
        connection.execute(vectors.insert(), rows)


def drop(connection: sa.Connection, memory: MemoryState, episode: int) -> None:
    save(connection, memory, {episode: b""}, "")


def resend(connection: sa.Connection, memory: MemoryState, ids: Collection[int]) -> None:
    connection.execute(vectors.update().where(vectors.c.episode_id.in_(ids)).values(revision=memory.revision))


def saved_since(connection: sa.Connection, memory: MemoryState, revision: int, version: str) -> Iterator[sa.Row]:
    with connection.execute(_SINCE, {"memory": memory.id, "revision": revision, "version": version}) as rows:
        yield from rows
