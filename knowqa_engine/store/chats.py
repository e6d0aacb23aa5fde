"""Queries about the chats that have asked to be served."""

from dataclasses import asdict

import sqlalchemy as sa

from knowqa_engine.errors import InvalidInput
from knowqa_engine.records import Chat
from knowqa_engine.store.memories import upsert
from knowqa_engine.store.tables import chats
from knowqa_engine.store.telegram import values


def find(connection: sa.Connection, id: str | None = None) -> list[Chat]:
    query = sa.select(chats).order_by(chats.c.id)
    return [Chat(*row) for row in connection.execute(query if id is None else query.where(chats.c.id == id))]


def save(connection: sa.Connection, chat: Chat) -> None:
    """A denial also holds for the chats that this one has become, which have its id as their memory's name."""
    row = asdict(chat)
    if chat.access == "denied":
        if chat.id == f"telegram:{connection.scalar(sa.select(values.c.value).filter_by(name='owner'))}":
            raise InvalidInput("This is the chat of the bot's owner, who would be locked out. Leave it as it is.")
        connection.execute(chats.update().filter_by(memory=chat.id).values(access=chat.access))
    connection.execute(upsert(connection, chats).values(row).on_conflict_do_update(index_elements=["id"], set_=row))
