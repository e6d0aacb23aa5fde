"""A whole memory as one JSON file: its source text in order. What is derived is rebuilt from it."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain, groupby
from typing import Annotated, Literal, Self

import sqlalchemy as sa
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError, model_validator
from pydantic_core import to_json

from knowqa_engine import limits, zones
from knowqa_engine.documents.passage import Passage
from knowqa_engine.errors import InvalidInput
from knowqa_engine.pacing import paced
from knowqa_engine.store import documents, episodes, histories, memories, messages, tables
from knowqa_engine.store.memories import MemoryState

Name = Annotated[str, Field(max_length=limits.MAX_NAME_CHARS, pattern=r"^[^\x00]+$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]

_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*{\s*"knowqa_archive"\s*:')


def _filled(passage: Passage) -> Passage:
    """Other threads can run between these calls. With none, Pydantic would stop them all for a whole file."""
    limits.filled(passage.text, "passage", len(passage.text))
    return passage


class _Upload(BaseModel):
    name: Name
    uploader: Name | None


class _Message(BaseModel):
    """Others refer to a message by its `number`."""

    number: int | None = None
    text: str
    speaker: Name | None
    key: Name | None
    time: AwareDatetime
    author: Name | None = None
    reply_to: int | None = None
    after_gap: bool = False
    lenders: list[int] | None = None  # if a removal has settled them


class _Fact(_Message):
    kind: Literal["fact"]


class _Imported(_Message):
    speaker: Name
    key: None = None


class _Document(BaseModel):
    kind: Literal["document"]
    name: Name
    digest: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    reader: Count = 0
    pages: Count | None
    time: AwareDatetime
    uploads: Annotated[list[_Upload], Field(min_length=1)]
    passages: tuple[Annotated[Passage, AfterValidator(_filled)], ...] = ()
    chat: Annotated[str, Field(pattern=r"^[^\x00]*$")] | None = None
    gaps: list[int] | None = None
    warnings: list[str] | None = None
    messages: list[_Imported] = []

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if (bool(self.passages), bool(self.messages)) != (self.chat is None, self.chat is not None):
            raise ValueError("a document has passages, and a chat's history has messages")
        return self


class Archive(BaseModel):
    knowqa_archive: Literal[1, 2]
    timezone: Name | None = None
    libraries: list[Name]
    opted_out: dict[Name, Name] = {}  # each author's name
    items: list[Annotated[_Document | _Fact, Field(discriminator="kind")]]


def export(connection: sa.Connection, name: str) -> bytes:
    """Written a row at a time, each on a line: as objects, a large table would take a gigabyte."""
    id = tables.episodes.c.id
    own = episodes.EPISODES.where(tables.episodes.c.memory_id == memories.id_of(name)).order_by(id)
    said: dict[int, list[int]] = {}  # the messages of each document, and of each fact under its negative id
    for row in connection.execute(own.with_only_columns(id, tables.episodes.c.document_id, episodes.IS_MESSAGE)):
        said.setdefault(row.document_id or -row.id, []).extend([row.id] if row[2] else [])
    numbers = {id: number for number, id in enumerate(chain(*said.values()), 1)}
    facts = iter(connection.execute(own.where(episodes.IS_FACT)))
    items = (
        _document(connection, item, own.where(tables.episodes.c.document_id == item), numbers)
        if item > 0
        else [_json(_Fact(kind="fact", **_message(next(facts), numbers)))]
        for item in said
    )
    libraries = sorted(memory.name for memory in memories.visible(connection, name) if memory.name != name)
    zone, opted_out = memories.zone(connection, name).key, histories.opted_out(connection, name)
    head = Archive.model_construct(knowqa_archive=2, timezone=zone, libraries=libraries, opted_out=opted_out)
    (file := BytesIO()).writelines(_with_list(head, "items", items))
    return file.getvalue()


def _json(model: BaseModel) -> bytes:
    return model.model_dump_json(exclude_defaults=True).encode()


def _with_list(head: BaseModel, field: str, entries: Iterable[Iterable[bytes]]) -> Iterator[bytes]:
    yield b'%s,"%s":[' % (_json(head).removesuffix(b"}"), field.encode())
    for number, entry in enumerate(paced(entries)):
        yield b",\n" if number else b"\n"
        yield from entry
    yield b"]}"


def _message(row: sa.Row, numbers: dict[int, int]) -> dict:
    lenders = [numbers[id] for id in row.lenders or () if id in numbers] if row.settled else None
    return row._asdict() | {"number": numbers[row.id], "reply_to": numbers.get(row.reply_to), "lenders": lenders}


def _document(connection: sa.Connection, id: int, its_rows: sa.Select, numbers: dict[int, int]) -> Iterator[bytes]:
    document = connection.execute(sa.select(tables.documents).filter_by(id=id)).one()
    uploads = [_Upload(name=each.name, uploader=each.uploader) for each in documents.uploads_of(connection, id)]
    head = _Document.model_construct(kind="document", time=document.added_at, uploads=uploads, **document._asdict())
    rows = connection.execute(its_rows).yield_per(episodes.FETCHED_ROWS)
    if document.chat is not None:
        return _with_list(head, "messages", ([_json(_Imported(**_message(row, numbers)))] for row in rows))
    return _with_list(head, "passages", ([to_json({"text": row.text} | row.layout)] for row in rows))


def is_archive(data: bytes) -> bool:
    return bool(_START.match(data))


def parse(data: bytes) -> Archive:
    try:
        archive = Archive.model_validate_json(data.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise InvalidInput(f"This is not a whole knowqa export ({where}: {fault['msg']}). Export it again.") from None
    unique = [(item.kind, item.key if isinstance(item, _Fact) else item.digest) for item in archive.items]
    if len(keyed := [each for each in unique if each[1]]) != len(set(keyed)):
        raise InvalidInput("This export repeats a document or a fact's key. Export it again.")
    return archive


def restore(connection: sa.Connection, memory: MemoryState, archive: Archive) -> None:
    if archive.timezone:
        memories.set_zone(connection, memory, zones.named(archive.timezone))
    for author, speaker in archive.opted_out.items():
        histories.opt_out(connection, memory, author, speaker)
    said: dict[int, _Message] = {}
    for _, group in groupby(archive.items, lambda item: item.kind):
        items = list(group)
        said |= _restore_messages(connection, memory, [item for item in items if isinstance(item, _Fact)])
        for document in (item for item in items if isinstance(item, _Document)):
            said |= _restore_messages(
                connection, memory, document.messages, _restore_document(connection, memory, document)
            )
    ids = {each.number: id for id, each in said.items() if each.number is not None}
    messages.link(connection, {id: ids[each.reply_to] for id, each in said.items() if each.reply_to in ids})
    settled = {id: each.lenders for id, each in said.items() if each.lenders is not None}
    messages.settle(connection, {id: [ids[each] for each in theirs if each in ids] for id, theirs in settled.items()})
    for library in set(archive.libraries) - {memory.name}:
        memories.attach(connection, memory.name, library)


def _restore_messages(
    connection: sa.Connection, memory: MemoryState, said: Sequence[_Message], document_id: int | None = None
) -> dict[int, _Message]:
    rows = (
        messages.packed(
            limits.filled(each.text, "fact", limits.MAX_FACT_CHARS),
            each.speaker,
            zones.checked(each.time, memory.zone),
            key=each.key,
            author=each.author,
            after_gap=each.after_gap,
        )
        for each in said
    )
    return dict(
        zip(messages.insert(connection, memory, episodes.Rows(rows), len(said), document_id), said, strict=True)
    )


def _restore_document(connection: sa.Connection, memory: MemoryState, item: _Document) -> int:
    time, columns = (
        zones.checked(item.time, memory.zone),
        item.model_dump(include={"digest", "reader", "pages", "chat", "gaps", "warnings"}),
    )
    id = documents.insert(connection, memory, name=limits.document_name(item.name), added_at=time, **columns)
    episodes.Rows(episodes.packed_passages(item.passages, time)).insert(connection, memory, id)
    for upload in item.uploads:
        documents.record_upload(connection, id, limits.document_name(upload.name), upload.uploader)
    return id
