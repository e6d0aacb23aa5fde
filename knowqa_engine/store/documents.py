"""Queries about documents and who uploaded them."""

from collections.abc import Collection
from datetime import datetime
from itertools import groupby

import sqlalchemy as sa

from knowqa_engine.documents.passage import Contents
from knowqa_engine.records import Document
from knowqa_engine.store import episodes, memories, messages, tables
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.store.tables import documents, uploads
from knowqa_engine.zones import in_zone


def find(
    connection: sa.Connection, memory: str, *, digest: str | None = None, name: str | None = None
) -> list[Document]:
    """A memory's documents, oldest first; only those with this digest or uploaded under this name, if given."""
    query = (
        sa.select(documents, uploads.c.uploader)
        .join(uploads)
        .where(documents.c.memory_id == memories.id_of(memory))
        .order_by(documents.c.id, uploads.c.id)
    )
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
        found.append(Document(first.id, first.name, uploaders, in_zone(first.added_at, zone), first.pages, first.chars))
    return found


def insert(
    connection: sa.Connection,
    memory: MemoryState,
    name: str,
    digest: str,
    contents: Contents,
    time: datetime,
    reader: int,
) -> int:
    chars = sum(len(passage.text) for passage in contents.passages)
    document_id = connection.execute(
        documents.insert()
        .values(
            memory_id=memory.id,
            name=name,
            digest=digest,
            pages=contents.pages,
            chars=chars,
            added_at=time,
            reader=reader,
        )
        .returning(documents.c.id)
    ).scalar_one()
    episodes.insert_passages(connection, memory, document_id, contents.passages, time)
    memories.account(connection, memory, added=chars)
    return document_id


def record_upload(connection: sa.Connection, document_id: int, name: str, uploader: str | None) -> None:
    row = {"document_id": document_id, "name": name, "uploader": uploader}
    if not connection.execute(sa.select(uploads).filter_by(**row)).first():
        connection.execute(uploads.insert().values(row))


def uploaded_as(connection: sa.Connection, memory: MemoryState, name: str, uploader: str | None) -> list[int]:
    return list(
        connection.scalars(
            sa.select(documents.c.id)
            .join(uploads)
            .where(documents.c.memory_id == memory.id, uploads.c.name == name, uploads.c.uploader == uploader)
            .order_by(documents.c.id)
        )
    )


def withdraw(
    connection: sa.Connection, memory: MemoryState, ids: Collection[int], uploader: str | None, name: str | None = None
) -> None:
    """Takes back one person's uploads (under one name, if given). A document goes with its last upload."""
    theirs = uploads.delete().where(uploads.c.document_id.in_(ids), uploads.c.uploader == uploader)
    connection.execute(theirs if name is None else theirs.where(uploads.c.name == name))
    kept = connection.scalars(sa.select(uploads.c.document_id).where(uploads.c.document_id.in_(ids)))
    delete(connection, memory, set(ids) - set(kept))


def delete(connection: sa.Connection, memory: MemoryState, ids: Collection[int]) -> None:
    theirs = tables.episodes.alias()
    is_reply = tables.episodes.c.reply_to.in_(sa.select(theirs.c.id).where(theirs.c.document_id.in_(ids)))
    messages.unlink(connection, memory, episodes.IS_FACT & is_reply)
    chars = connection.scalars(documents.delete().where(documents.c.id.in_(ids)).returning(documents.c.chars))
    memories.account(connection, memory, removed=sum(chars))
