"""A whole memory as one JSON file: its source text in order. What is derived is rebuilt from it."""

from datetime import UTC
from itertools import groupby
from typing import Annotated, Literal

import sqlalchemy as sa
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from knowqa_engine import limits
from knowqa_engine.documents.passage import Contents, Passage
from knowqa_engine.errors import InvalidInput
from knowqa_engine.store import documents, episodes, memories, tables
from knowqa_engine.store.memories import MemoryState

Name = Annotated[str, Field(max_length=limits.MAX_NAME_CHARS, pattern=r"^[^\x00]+$")]


class _Upload(BaseModel):
    name: Name
    uploader: Name | None


class _Document(BaseModel):
    kind: Literal["document"] = "document"
    name: Name
    digest: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    pages: Annotated[int, Field(ge=0, lt=2**31)] | None
    time: AwareDatetime
    uploads: Annotated[list[_Upload], Field(min_length=1)]
    passages: Annotated[tuple[Passage, ...], Field(min_length=1)]


class _Fact(BaseModel):
    kind: Literal["fact"] = "fact"
    text: str
    speaker: Name | None
    key: Name | None
    time: AwareDatetime


class Archive(BaseModel):
    knowqa_archive: Literal[1]
    libraries: list[Name]
    items: list[Annotated[_Document | _Fact, Field(discriminator="kind")]]


def export(connection: sa.Connection, name: str) -> bytes:
    visible = memories.visible(connection, name)
    stored = [e for memory in visible if memory.name == name for e in episodes.written_since(connection, memory, 0)]
    keys = {fact.id: fact.key for fact in episodes.facts(connection, name)}
    items: list[_Document | _Fact] = []
    for document_id, group in groupby(stored, lambda episode: episode.document_id):
        if document_id is None:
            items += [_Fact(text=e.text, speaker=e.speaker, key=keys[e.id], time=e.time) for e in group]
        else:
            items.append(_document(connection, document_id, tuple(episode.passage for episode in group)))
    libraries = sorted(memory.name for memory in visible if memory.name != name)
    return Archive(knowqa_archive=1, libraries=libraries, items=items).model_dump_json(indent=1).encode()


def _document(connection: sa.Connection, id: int, passages: tuple[Passage, ...]) -> _Document:
    row = connection.execute(sa.select(tables.documents).filter_by(id=id)).one()
    rows = connection.execute(sa.select(tables.uploads).filter_by(document_id=id).order_by(tables.uploads.c.id))
    uploads = [_Upload(name=each.name, uploader=each.uploader) for each in rows]
    return _Document(
        name=row.name, digest=row.digest, pages=row.pages, time=row.added_at, uploads=uploads, passages=passages
    )


def parse(data: bytes) -> Archive:
    try:
        archive = Archive.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise InvalidInput(f"This is not a whole knowqa export ({where}: {fault['msg']}). Export it again.") from None
    unique = [(item.kind, item.key if isinstance(item, _Fact) else item.digest) for item in archive.items]
    if len(keyed := [each for each in unique if each[1]]) != len(set(keyed)):
        raise InvalidInput("This export repeats a document or a fact's key. Export it again.")
    return archive


def restore(connection: sa.Connection, memory: MemoryState, archive: Archive) -> None:
    for item in archive.items:
        time = item.time.astimezone(UTC)
        if isinstance(item, _Fact):
            text = limits.filled(item.text, "fact", limits.MAX_FACT_CHARS)
            episodes.insert_fact(connection, memory, text, item.speaker, item.key, time)
            continue
        for passage in item.passages:
            limits.filled(passage.text, "passage", len(passage.text))
        contents = Contents(item.passages, item.pages)
        document_id = documents.insert(connection, memory, item.name, item.digest, contents, time)
        for upload in item.uploads:
            documents.record_upload(connection, document_id, upload.name, upload.uploader)
    for library in set(archive.libraries) - {memory.name}:
        memories.attach(connection, memory.name, library)
