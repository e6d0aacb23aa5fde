"""Queries about documents and who uploaded them."""

from collections.abc import Sequence
from itertools import groupby

import sqlalchemy as sa

from knowqa_engine.records import Document
from knowqa_engine.store import episodes, memories, messages, tables
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, uploads
from knowqa_engine.zones import in_zone


def find(
    connection: sa.Connection, memory: str, *, id: int | None = None, digest: str | None = None, name: str | None = None
) -> list[Document]:
    """A memory's documents, oldest first; only those with this id or digest, or uploaded under this name, if given."""
    query = (
        sa.select(documents, uploads.c.uploader)
        .join(uploads)
        .where(documents.c.memory_id == memories.id_of(memory))
        .order_by(documents.c.added_at, documents.c.id, uploads.c.id)
    )
    if id is not None:
        query = query.where(documents.c.id == id)
    if digest is not None:
        query = query.where(documents.c.digest == digest)
    if name is not None:
        named = uploads.alias()
        as_uploaded = sa.exists().where(named.c.document_id == documents.c.id, named.c.name == name)
        query = query.where((documents.c.name == name) | as_uploaded)
    found, zone = [], memories.zone(connection, memory)
    for _, group in groupby(connection.execute(query), lambda row: row.id):
        first, *_ = rows = list(group)
        uploaders = tuple(dict.fromkeys(row.uploader for row in rows))
        added_at, warnings = in_zone(first.added_at, zone), tuple(first.warnings or ())
        found.append(Document(first.id, first.name, uploaders, added_at, first.pages, first.chars, warnings))
    return found


def is_current(connection: sa.Connection, memory: str, digest: str, name: str, reader: int) -> bool:
    """Whether these bytes are stored as this reader reads them, and no later version has taken their name."""
    later = documents.alias()
    is_superseded = sa.exists().where(
        later.c.memory_id == documents.c.memory_id,
        later.c.added_at > documents.c.added_at,
        later.c.chat.is_(None),
        uploads.c.document_id == later.c.id,
        uploads.c.name == name,
    )
    query = sa.select(documents.c.id).filter_by(memory_id=memories.id_of(memory), digest=digest)
    return bool(
        connection.scalar(query.where(documents.c.reader >= reader, documents.c.chat.is_not(None) | ~is_superseded))
    )


def insert(connection: sa.Connection, memory: MemoryState, **columns: object) -> int:
    """With no episodes yet."""
    row = documents.insert().values(memory_id=memory.id, chars=0, **columns)
    return connection.execute(row.returning(documents.c.id)).scalar_one()


def update(connection: sa.Connection, id: int, **columns: object) -> None:
    connection.execute(documents.update().filter_by(id=id).values(**columns))


def empty(connection: sa.Connection, memory: MemoryState, id: int) -> None:
    """Removes its episodes, and keeps who uploaded it."""
    its_own = sa.select(tables.episodes.c.id).filter_by(document_id=id).correlate(None)
    messages.unlink(connection, memory, episodes.IS_FACT & tables.episodes.c.reply_to.in_(its_own))
    connection.execute(tables.episodes.delete().filter_by(document_id=id))
    chars = connection.execute(sa.select(documents.c.chars).filter_by(id=id)).scalar_one()
    episodes.account(connection, memory, id, -chars)


def merge(connection: sa.Connection, memory: MemoryState, id: int, into: int) -> None:
    """Gives one document's uploads to another, and removes it."""
    for upload in uploads_of(connection, id):
        record_upload(connection, into, upload.name, upload.uploader)
    delete(connection, memory, id)


def uploads_of(connection: sa.Connection, id: int) -> Sequence[sa.Row]:
    return connection.execute(sa.select(uploads).filter_by(document_id=id).order_by(uploads.c.id)).all()


def record_upload(connection: sa.Connection, document_id: int, name: str, uploader: str | None) -> None:
    row = {"document_id": document_id, "name": name, "uploader": uploader}
    if not connection.execute(sa.select(uploads).filter_by(**row)).first():
        connection.execute(uploads.insert().values(row))


def other_versions(connection: sa.Connection, memory: MemoryState, id: int, **matching: str | None) -> tuple[int, ...]:
    """The other documents uploaded with this `name` and `uploader`. Histories have none: all exports share a name."""
    query = (
        sa.select(documents.c.id).join(uploads).where(documents.c.memory_id == memory.id, documents.c.chat.is_(None))
    )
    found = set(connection.scalars(query.where(*(uploads.c[column] == value for column, value in matching.items()))))
    return tuple(sorted(found - {id})) if id in found else ()


def withdraw(connection: sa.Connection, memory: MemoryState, id: int, **matching: str | None) -> None:
    """Takes back the uploads with this `name` or `uploader`. A document goes with its last upload."""
    connection.execute(uploads.delete().filter_by(document_id=id, **matching))
    memories.count_removal(connection, memory)  # of a name, if of nothing else
    if not (names := [upload.name for upload in uploads_of(connection, id)]):
        delete(connection, memory, id)
    elif connection.scalar(sa.select(documents.c.name).filter_by(id=id)) not in names:
        _rename(connection, memory, id, names[0])


def delete(connection: sa.Connection, memory: MemoryState, id: int) -> None:
    empty(connection, memory, id)
    connection.execute(documents.delete().filter_by(id=id))


def _rename(connection: sa.Connection, memory: MemoryState, id: int, name: str) -> None:
    """Indexes and vectors have the name in them, so both are made again."""
    update(connection, id, name=name)
    its_own = sa.select(tables.episodes.c.id).filter_by(document_id=id)
    connection.execute(tables.vectors.delete().where(tables.vectors.c.episode_id.in_(its_own)))
    anew = {"revision": memory.revision, "learned": memory.revision, "encoder": ""}
    connection.execute(tables.episodes.update().filter_by(document_id=id).values(anew))
