"""Stores an upload: as a new document, as one more name of a stored one, or as more of a chat's history."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from knowqa_engine.documents.passage import Contents
from knowqa_engine.documents.version import READER_VERSION
from knowqa_engine.errors import NotFound
from knowqa_engine.history import History
from knowqa_engine.history.merging import Addition, addition
from knowqa_engine.language.support import language_warning
from knowqa_engine.pacing import paced
from knowqa_engine.records import AddedDocument, Replace
from knowqa_engine.store import documents, episodes, histories
from knowqa_engine.store.database import Around, Database
from knowqa_engine.store.episodes import Rows
from knowqa_engine.store.memories import MemoryState

Write = Callable[[Around], AbstractContextManager[tuple[sa.Connection, MemoryState]]]


@dataclass(frozen=True)
class Upload:
    memory: str
    name: str
    uploader: str | None
    digest: str
    replaces: Replace
    instead_of: int | None
    read: Callable[[], Contents | History]


@dataclass(frozen=True)
class _Plan:
    """What to write, as long as the memory's histories are as `seen`."""

    rows: Rows
    count: int
    warnings: tuple[str, ...]
    pages: int | None = None
    chat: str | None = None
    addition: Addition | None = None
    seen: Sequence[sa.Row] = ()


class _Outdated(Exception):
    """Another write changed what was planned for."""


def add(database: Database, write: Write, upload: Upload) -> AddedDocument:
    """All slow work is done before the write, since on SQLite every other chat's writes wait for it."""
    contents = None
    while True:
        with database.read() as connection:
            is_held = documents.is_current(connection, upload.memory, upload.digest, upload.name, READER_VERSION)
        if not is_held:
            contents = contents or upload.read()
        plan = _plan(database, upload, contents) if contents and not is_held else None
        try:
            with write(plan.rows.staged if plan else nullcontext) as (connection, memory):
                added = _store(connection, memory, upload, plan)
                del contents, plan  # the index is built on leaving the block, and needs their room
            return added
        except _Outdated:
            continue


def _plan(database: Database, upload: Upload, contents: Contents | History) -> _Plan:
    texts = [each.text for each in (contents.messages if isinstance(contents, History) else contents.passages)]
    warnings = (*contents.warnings, *filter(None, [language_warning(texts)]))
    if isinstance(contents, Contents):
        rows = Rows(episodes.packed_passages(paced(contents.passages), datetime.now(UTC)))
        return _Plan(rows, len(texts), warnings, contents.pages)
    with database.read() as connection:
        seen = histories.states(connection, upload.memory)
        new = addition(contents, histories.stored(connection, upload.memory))
    return _Plan(Rows(histories.packed(new)), len(new.messages), warnings, chat=contents.chat, addition=new, seen=seen)


def _store(connection: sa.Connection, memory: MemoryState, upload: Upload, plan: _Plan | None) -> AddedDocument:
    if upload.instead_of is not None and not documents.find(connection, memory.name, id=upload.instead_of):
        raise NotFound(
            f"This memory has no document {upload.instead_of} to replace. List its documents to see the ids."
        )
    same = documents.find(connection, memory.name, digest=upload.digest)
    if documents.is_current(connection, memory.name, upload.digest, upload.name, READER_VERSION):
        id, plan = same[0].id, None
    elif plan is None or (plan.addition and plan.seen != histories.states(connection, memory.name)):
        raise _Outdated
    else:
        id = _fill(connection, memory, upload, plan, same[0].id if same else None)
    documents.record_upload(connection, id, upload.name, upload.uploader)
    replaced = _replace(connection, memory, upload, id)
    own = documents.other_versions(connection, memory, id, name=upload.name, uploader=upload.uploader)
    every = documents.other_versions(connection, memory, id, name=upload.name)
    (document,) = documents.find(connection, memory.name, id=id)
    added = AddedDocument(
        **vars(document),
        already_stored=not (plan and plan.count),
        earlier_versions=own,
        others_versions=tuple(each for each in every if each not in own),
        replaced=replaced,
    )
    return replace(added, messages=plan.count if plan else 0) if histories.is_history(connection, id) else added


def _replace(connection: sa.Connection, memory: MemoryState, upload: Upload, id: int) -> int:
    """Removes what the document with this id takes the place of, and returns how many documents that was."""
    named = documents.find(connection, memory.name, id=upload.instead_of) if upload.instead_of not in (None, id) else []
    for document in named:
        documents.withdraw(connection, memory, document.id)
    matching = {"name": upload.name} | ({} if upload.replaces == "all" else {"uploader": upload.uploader})
    versions = documents.other_versions(connection, memory, id, **matching) if upload.replaces else ()
    for version in versions:
        documents.withdraw(connection, memory, version, **matching)
    return len(named) + len(versions)


def _fill(connection: sa.Connection, memory: MemoryState, upload: Upload, plan: _Plan, same: int | None) -> int:
    """`same` is the document that has these bytes as an older reader read them, or as an earlier version."""
    id = plan.addition and plan.addition.document_id
    if same and same != id:
        documents.empty(connection, memory, same)
        if id:
            documents.merge(connection, memory, same, into=id)
    source: dict[str, object] = {
        "digest": upload.digest,
        "reader": READER_VERSION,
        "pages": plan.pages,
        "chat": plan.chat,
    }
    source["warnings"] = plan.warnings or None
    if id := id or same:
        documents.update(connection, id, **source, **({"added_at": datetime.now(UTC)} if plan.count else {}))
    else:
        id = documents.insert(connection, memory, name=upload.name, added_at=datetime.now(UTC), **source)
    if plan.addition:
        histories.extend(connection, memory, id, plan.addition, plan.rows)
    else:
        plan.rows.insert(connection, memory, id)
    return id
