"""Queries about messages: told facts, and those of a chat history, which belong to its document."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

import sqlalchemy as sa

from knowqa_engine.documents.passage import Passage
from knowqa_engine.records import CONTEXT_FACTS, Fact
from knowqa_engine.store import derived, memories, vectors
from knowqa_engine.store.episodes import IS_FACT, IS_MESSAGE, row_of
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import contains, documents, episodes, in_batches
from knowqa_engine.zones import in_zone

_THIS = episodes.c.id == sa.bindparam("this")


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    speaker: str | None
    time: datetime
    key: str | None = None
    author: str | None = None
    reply_to: int | None = None
    after_gap: bool = False


def insert(
    connection: sa.Connection, memory: MemoryState, messages: Sequence[Message], document_id: int | None = None
) -> list[int]:
    """Returns their ids, in order."""
    ids: list[int] = []
    for batch in in_batches(messages):
        rows = [
            row_of(memory, document_id, Passage(each.text), each.time)
            | {name: getattr(each, name) for name in ("speaker", "key", "author", "reply_to", "after_gap")}
            for each in batch
        ]
        ids += sorted(connection.scalars(episodes.insert().returning(episodes.c.id), rows))
    _account(connection, memory, document_id, added=sum(len(each.text) for each in messages))
    return ids


def link(connection: sa.Connection, replies: Mapping[int, int]) -> None:
    """Sets what messages that were just inserted reply to."""
    if replies:
        rows = [{"this": id, "reply_to": target} for id, target in replies.items()]
        connection.execute(episodes.update().where(_THIS), rows)


def settle(connection: sa.Connection, lenders: Mapping[int, Sequence[int]]) -> None:
    """From now on, the pronouns of each of these messages can stand only for what its lenders say."""
    if lenders:
        rows = [{"this": id, "lenders": list(theirs) or None} for id, theirs in lenders.items()]
        connection.execute(episodes.update().where(_THIS).values(settled=True), rows)


def facts(
    connection: sa.Connection, memory: str, *, id: int | None = None, key: str | None = None, containing: str = ""
) -> list[Fact]:
    """A memory's told facts in the order said; only the one with this id or key, or those with these words."""
    query = sa.select(episodes).where(episodes.c.memory_id == memories.id_of(memory), IS_FACT)
    if id is not None:
        query = query.where(episodes.c.id == id)
    if key is not None:
        query = query.where(episodes.c.key == key)
    if containing:
        query = query.where(contains(episodes.c.text, containing) | contains(episodes.c.speaker, containing))
    zone = memories.zone(connection, memory)
    return [
        Fact(row.id, row.text, row.speaker, in_zone(row.time, zone), row.key, row.reply_to, row.author)
        for row in connection.execute(query.order_by(episodes.c.time, episodes.c.id))
    ]


def holds(connection: sa.Connection, memory: MemoryState, id: int) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(_in(memory), episodes.c.id == id))))


def said_by(connection: sa.Connection, memory: MemoryState, speaker: str, author: str | None) -> list[int]:
    theirs = episodes.c.speaker == speaker
    if author is not None:
        theirs = (episodes.c.author == author) | (theirs & IS_FACT & episodes.c.author.is_(None))
    return list(connection.scalars(sa.select(episodes.c.id).where(_in(memory), theirs)))


def rewrite(connection: sa.Connection, memory: MemoryState, fact: Fact, text: str) -> None:
    followers = [row.id for row, _ in _followers(connection, memory, None, {fact.id})]
    derived.unlearn(connection, memory, [fact.id, *followers])
    vectors.drop(connection, memory, fact.id)
    connection.execute(episodes.update().filter_by(id=fact.id).values(text=text, revision=memory.revision))
    memories.account(connection, memory, added=len(text), removed=len(fact.text))


def delete(connection: sa.Connection, memory: MemoryState, ids: Sequence[int]) -> None:
    """No other message comes to mean something new: what it took from these is lost, and nothing takes its place."""
    columns = episodes.c.document_id, episodes.c.id, sa.func.length(episodes.c.text).label("chars")
    rows = [
        row
        for batch in in_batches(ids)
        for row in connection.execute(sa.select(*columns).where(episodes.c.id.in_(batch)))
    ]
    for document_id, group in groupby(sorted(rows, key=lambda row: row.document_id or 0), lambda row: row.document_id):
        chars = {row.id: row.chars for row in group}
        _cut_out(connection, memory, document_id, chars)
        _account(connection, memory, document_id, removed=sum(chars.values()))
    for batch in in_batches(ids):
        connection.execute(episodes.delete().where(episodes.c.id.in_(batch)))
        unlink(connection, memory, episodes.c.reply_to.in_(batch))
    connection.execute(documents.delete().filter_by(memory_id=memory.id, chars=0))


def unlink(connection: sa.Connection, memory: MemoryState, replies: sa.ColumnElement[bool]) -> None:
    """For the replies to messages that are removed."""
    ids = connection.scalars(episodes.update().where(replies).values(reply_to=None).returning(episodes.c.id)).all()
    _mark_gap(connection, memory, ids)
    derived.unlearn(connection, memory, ids)


def _cut_out(connection: sa.Connection, memory: MemoryState, document_id: int | None, ids: Collection[int]) -> None:
    lost, lenders, next_ones = set(ids), {}, []
    for row, is_next in _followers(connection, memory, document_id, ids):
        lenders[row.id] = row.lenders or []
        if not lost.isdisjoint(lenders[row.id]):
            lenders[row.id] = []
            lost.add(row.id)
        if is_next:
            next_ones.append(row.id)
    settle(connection, lenders)
    _mark_gap(connection, memory, next_ones)
    derived.unlearn(connection, memory, list(lenders))


def _followers(
    connection: sa.Connection, memory: MemoryState, document_id: int | None, ids: Collection[int]
) -> Iterator[tuple[sa.Row, bool]]:
    """The later messages whose pronouns reach these, also through others, and whether each comes next after one."""
    later = sa.select(episodes.c.id, episodes.c.lenders).filter_by(memory_id=memory.id, document_id=document_id)
    reach, is_next = 0, False
    for row in connection.execute(later.where(episodes.c.id >= min(ids)).order_by(episodes.c.id)).all():
        if row.id in ids:
            reach = CONTEXT_FACTS
        elif reach:
            yield row, is_next
            reach = CONTEXT_FACTS if row.lenders else reach - 1
        is_next = row.id in ids


def _mark_gap(connection: sa.Connection, memory: MemoryState, ids: Sequence[int]) -> None:
    """Indexes read these anew, so they need the vectors again too."""
    for batch in in_batches(ids):
        changed = episodes.update().where(episodes.c.id.in_(batch))
        connection.execute(changed.values(after_gap=True, revision=memory.revision))
        vectors.resend(connection, memory, batch)


def _account(
    connection: sa.Connection, memory: MemoryState, document_id: int | None, *, added: int = 0, removed: int = 0
) -> None:
    memories.account(connection, memory, added=added, removed=removed)
    if document_id is not None:
        its_own = documents.update().filter_by(id=document_id)
        connection.execute(its_own.values(chars=documents.c.chars + added - removed))


def _in(memory: MemoryState) -> sa.ColumnElement[bool]:
    return (episodes.c.memory_id == memory.id) & IS_MESSAGE
