"""Queries about past questions: each asker's last one, and those that a library left unanswered."""

from collections.abc import Collection, Sequence
from datetime import datetime

import sqlalchemy as sa

from knowqa_engine.store import memories
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import attachments, documents, last_questions, unanswered

UNANSWERED_KEPT = 1000  # for each library

# Every question runs these, and building a statement takes longer than running it.
_MEMORY = memories.id_of(sa.bindparam("memory"))
_LAST = (
    sa.select(last_questions.c.question, last_questions.c.answer)
    .where(last_questions.c.time >= sa.bindparam("since"))
    .filter_by(memory_id=_MEMORY, asker=sa.bindparam("asker"))
)
_SAVE_LAST = sa.text(
    """INSERT INTO last_questions (memory_id, asker, question, answer, time)
    VALUES ((SELECT id FROM memories WHERE name = :memory), :asker, :question, :answer, :time)
    ON CONFLICT (memory_id, asker) DO UPDATE SET question = :question, answer = :answer, time = :time
    WHERE last_questions.time <= :time"""
).bindparams(sa.bindparam("time", type_=last_questions.c.time.type))


def last(connection: sa.Connection, memory: str, asker: str, since: datetime) -> tuple[str, str] | None:
    """The asker's last question, and its answer or ""."""
    row = connection.execute(_LAST, {"memory": memory, "asker": asker, "since": since}).first()
    return (row.question, row.answer) if row else None


def save_last(connection: sa.Connection, memory: str, asker: str, question: str, answer: str, time: datetime) -> None:
    said = {"question": question, "answer": answer, "time": time}
    connection.execute(_SAVE_LAST, {"memory": memory, "asker": asker, **said})


def log_unanswered(
    connection: sa.Connection, memory: str, library: int, text: str, known: list[str], time: datetime, is_wrong: bool
) -> None:
    asked = {"text": text, "known": known, "time": time, "is_wrong": is_wrong}
    connection.execute(unanswered.insert().values(memory_id=memories.id_of(memory), library_id=library, **asked))
    its_own = unanswered.c.library_id == library
    too_old = sa.select(unanswered.c.id).where(its_own).order_by(unanswered.c.id.desc()).offset(UNANSWERED_KEPT)
    connection.execute(unanswered.delete().where(unanswered.c.id.in_(too_old)))


def unanswered_by(connection: sa.Connection, library: str) -> Sequence[sa.Row]:
    query = sa.select(unanswered).filter_by(library_id=memories.id_of(library))
    return connection.execute(query.order_by(unanswered.c.id)).all()


def before_last_document(connection: sa.Connection, library: str) -> set[str]:
    """The unanswered questions that were last tried before the library's newest document came."""
    id, tried = memories.id_of(library), sa.func.coalesce(unanswered.c.retried, unanswered.c.time)
    newest = sa.select(sa.func.max(documents.c.added_at)).where(documents.c.memory_id == id).scalar_subquery()
    return set(connection.scalars(sa.select(unanswered.c.text).where(unanswered.c.library_id == id, tried < newest)))


def note_retry(connection: sa.Connection, ids: Collection[int], time: datetime) -> None:
    connection.execute(unanswered.update().where(unanswered.c.id.in_(ids)).values(retried=time))


def delete_everywhere(connection: sa.Connection, asked: Sequence[sa.Row]) -> None:
    """Also from the other libraries of those who asked."""
    pairs = {(row.memory_id, row.text) for row in asked}
    connection.execute(unanswered.delete().where(sa.tuple_(unanswered.c.memory_id, unanswered.c.text).in_(pairs)))


def known_terms(connection: sa.Connection, library: MemoryState) -> dict[int, list[str]]:
    rows = connection.execute(sa.select(unanswered.c.id, unanswered.c.known).filter_by(library_id=library.id))
    return {row.id: row.known or [] for row in rows}


def delete_unanswered(connection: sa.Connection, ids: Collection[int]) -> None:
    connection.execute(unanswered.delete().where(unanswered.c.id.in_(ids)))


def delete_left_with(connection: sa.Connection, library: MemoryState) -> None:
    connection.execute(unanswered.delete().filter_by(library_id=library.id))


def delete_asked_of(connection: sa.Connection, memory: MemoryState, library: str) -> None:
    """What a memory asked while it had this library, whose words the last answers may hold."""
    connection.execute(unanswered.delete().filter_by(memory_id=memory.id, library_id=memories.id_of(library)))
    connection.execute(last_questions.delete().filter_by(memory_id=memory.id))


def delete_about(connection: sa.Connection, memory: MemoryState) -> None:
    """Questions can repeat what was removed, so those asked in this memory, and its readers' last, go with it."""
    is_unchecked = (unanswered.c.library_id == memory.id) & unanswered.c.known.is_(None)
    connection.execute(unanswered.delete().where((unanswered.c.memory_id == memory.id) | is_unchecked))
    readers = sa.select(attachments.c.memory_id).where(attachments.c.library_id == memory.id)
    where = last_questions.c.memory_id
    connection.execute(last_questions.delete().where((where == memory.id) | where.in_(readers)))
