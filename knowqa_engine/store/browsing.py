"""The admin page's queries: what the memories hold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from knowqa_engine.libraries import RASA_PREFIX, short_name
from knowqa_engine.records import Chat, Episode
from knowqa_engine.store import chats
from knowqa_engine.store.episodes import EPISODES, IS_FACT, episode_of
from knowqa_engine.store.memories import IS_LIBRARY, id_of, zone
from knowqa_engine.store.tables import attachments, documents, episodes, memories


@dataclass(frozen=True)
class Summary:
    name: str
    chat: Chat | None = None
    is_library: bool = False
    documents: int = 0
    facts: int = 0
    readers: int = 0  # memories that have it as a library
    libraries: int = 0

    @property
    def standing(self) -> str | None:
        if not (chat := self.chat):
            return None
        if chat.admitted_as == "admin" or chat.access == "requested":
            return chat.admitted_as or "waiting"
        return chat.access

    @property
    def is_waiting(self) -> bool:
        return self.standing == "waiting"

    @property
    def takes_libraries(self) -> bool:
        """The action server gives Rasa's senders the libraries of its setting, and takes any other away."""
        return not (self.is_library or self.name.startswith(RASA_PREFIX))

    @property
    def title(self) -> str:
        return (self.chat and self.chat.title.strip()) or short_name(self.name).strip() or "(blank name)"


def summaries(connection: sa.Connection) -> dict[str, Summary]:
    """Every library and chat, and the other memories that are in use, by name in the order of their titles."""

    def count(*where: sa.ColumnElement[bool]) -> sa.ScalarSelect:
        return sa.select(sa.func.count()).where(*where).correlate(memories).scalar_subquery()

    counts = (
        count(documents.c.memory_id == memories.c.id),
        count(episodes.c.memory_id == memories.c.id, IS_FACT),
        count(attachments.c.library_id == memories.c.id),
        count(attachments.c.memory_id == memories.c.id),
    )
    # A group that became a supergroup has a new row, whose memory is still named after the old one.
    current = {chat.memory: chat for chat in sorted(chats.find(connection), key=lambda chat: chat.id != chat.memory)}
    found = {name: Summary(name, chat) for name, chat in current.items()}
    for name, is_library, *numbers in connection.execute(sa.select(memories.c.name, IS_LIBRARY, *counts)):
        if is_library or any(numbers):
            found[name] = Summary(name, current.get(name), is_library, *numbers)
    return {each.name: each for each in sorted(found.values(), key=lambda each: (each.title.casefold(), each.name))}


def document_names(connection: sa.Connection) -> Sequence[sa.Row]:
    """Of all memories, newest first."""
    query = sa.select(documents.c.id, documents.c.name, memories.c.name.label("memory")).join(memories)
    return connection.execute(query.order_by(documents.c.id.desc())).all()


def holder(connection: sa.Connection, document: int) -> str | None:
    return connection.scalar(sa.select(memories.c.name).join(documents).where(documents.c.id == document))


def episode_ids(connection: sa.Connection, memory: str, document: int | None) -> Sequence[int]:
    """A document's, or the told facts', in the order stored."""
    query = sa.select(episodes.c.id).filter_by(memory_id=id_of(memory), document_id=document)
    return connection.scalars(query.order_by(episodes.c.id)).all()


def episodes_by_id(connection: sa.Connection, memory: str, ids: Collection[int]) -> dict[int, Episode]:
    """In the order of `ids`, with their times in this memory's zone."""
    its_zone, rows = zone(connection, memory), connection.execute(EPISODES.where(episodes.c.id.in_(ids)))
    found = {row.id: episode_of(row, its_zone) for row in rows}
    return {id: found[id] for id in ids if id in found}
