"""Queries about chat histories: documents whose episodes are messages."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from knowqa_engine.history.chat import Said
from knowqa_engine.history.merging import Addition, Stored
from knowqa_engine.pacing import give_way
from knowqa_engine.store import memories, messages
from knowqa_engine.store.episodes import Packed
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, episodes


def states(connection: sa.Connection, memory: str) -> Sequence[sa.Row]:
    """A row for each history, which changes whenever its messages do."""
    query = sa.select(documents.c.id, documents.c.chat, documents.c.gaps, documents.c.chars).order_by(documents.c.id)
    return connection.execute(
        query.where(documents.c.memory_id == memories.id_of(memory), documents.c.chat.is_not(None))
    ).all()


def stored(connection: sa.Connection, memory: str) -> Iterator[Stored]:
    query = sa.select(episodes.c.text, episodes.c.speaker, episodes.c.time, episodes.c.author, episodes.c.id)
    for history in states(connection, memory):
        said = []
        for row in connection.execute(query.filter_by(document_id=history.id).order_by(episodes.c.id)):
            give_way()
            said.append(Said(*row))
        yield Stored(history.id, history.chat, said, set(history.gaps or ()))


def packed(addition: Addition) -> list[Packed]:
    """A reply to what is left out, such as a photo, must not be read as one to the message before."""
    held = {None, *addition.known, *(each.number for each in addition.messages)}
    return [
        messages.packed(each.text, each.speaker, each.time, author=each.author, after_gap=each.reply_to not in held)
        for each in addition.messages
    ]


def extend(
    connection: sa.Connection, memory: MemoryState, document_id: int, addition: Addition, rows: Sequence[Packed]
) -> None:
    new = list(zip(addition.messages, messages.insert(connection, memory, rows, document_id), strict=True))
    ids = addition.known | {each.number: id for each, id in new if each.number is not None}
    messages.link(connection, {id: ids[each.reply_to] for each, id in new if each.reply_to in ids})
