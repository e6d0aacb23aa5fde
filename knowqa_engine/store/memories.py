"""Queries about whole memories: their revisions, their size and the libraries attached to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from knowqa_engine.libraries import RASA_PREFIX
from knowqa_engine.store.tables import attachments, chats, documents, episodes, memories
from knowqa_engine.wording import LIBRARY_PREFIX


def _starts(prefix: str) -> sa.ColumnElement[bool]:
    return sa.func.substr(memories.c.name, 1, len(prefix)) == prefix  # SQLite's LIKE ignores case


_IS_A_CHATS = memories.c.name.in_(sa.select(chats.c.memory)) | _starts(RASA_PREFIX)
IS_LIBRARY = (memories.c.is_library | (_starts(LIBRARY_PREFIX) & (memories.c.chars > 0))) & ~_IS_A_CHATS


@dataclass(frozen=True)
class MemoryState:
    id: int
    name: str
    revision: int
    removals: int
    chars: int
    zone: ZoneInfo


def _state(connection: sa.Connection, row: sa.Row) -> MemoryState:
    return MemoryState(row.id, row.name, row.revision, row.removals, row.chars, _zone(connection, row.timezone))


def _zone(connection: sa.Connection, name: str | None) -> ZoneInfo:
    return ZoneInfo(name or connection.get_execution_options()["default_zone"])


def upsert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has the `on_conflict_*` methods."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def id_of(name: str | sa.BindParameter) -> sa.ScalarSelect:
    return sa.select(memories.c.id).where(memories.c.name == name).correlate(None).scalar_subquery()


def lock(connection: sa.Connection, name: str) -> MemoryState:
    """Starts a write, creating the memory if need be. Its writers take turns, so revisions commit in order."""
    rows: sa.Result[*tuple[Any, ...]] = connection.execute(
        upsert(connection, memories)
        .values(name=name, revision=1, removals=0, chars=0)
        .on_conflict_do_update(index_elements=["name"], set_={"revision": memories.c.revision + 1})
        .returning(memories)
    )
    return _state(connection, rows.one())


def account(connection: sa.Connection, memory: MemoryState, *, added: int = 0, removed: int = 0) -> None:
    """Records how many characters a write added and removed."""
    connection.execute(
        memories.update()
        .where(memories.c.id == memory.id)
        .values(chars=memories.c.chars + added - removed, removals=memories.c.removals + int(removed > 0))
    )


_OWN = sa.select(memories).where(memories.c.name == sa.bindparam("name"))
_VISIBLE = _OWN.union_all(
    sa.select(memories)
    .join(attachments, attachments.c.library_id == memories.c.id)
    .where(attachments.c.memory_id == id_of(sa.bindparam("name")))
)


def state(connection: sa.Connection, name: str) -> MemoryState:
    return _state(connection, connection.execute(_OWN, {"name": name}).one())


def zone(connection: sa.Connection, name: str) -> ZoneInfo:
    row = connection.execute(_OWN, {"name": name}).first()
    return _zone(connection, row.timezone if row else None)


def set_zone(connection: sa.Connection, memory: MemoryState, name: str) -> None:
    connection.execute(memories.update().filter_by(id=memory.id).values(timezone=name))


def visible(connection: sa.Connection, name: str) -> list[MemoryState]:
    """The memory, if anything was ever written to it, and its libraries."""
    return [_state(connection, row) for row in connection.execute(_VISIBLE, {"name": name})]


def still_visible(connection: sa.Connection, name: str, states: Sequence[MemoryState]) -> bool:
    """Whether a memory still sees these, and none has had a removal. That holds until this transaction ends."""
    seen = {state.id: state.removals for state in states}
    if connection.dialect.name != "sqlite":  # whose one writer holds all rows
        held = sa.select(memories.c.id).where(memories.c.id.in_(seen) | (memories.c.name == name))
        connection.execute(held.order_by(memories.c.id).with_for_update(read=True))
    return seen.items() <= {state.id: state.removals for state in visible(connection, name)}.items()


def names(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(memories.c.name).order_by(memories.c.name)))


def libraries(connection: sa.Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(memories.c.name).where(IS_LIBRARY)))


def mark_library(connection: sa.Connection, id: int, is_library: bool = True) -> None:
    connection.execute(memories.update().filter_by(id=id).values(is_library=is_library))


def readers(connection: sa.Connection, library: str) -> list[str]:
    query = sa.select(memories.c.name).join(attachments, attachments.c.memory_id == memories.c.id)
    return list(connection.scalars(query.where(attachments.c.library_id == id_of(library))))


def attach(connection: sa.Connection, name: str, library: str) -> None:
    ids = {each: lock(connection, each).id for each in sorted((name, library))}  # in one order, against deadlock
    row = {"memory_id": ids[name], "library_id": ids[library]}
    connection.execute(upsert(connection, attachments).values(row).on_conflict_do_nothing())
    mark_library(connection, ids[library])


def detach(connection: sa.Connection, memory: MemoryState, library: str) -> None:
    connection.execute(attachments.delete().filter_by(memory_id=memory.id, library_id=id_of(library)))


def detach_readers(connection: sa.Connection, library: str) -> None:
    connection.execute(attachments.delete().filter_by(library_id=id_of(library)))


def count_removal(connection: sa.Connection, memory: MemoryState) -> None:
    """For one that takes no characters away."""
    connection.execute(memories.update().filter_by(id=memory.id).values(removals=memories.c.removals + 1))


def clear(connection: sa.Connection, memory: MemoryState) -> None:
    connection.execute(episodes.delete().where(episodes.c.memory_id == memory.id))
    connection.execute(documents.delete().where(documents.c.memory_id == memory.id))
    # Counts as a removal even when there was no text, since the memory may still have logged questions.
    connection.execute(memories.update().filter_by(id=memory.id).values(chars=0, removals=memory.removals + 1))
