"""Queries about what is derived from episodes: triplets and MLSUs, each a JSON object."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any, Literal

import sqlalchemy as sa

from knowqa_engine.records import CONTEXT_FACTS, Episode
from knowqa_engine.store import memories
from knowqa_engine.store.episodes import EPISODES, IS_FACT, episode_of
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import Id, episodes, mlsus, triplets
from knowqa_engine.store.tables import memories as memory_table

Kind = Literal["triplets", "mlsus"]
Rows = list[dict[str, Any]]

_BATCH_ROWS = 200
_TABLES: dict[Kind, sa.Table] = {"triplets": triplets, "mlsus": mlsus}


@dataclass(frozen=True)
class Derived:
    episode: int
    borrows: bool  # a pronoun brought in words of an earlier episode
    triplets: Rows
    mlsus: Rows


@dataclass(frozen=True)
class Batch:
    episodes: list[Episode]
    removals: int  # the memory's count when the batch was read
    earlier: list[Rows]  # the triplets of the facts just before


def _not_at(version: str | sa.BindParameter, column: sa.Column = episodes.c.model) -> list[sa.ColumnElement[bool]]:
    """The two halves of !=. Each can use the index."""
    return [column < version, column > version]


def _behind(version: str, encoder: str) -> list[sa.ColumnElement[bool]]:
    return _not_at(version) + _not_at(encoder, episodes.c.encoder)


def memories_behind(connection: sa.Connection, version: str, encoder: str) -> list[str]:
    sides = (sa.exists().where(episodes.c.memory_id == memory_table.c.id, side) for side in _behind(version, encoder))
    return list(connection.scalars(sa.select(memory_table.c.name).where(sa.or_(*sides))))


def steps_left(connection: sa.Connection, memory: str, version: str, encoder: str) -> int:
    """An episode takes two: its vectors and its parse."""
    counted = sa.select(sa.func.count()).where(episodes.c.memory_id == memories.id_of(memory))
    return sum(connection.scalar(counted.where(side)) or 0 for side in _behind(version, encoder))


# Every `tell` or question runs some of these, and building a statement takes longer than running it.
_OF_MEMORY = episodes.c.memory_id == memories.id_of(sa.bindparam("memory"))
_VERSION = sa.bindparam("version", type_=sa.Text)
_FACTS = (_OF_MEMORY, IS_FACT)
_FIRST = sa.bindparam("first", type_=Id)
_IDS = sa.select(episodes.c.id)
_PENDING_FACTS = sa.union_all(*(_IDS.where(*_FACTS, side) for side in _not_at(_VERSION)))
_PENDING_PASSAGES = sa.union_all(*(_IDS.where(_OF_MEMORY, ~IS_FACT, side) for side in _not_at(_VERSION))).limit(
    _BATCH_ROWS
)
_PASSAGES_AMONG = EPISODES.where(episodes.c.id.in_(sa.bindparam("ids", expanding=True)), episodes.c.model != _VERSION)
_FACTS_FROM = EPISODES.where(*_FACTS, episodes.c.id >= _FIRST).order_by(episodes.c.id).limit(_BATCH_ROWS)
_FACTS_BEFORE = _IDS.where(*_FACTS, episodes.c.id < _FIRST).order_by(episodes.c.id.desc()).limit(CONTEXT_FACTS)


def pending_facts(connection: sa.Connection, memory: str, version: str, max_chars: int) -> Batch:
    """The first fact that is not learned, and the unbroken run of such facts after it."""
    first = min(connection.scalars(_PENDING_FACTS, {"memory": memory, "version": version}), default=None)
    if first is None:
        return Batch([], 0, [])
    place = {"memory": memory, "first": first}
    rows = takewhile(lambda row: row.model != version, connection.execute(_FACTS_FROM, place).all())
    earlier = rows_of(connection, "triplets", connection.scalars(_FACTS_BEFORE, place).all())
    return _batch(connection, memory, rows, max_chars, list(earlier.values()))


def pending_passages(
    connection: sa.Connection, memory: str, version: str, max_chars: int, only: Collection[int] | None
) -> Batch:
    if only is None:
        only = connection.scalars(_PENDING_PASSAGES, {"memory": memory, "version": version}).all()
    rows = connection.execute(_PASSAGES_AMONG, {"ids": list(only), "version": version})
    return _batch(connection, memory, rows.all(), max_chars, [])


def pending(connection: sa.Connection, memory: str, column: sa.Column, version: str, max_chars: int) -> Batch:
    """Some passages and facts whose `column` is not at this version."""
    ids = sa.union_all(*(_IDS.where(_OF_MEMORY, side) for side in _not_at(version, column))).limit(_BATCH_ROWS)
    chosen = EPISODES.where(episodes.c.id.in_(connection.scalars(ids, {"memory": memory}).all()))
    return _batch(connection, memory, connection.execute(chosen).all(), max_chars, [])


def _batch(
    connection: sa.Connection, memory: str, rows: Iterable[sa.Row], max_chars: int, earlier: list[Rows]
) -> Batch:
    taken = []
    for row in rows:
        taken.append(episode_of(row))
        if (max_chars := max_chars - len(row.text)) <= 0:
            break
    return Batch(taken, memories.state(connection, memory).removals if taken else 0, earlier)


def save(connection: sa.Connection, memory: MemoryState, results: Sequence[Derived], version: str) -> None:
    _reset(connection, memory, [result.episode for result in results], version)
    if borrowers := [result.episode for result in results if result.borrows]:
        connection.execute(episodes.update().where(episodes.c.id.in_(borrowers)).values(borrows=True))
    for kind, table in _TABLES.items():
        rows = [
            {"episode_id": result.episode, "position": position, "content": content, "model": version}
            for result in results
            for position, content in enumerate(getattr(result, kind))
        ]
        if rows:
            connection.execute(table.insert(), rows)


def unlearn_from(connection: sa.Connection, memory: MemoryState, fact_id: int) -> None:
    """Drops what was derived from a fact, and from the later ones that may have taken words from it by a pronoun."""
    theirs = (episodes.c.memory_id == memory.id, IS_FACT, episodes.c.id > fact_id)
    later = connection.execute(sa.select(episodes.c.id, episodes.c.borrows).where(*theirs).order_by(episodes.c.id))
    stale, reach = [fact_id], CONTEXT_FACTS
    for position, (id, borrows) in enumerate(later.all()):
        if position >= reach:
            break
        stale.append(id)
        if borrows:
            reach = position + 1 + CONTEXT_FACTS
    _reset(connection, memory, stale, "")


def _reset(connection: sa.Connection, memory: MemoryState, ids: Collection[int], version: str) -> None:
    for table in _TABLES.values():
        connection.execute(table.delete().where(table.c.episode_id.in_(ids)))
    connection.execute(
        episodes.update().where(episodes.c.id.in_(ids)).values(model=version, learned=memory.revision, borrows=False)
    )


def rows_of(connection: sa.Connection, kind: Kind, ids: Collection[int]) -> dict[int, Rows]:
    """By episode, in order. An episode with no rows is left out."""
    table = _TABLES[kind]
    query = sa.select(table.c.episode_id, table.c.content).where(table.c.episode_id.in_(ids))
    rows = connection.execute(query.order_by(table.c.episode_id, table.c.position)).all()
    return {id: [content for _, content in group] for id, group in groupby(rows, lambda row: row[0])}


def rows_in_batches(connection: sa.Connection, kind: Kind, ids: Sequence[int]) -> Iterator[dict[int, Rows]]:
    """Decoded rows take tens of times the memory of their text, so a whole memory's are never held at once."""
    for first in range(0, len(ids), _BATCH_ROWS):
        yield rows_of(connection, kind, ids[first : first + _BATCH_ROWS])


def learned_since(connection: sa.Connection, memory: MemoryState, revision: int, facts_only: bool) -> list[int]:
    """The episodes whose rows were written or dropped, in order."""
    query = _IDS.where(episodes.c.memory_id == memory.id, episodes.c.learned > revision)
    return sorted(connection.scalars(query.where(IS_FACT) if facts_only else query))
