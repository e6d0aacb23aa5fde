"""Queries about the chats that have asked to be served."""

from dataclasses import asdict

import sqlalchemy as sa

from knowqa_engine.records import Chat
from knowqa_engine.store.memories import upsert
from knowqa_engine.store.tables import chats


def find(connection: sa.Connection, id: str | None = None) -> list[Chat]:
    query = sa.select(chats).order_by(chats.c.id)
    return [Chat(*row) for row in connection.execute(query if id is None else query.where(chats.c.id == id))]


def save(connection: sa.Connection, chat: Chat) -> None:
    row = asdict(chat)
    connection.execute(upsert(connection, chats).values(row).on_conflict_do_update(index_elements=["id"], set_=row))
