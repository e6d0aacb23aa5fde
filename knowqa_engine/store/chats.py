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


def rename(connection: sa.Connection, id: str, title: str) -> None:
    connection.execute(chats.update().filter_by(id=id).values(title=title))


def save(connection: sa.Connection, chat: Chat) -> None:
    """A denial also holds for the chats that this one has become, which have its id as their memory's name."""
    row = asdict(chat)
    if chat.access == "denied":
        admins = " ".join(connection.scalars(sa.select(values.c.value).where(values.c.name.in_(["owner", "admins"]))))
        if chat.id in (f"telegram:{id}" for id in admins.split()):
            raise InvalidInput("This is the chat of the bot's owner or of an admin, who cannot be locked out.")
        connection.execute(chats.update().filter_by(memory=chat.id).values(access=chat.access))
    connection.execute(upsert(connection, chats).values(row).on_conflict_do_update(index_elements=["id"], set_=row))
