"""Queries about chat histories: documents whose episodes are messages."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from knowqa_engine.history.chat import Said
from knowqa_engine.history.merging import Addition, Stored
from knowqa_engine.pacing import paced
from knowqa_engine.store import memories, messages
from knowqa_engine.store.episodes import Packed, Rows
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes, optouts


def states(connection: sa.Connection, memory: str) -> Sequence[sa.Row]:
    """A row for each history, which changes whenever its messages do."""
    query = sa.select(documents.c.id, documents.c.chat, documents.c.gaps, documents.c.chars).order_by(documents.c.id)
    return connection.execute(
        query.where(documents.c.memory_id == memories.id_of(memory), documents.c.chat.is_not(None))
    ).all()


def is_history(connection: sa.Connection, document_id: int) -> bool:
    return connection.scalar(sa.select(documents.c.chat).filter_by(id=document_id)) is not None


def stored(connection: sa.Connection, memory: str) -> Iterator[Stored]:
    query = sa.select(episodes.c.text, episodes.c.speaker, episodes.c.time, episodes.c.author, episodes.c.id)
    for history in states(connection, memory):
        rows = connection.execute(query.filter_by(document_id=history.id).order_by(episodes.c.id))
        yield Stored(history.id, history.chat, [Said(*row) for row in paced(rows)], set(history.gaps or ()))


def opt_out(connection: sa.Connection, memory: MemoryState, author: str, speaker: str) -> None:
    opt_in(connection, memory.name, author)
    connection.execute(optouts.insert().values(memory_id=memory.id, author=author, speaker=speaker))


def opt_in(connection: sa.Connection, memory: str, author: str) -> None:
    connection.execute(optouts.delete().filter_by(memory_id=memories.id_of(memory), author=author))


def opted_out(connection: sa.Connection, memory: str) -> dict[str, str]:
    """Each author's name."""
    rows = connection.execute(sa.select(optouts).filter_by(memory_id=memories.id_of(memory)).order_by(optouts.c.author))
    return {row.author: row.speaker for row in rows}


def packed(addition: Addition) -> Iterator[Packed]:
    """A reply to what is left out, such as a photo, must not be read as one to the message before."""
    held = {None, *addition.known, *(each.number for each in addition.messages)}
    for each in paced(addition.messages):
        yield messages.packed(
            each.text, each.speaker, each.time, author=each.author, after_gap=each.reply_to not in held
        )


def extend(connection: sa.Connection, memory: MemoryState, document_id: int, addition: Addition, rows: Rows) -> None:
    said = addition.messages
    new = messages.insert(connection, memory, rows, len(said), document_id)
    ids = addition.known | {each.number: id for each, id in zip(said, new, strict=True) if each.number is not None}
    replies = {id: ids[each.reply_to] for each, id in zip(said, new, strict=True) if each.reply_to in ids}
    messages.link(connection, replies)
    if new:
        cut_off = episodes.update().filter_by(document_id=document_id, memory_id=memory.id, after_gap=True)
        connection.execute(cut_off.where(episodes.c.id >= new[0]).values(settled=True))
