"""Queries about messages: told facts, and those of a chat history, which belong to its document."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any

import sqlalchemy as sa

from knowqa_engine.history.merging import minute_of
from knowqa_engine.language.terms import terms
from knowqa_engine.records import CONTEXT_FACTS, Fact
from knowqa_engine.store import derived, memories, vectors
from knowqa_engine.store.episodes import IS_FACT, IS_MESSAGE, Packed, Rows, account, mark, packed_time
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import contains, documents, episodes, in_batches
from knowqa_engine.zones import in_zone

_THIS = episodes.c.id == sa.bindparam("this")


def packed(text: str, speaker: str | None, time: datetime, **others: Any) -> Packed:
    return Packed(text, "{}", packed_time(time), speaker, **others)


def insert(
    connection: sa.Connection, memory: MemoryState, rows: Rows, count: int, document_id: int | None = None
) -> list[int]:
    """Returns their ids, in order."""
    rows.insert(connection, memory, document_id)
    latest = sa.select(episodes.c.id).filter_by(memory_id=memory.id, document_id=document_id)
    return sorted(connection.scalars(latest.order_by(episodes.c.id.desc()).limit(count)).all())


def link(connection: sa.Connection, replies: Mapping[int, int]) -> None:
    """Sets what messages that were just inserted reply to."""
    if replies:
        update = f"UPDATE episodes SET reply_to = {mark(connection)} WHERE id = {mark(connection)}"
        connection.exec_driver_sql(update, [(target, id) for id, target in replies.items()])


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
        theirs = (episodes.c.author == author) | (theirs & episodes.c.author.is_(None))
    return list(connection.scalars(sa.select(episodes.c.id).where(_in(memory), theirs)))


def rewrite(connection: sa.Connection, memory: MemoryState, fact: Fact, text: str) -> None:
    """A pronoun that stood for someone in the old words may stand for someone in the new, and for nobody else."""
    if set(terms(text)).isdisjoint(terms(fact.text)):  # another message takes its place
        _cut_out(connection, memory, None, {fact.id})
    followers = {row.id: row.lenders or [] for row, _ in _followers(connection, memory, None, {fact.id})}
    borrowers: dict[int, list[int]] = {}
    for id, lenders in followers.items():
        if any(each == fact.id or each in borrowers for each in lenders):
            borrowers[id] = lenders
    settle(connection, borrowers)
    derived.unlearn(connection, memory, [fact.id, *followers])
    vectors.drop(connection, memory, fact.id)
    connection.execute(episodes.update().filter_by(id=fact.id).values(text=text, revision=memory.revision))
    memories.account(connection, memory, added=len(text), removed=len(fact.text))


def delete(connection: sa.Connection, memory: MemoryState, ids: Sequence[int]) -> None:
    """No other message comes to mean something new: what it took from these is lost, and nothing takes its place."""
    columns = episodes.c.document_id, episodes.c.id, episodes.c.time, sa.func.length(episodes.c.text).label("chars")
    rows = [
        row
        for batch in in_batches(ids)
        for row in connection.execute(sa.select(*columns).where(episodes.c.id.in_(batch)))
    ]
    for document_id, group in groupby(sorted(rows, key=lambda row: row.document_id or 0), lambda row: row.document_id):
        thread = list(group)
        _cut_out(connection, memory, document_id, {row.id for row in thread})
        account(connection, memory, document_id, -sum(row.chars for row in thread))
        if document_id is not None:
            _note_gaps(connection, document_id, (row.time for row in thread))
    if rows:
        said_next = _said_next(connection, memory, set(ids), min(row.time for row in rows))
        _mark_gap(connection, memory, said_next)
        derived.unlearn(connection, memory, said_next)  # or a pipeline's view would not learn of the gap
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
    lost, lenders, cut_off = set(ids), {}, []
    for row, is_next in _followers(connection, memory, document_id, ids):
        lenders[row.id] = row.lenders or []
        if not lost.isdisjoint(lenders[row.id]):
            lenders[row.id] = []
            lost.add(row.id)
        if is_next or row.id in lost:
            cut_off.append(row.id)
    settle(connection, lenders)
    _mark_gap(connection, memory, cut_off)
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


def _said_next(connection: sa.Connection, memory: MemoryState, ids: Collection[int], since: datetime) -> list[int]:
    """The messages that come right after these in time, which need not be the order of storing."""
    later = sa.select(episodes.c.id).where(_in(memory), episodes.c.time >= since)
    in_order = connection.scalars(later.order_by(episodes.c.time, episodes.c.id))
    return [id for before, id in pairwise(in_order) if before in ids and id not in ids]


def _mark_gap(connection: sa.Connection, memory: MemoryState, ids: Sequence[int]) -> None:
    """Indexes read these anew, so they need the vectors again too."""
    for batch in in_batches(ids):
        changed = episodes.update().where(episodes.c.id.in_(batch))
        connection.execute(changed.values(after_gap=True, revision=memory.revision))
        vectors.resend(connection, memory, batch)


def _note_gaps(connection: sa.Connection, document_id: int, times: Iterable[datetime]) -> None:
    gaps = connection.scalar(sa.select(documents.c.gaps).filter_by(id=document_id)) or []
    connection.execute(
        documents.update().filter_by(id=document_id).values(gaps=sorted({*gaps, *map(minute_of, times)}))
    )


def _in(memory: MemoryState) -> sa.ColumnElement[bool]:
    return (episodes.c.memory_id == memory.id) & IS_MESSAGE
