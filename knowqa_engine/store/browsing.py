"""The admin page's queries: what the memories hold, and searching it."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from knowqa_engine.records import Episode
from knowqa_engine.store.episodes import EPISODES, IS_FACT, episode_of
from knowqa_engine.store.memories import id_of, zone
from knowqa_engine.store.tables import attachments, chats, contains, documents, episodes, memories


@dataclass(frozen=True)
class Summary:
    name: str
    title: str | None  # of its chat
    documents: int
    facts: int
    readers: int  # memories that have it as a library


def summaries(connection: sa.Connection, words: str, limit: int) -> list[Summary]:
    """The memories in use, libraries first; only those with `words` in their name, title or a document's name."""

    def count(*where: sa.ColumnElement[bool]) -> sa.ScalarSelect:
        return sa.select(sa.func.count()).where(*where).correlate(memories).scalar_subquery()

    its_documents, its_chat = documents.c.memory_id == memories.c.id, chats.c.memory == memories.c.name
    title = sa.select(sa.func.max(chats.c.title)).where(its_chat).scalar_subquery()
    readers = count(attachments.c.library_id == memories.c.id)
    found = (
        contains(memories.c.name, words)
        | sa.exists().where(its_chat, contains(chats.c.title, words))
        | sa.exists().where(its_documents, contains(documents.c.name, words))
    )
    in_use = (memories.c.chars > 0) | (readers > 0) | (count(attachments.c.memory_id == memories.c.id) > 0)
    facts = count(episodes.c.memory_id == memories.c.id, IS_FACT)
    query = sa.select(memories.c.name, title, count(its_documents), facts, readers).where(found, in_use)
    return [Summary(*row) for row in connection.execute(query.order_by(readers.desc(), memories.c.name).limit(limit))]


def readers(connection: sa.Connection, library: str, limit: int) -> list[str]:
    query = sa.select(memories.c.name).join(attachments, attachments.c.memory_id == memories.c.id)
    query = query.where(attachments.c.library_id == id_of(library)).order_by(memories.c.name)
    return list(connection.scalars(query.limit(limit)))


def search(connection: sa.Connection, memory: str, words: str, limit: int, *, facts: bool) -> list[Episode]:
    """A memory's facts or passages that have `words` in them, newest first."""
    query = EPISODES.where(episodes.c.memory_id == id_of(memory), IS_FACT if facts else ~IS_FACT)
    query = query.where(contains(episodes.c.text, words)).order_by(episodes.c.id.desc())
    its_zone = zone(connection, memory)
    return [episode_of(row, its_zone) for row in connection.execute(query.limit(limit))]


def texts(connection: sa.Connection, ids: Collection[int]) -> dict[int, str]:
    rows = connection.execute(sa.select(episodes.c.id, episodes.c.text).where(episodes.c.id.in_(ids)))
    return {row.id: row.text for row in rows}
