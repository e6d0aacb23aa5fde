"""Queries about the chats that have asked to be served."""

from dataclasses import asdict

import sqlalchemy as sa

from knowqa_engine.errors import InvalidInput
from knowqa_engine.records import Admission, Chat
from knowqa_engine.store.memories import upsert
from knowqa_engine.store.tables import chats


def find(connection: sa.Connection, id: str | None = None) -> list[Chat]:
    query = sa.select(chats).order_by(chats.c.id)
    return [Chat(*row) for row in connection.execute(query if id is None else query.where(chats.c.id == id))]


def describe(connection: sa.Connection, id: str, title: str, admitted_as: Admission | None) -> None:
    connection.execute(chats.update().filter_by(id=id).values(title=title, admitted_as=admitted_as))


def save(connection: sa.Connection, chat: Chat) -> None:
    """A decision also holds for the chat that this one has become, which has its id as its memory's name."""
    if chat.access == "denied" and any(each.admitted_as == "admin" for each in find(connection, chat.id)):
        raise InvalidInput("This is the chat of the bot's owner or of an admin, who cannot be locked out.")
    if chat.access != "requested":
        connection.execute(chats.update().filter_by(memory=chat.id).values(access=chat.access))
    row = asdict(chat)
    connection.execute(upsert(connection, chats).values(row).on_conflict_do_update(index_elements=["id"], set_=row))
