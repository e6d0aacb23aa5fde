"""Queries about what is derived from episodes: triplets and MLSUs, each a JSON object."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile
from typing import Any, Literal

import sqlalchemy as sa

from knowqa_engine.records import CONTEXT_FACTS, Episode
from knowqa_engine.store import memories
from knowqa_engine.store.episodes import EPISODES, IS_FACT, IS_IMPORTED, IS_MESSAGE, IS_PASSAGE, episode_of
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import Id, episodes, in_batches, mlsus, triplets
from knowqa_engine.store.tables import memories as memory_table

Kind = Literal["triplets", "mlsus"]
Rows = list[dict[str, Any]]

_BATCH_ROWS = 200
_TABLES: dict[Kind, sa.Table] = {"triplets": triplets, "mlsus": mlsus}


@dataclass(frozen=True)
class Derived:
    episode: int
    lenders: list[int]  # the earlier messages whose words its pronouns brought in
    triplets: Rows
    mlsus: Rows


@dataclass(frozen=True)
class Batch:
    episodes: list[Episode]
    removals: int  # the memory's count when the batch was read
    earlier: dict[int, Rows] = field(default_factory=dict)  # the triplets of the messages just before
    settled: dict[int, list[int]] = field(default_factory=dict)  # the only lenders that these episodes may have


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
_FIRST = sa.bindparam("first", type_=Id)
_IDS = sa.select(episodes.c.id)
_FIRST_PENDING = {
    imported: sa.union_all(
        *(sa.select(sa.func.min(episodes.c.id)).where(_OF_MEMORY, kind, side) for side in _not_at(_VERSION))
    )
    for imported, kind in ((False, IS_FACT), (True, IS_IMPORTED))
}
_PENDING_PASSAGES = sa.union_all(*(_IDS.where(_OF_MEMORY, IS_PASSAGE, side) for side in _not_at(_VERSION))).limit(
    _BATCH_ROWS
)
_PASSAGES_AMONG = EPISODES.where(episodes.c.id.in_(sa.bindparam("ids", expanding=True)), episodes.c.model != _VERSION)
_HISTORY = episodes.c.document_id == sa.bindparam("document")
_MESSAGES_FROM = {
    imported: EPISODES.where(_OF_MEMORY, thread, episodes.c.id >= _FIRST).order_by(episodes.c.id).limit(_BATCH_ROWS)
    for imported, thread in ((False, IS_FACT), (True, _HISTORY))
}
_MESSAGES_BEFORE = {
    imported: _IDS.where(_OF_MEMORY, thread, episodes.c.id < _FIRST).order_by(episodes.c.id.desc()).limit(CONTEXT_FACTS)
    for imported, thread in ((False, IS_FACT), (True, _HISTORY))
}


def pending_messages(connection: sa.Connection, memory: str, version: str, max_chars: int, imported: bool) -> Batch:
    """The first told or imported message that is not learned, and the unbroken run of such messages after it."""
    firsts = connection.scalars(_FIRST_PENDING[imported], {"memory": memory, "version": version})
    if (first := min(filter(None, firsts), default=None)) is None:
        return Batch([], 0)
    place = {"memory": memory, "first": first}
    if imported:
        place["document"] = connection.execute(sa.select(episodes.c.document_id).filter_by(id=first)).scalar_one()
    rows = list(takewhile(lambda row: row.model != version, connection.execute(_MESSAGES_FROM[imported], place).all()))
    before = sorted(connection.scalars(_MESSAGES_BEFORE[imported], place))
    earlier: dict[int, Rows] = {id: [] for id in before} | rows_of(connection, "triplets", before)
    settled = {row.id: row.lenders or [] for row in rows if row.settled}
    return replace(_batch(connection, memory, rows, max_chars), earlier=earlier, settled=settled)


def pending_passages(
    connection: sa.Connection, memory: str, version: str, max_chars: int, only: Collection[int] | None
) -> Batch:
    if only is None:
        only = connection.scalars(_PENDING_PASSAGES, {"memory": memory, "version": version}).all()
    rows = connection.execute(_PASSAGES_AMONG, {"ids": list(only), "version": version})
    return _batch(connection, memory, rows.all(), max_chars)


def pending(connection: sa.Connection, memory: str, column: sa.Column, version: str, max_chars: int) -> Batch:
    """Some passages and facts whose `column` is not at this version."""
    ids = sa.union_all(*(_IDS.where(_OF_MEMORY, side) for side in _not_at(version, column))).limit(_BATCH_ROWS)
    chosen = EPISODES.where(episodes.c.id.in_(connection.scalars(ids, {"memory": memory}).all()))
    return _batch(connection, memory, connection.execute(chosen).all(), max_chars)


def _batch(connection: sa.Connection, memory: str, rows: Sequence[sa.Row], max_chars: int) -> Batch:
    if not rows:
        return Batch([], 0)
    state, taken = memories.state(connection, memory), []
    for row in rows:
        taken.append(episode_of(row, state.zone))
        if (max_chars := max_chars - len(row.text)) <= 0:
            break
    return Batch(taken, state.removals)


def save(connection: sa.Connection, memory: MemoryState, results: Sequence[Derived], version: str) -> None:
    _reset(connection, memory, [result.episode for result in results], version)
    unsettled = episodes.update().where(episodes.c.id == sa.bindparam("this"), ~episodes.c.settled)
    connection.execute(unsettled, [{"this": each.episode, "lenders": each.lenders or None} for each in results])
    for kind, table in _TABLES.items():
        rows = [
            {"episode_id": result.episode, "position": position, "content": content, "model": version}
            for result in results
            for position, content in enumerate(getattr(result, kind))
        ]
        if rows:
            connection.execute(table.insert(), rows)


def unlearn(connection: sa.Connection, memory: MemoryState, ids: Sequence[int]) -> None:
    for batch in in_batches(ids):
        _reset(connection, memory, batch, "")


def _reset(connection: sa.Connection, memory: MemoryState, ids: Collection[int], version: str) -> None:
    for table in _TABLES.values():
        connection.execute(table.delete().where(table.c.episode_id.in_(ids)))
    connection.execute(episodes.update().where(episodes.c.id.in_(ids)).values(model=version, learned=memory.revision))


def rows_of(connection: sa.Connection, kind: Kind, ids: Collection[int], version: str | None = None) -> dict[int, Rows]:
    """By episode, in order. An episode with no rows, or with none of this version, is left out."""
    table = _TABLES[kind]
    query = sa.select(table.c.episode_id, table.c.content).where(table.c.episode_id.in_(ids))
    query = query.where(table.c.model == version) if version else query
    rows = connection.execute(query.order_by(table.c.episode_id, table.c.position)).all()
    return {id: [content for _, content in group] for id, group in groupby(rows, lambda row: row[0])}


def rows_in_batches(connection: sa.Connection, kind: Kind, ids: Sequence[int]) -> Iterator[dict[int, Rows]]:
    """Decoded rows take tens of times the memory of their text, so a whole memory's are never held at once."""
    return (rows_of(connection, kind, batch) for batch in in_batches(ids, _BATCH_ROWS))


def learned_since(connection: sa.Connection, memory: MemoryState, revision: int, facts_only: bool) -> list[int]:
    """The episodes whose rows were written or dropped, in order."""
    query = _IDS.where(episodes.c.memory_id == memory.id, episodes.c.learned > revision)
    return sorted(connection.scalars(query.where(IS_MESSAGE) if facts_only else query))
