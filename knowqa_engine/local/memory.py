"""A memory whose engine runs in this process."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace as changed
from datetime import UTC, datetime
from typing import TYPE_CHECKING, get_args

import sqlalchemy as sa

from knowqa_engine import limits, pacing, zones
from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.documents import MAX_FILE_BYTES, Progress, read_file, read_text
from knowqa_engine.documents.passage import Contents, Passage, Place
from knowqa_engine.errors import AmbiguousName, InvalidInput, KnowqaError, MemoryFull, NotFound, UnreadableDocument
from knowqa_engine.history import History, read_history
from knowqa_engine.language.detection import language_of
from knowqa_engine.local import adding, asking, gaps
from knowqa_engine.memory import Memory
from knowqa_engine.records import AddedDocument, Document, Fact, Replace, UnansweredQuestion
from knowqa_engine.store import archive as archives
from knowqa_engine.store import documents, episodes, histories, memories, messages, questions
from knowqa_engine.store.database import Around
from knowqa_engine.store.memories import MemoryState

if TYPE_CHECKING:
    from knowqa_engine.local.engine import LocalEngine

MESSAGE_ITEMS = 3  # with its vector and triplets, a message takes as much of an index as so many rows
_COUNTED_EVERY = 10_000  # characters of told facts; counting a large memory's items takes longer than telling one

log = logging.getLogger(__name__)


class LocalMemory(Memory):
    def __init__(self, name: str, engine: "LocalEngine") -> None:
        self.name = limits.checked(name, "memory's name")
        self._engine = engine
        self._database, self._indexes, self._models = engine.database, engine.indexes, engine.models
        self._consolidation, self._background = engine.consolidation, engine.background

    def add_bytes(
        self,
        data: bytes,
        name: str,
        *,
        uploader: str | None = None,
        replace: Replace = False,
        instead_of: int | None = None,
        progress: Progress | None = None,
    ) -> AddedDocument:
        if archives.is_archive(data):
            raise UnreadableDocument(
                f"{name} is the export of a whole memory, not a document. "
                "Restore it into an empty one, on the admin page or with `knowqa import`."
            )

        def read() -> Contents | History:
            with self._database.read() as connection:
                zone, opted_out = memories.zone(connection, self.name), histories.opted_out(connection, self.name)
            return read_history(data, name, zone, opted_out) or read_file(data, name, progress)

        return self._add(data, read, name, uploader, replace, instead_of)

    def add_text(self, text: str, name: str, *, uploader: str | None = None, replace: Replace = False) -> AddedDocument:
        limits.filled(text, "text", min(MAX_FILE_BYTES, self._models.settings.max_memory_chars))
        return self._add(text.encode(), lambda: _with_words(read_text(text)), name, uploader, replace)

    def _add(
        self,
        data: bytes,
        read: Callable[[], Contents | History],
        name: str,
        uploader: str | None,
        replace: Replace,
        instead_of: int | None = None,
    ) -> AddedDocument:
        name, uploader = limits.document_name(name), limits.optional(uploader, "uploader")
        if instead_of is not None and not limits.is_id(instead_of):
            raise InvalidInput(f"{instead_of} is no document's id. List the documents to see the ids.")
        upload = adding.Upload(self.name, name, uploader, hashlib.sha256(data).hexdigest(), replace, instead_of, read)
        added = adding.add(self._database, self._write, upload)
        self._background.schedule(self.name)
        return added

    def tell(
        self,
        text: str,
        speaker: str | None = None,
        *,
        key: str | None = None,
        time: datetime | None = None,
        reply_to: int | None = None,
        author: str | None = None,
    ) -> Fact:
        text = limits.filled(text, "fact", limits.MAX_FACT_CHARS)
        speaker, key = limits.optional(speaker, "speaker"), limits.optional(key, "key")
        author = limits.optional(author, "author")
        self._load_parser(text)
        with self._write(learn_facts=True) as (connection, memory):
            if key and (told := messages.facts(connection, self.name, key=key)):
                return changed(told[0], already_stored=True)
            if reply_to is not None and not (limits.is_id(reply_to) and messages.holds(connection, memory, reply_to)):
                raise NotFound(f"This memory has no fact {reply_to} to reply to. List its facts to see the ids.")
            time = zones.checked(time or datetime.now(UTC), memory.zone)
            row = messages.packed(text, speaker, time, key=key, author=author, reply_to=reply_to)
            (id,) = messages.insert(connection, memory, episodes.Rows([row]), 1)
        self._background.schedule(self.name)
        return Fact(id, text, speaker, time, key, reply_to, author)

    def correct(self, fact_id: int, text: str) -> Fact:
        text = limits.filled(text, "fact", limits.MAX_FACT_CHARS)
        self._load_parser(text)
        with self._write(learn_facts=True) as (connection, memory):
            fact = self._fact(connection, fact_id)
            messages.rewrite(connection, memory, fact, text)
        self._background.schedule(self.name)
        return changed(fact, text=text)

    def consolidate(self, *, progress: Progress | None = None) -> None:
        with self._background.paused():
            self._consolidation.run([self.name, *self.libraries()], progress)
            self._indexes.visible(self.name)

    def ask(self, question: str, pipeline: Pipeline = "auto", *, asker: str | None = None) -> Answer:
        question = limits.question(question)
        if pipeline not in get_args(Pipeline):
            raise InvalidInput(f"There is no pipeline {pipeline!r}. Choose from: {', '.join(get_args(Pipeline))}.")
        with pacing.urgent():
            return asking.ask(self._engine, self.name, question, pipeline, limits.optional(asker, "asker"))

    def search(self, query: str, limit: int = 5) -> list[Citation]:
        query = limits.filled(query, "query", limits.MAX_QUESTION_CHARS)
        if not 1 <= limit <= limits.MAX_SEARCH_RESULTS:
            raise InvalidInput(f"The limit is {limit}. Choose one from 1 to {limits.MAX_SEARCH_RESULTS}.")
        with pacing.urgent():
            return self._engine.answering(self.name).search(query, limit)

    def documents(self) -> list[Document]:
        with self._database.read() as connection:
            return documents.find(connection, self.name)

    def facts(self, *, key: str | None = None, containing: str | None = None) -> list[Fact]:
        key, words = key and limits.checked(key, "key"), limits.checked((containing or "").strip(), "filter")
        with self._database.read() as connection:
            return messages.facts(connection, self.name, key=key, containing=words)

    def forget(self, fact_id: int) -> None:
        with self._write() as (connection, memory):
            messages.delete(connection, memory, [self._fact(connection, fact_id).id])
        self._background.schedule(self.name)

    def forget_speaker(self, speaker: str, *, author: str | None = None) -> int:
        speaker, author = limits.checked(speaker, "speaker"), limits.optional(author, "author")
        with self._write() as (connection, memory):
            messages.delete(connection, memory, ids := messages.said_by(connection, memory, speaker, author))
        self._background.schedule(self.name)
        return len(ids)

    def opt_out(self, author: str, speaker: str) -> None:
        author, speaker = limits.filled(author, "author"), limits.filled(speaker, "speaker")
        with self._database.write() as connection:
            histories.opt_out(connection, memories.lock(connection, self.name), author, speaker)

    def opt_in(self, author: str) -> None:
        with self._database.write() as connection:
            histories.opt_in(connection, self.name, limits.filled(author, "author"))

    def remove(self, document: str | int, *, uploader: str | None = None) -> None:
        matching = {} if uploader is None else {"uploader": limits.checked(uploader, "uploader")}
        name = limits.document_name(document) if isinstance(document, str) and document.strip() else None
        id = document if isinstance(document, int) and limits.is_id(document) else None
        with self._write() as (connection, memory):
            found = documents.find(connection, self.name, name=name)
            ids = [each.id for each in found if (name or each.id == id) and uploader in (None, *each.uploaders)]
            if not ids:
                whose = "" if uploader is None else f" from {uploader}"
                raise NotFound(f"This memory has no document {document!r}{whose}. List its documents to see the names.")
            if len(ids) > 1:
                raise AmbiguousName(f"{len(ids)} documents are named {document!r}. Remove one by its id: {ids}.")
            uploads = documents.uploads_of(connection, ids[0])
            is_theirs = any(each.name == name and uploader in (None, each.uploader) for each in uploads)
            if name and is_theirs and not histories.is_history(connection, ids[0]):
                matching["name"] = name  # a copy under another name stays; the exports of a chat are no copies
            documents.withdraw(connection, memory, ids[0], **matching)
        self._background.schedule(self.name)

    def clear(self) -> None:
        with self._write() as (connection, memory):
            memories.clear(connection, memory)
            questions.delete_left_with(connection, memory)

    def timezone(self) -> str:
        with self._database.read() as connection:
            return memories.zone(connection, self.name).key

    def set_timezone(self, name: str) -> str:
        name = zones.named(limits.filled(name, "time zone"))
        with self._write() as (connection, memory):
            memories.set_zone(connection, memory, name)
        return name

    def attach(self, library: str) -> None:
        with self._database.write() as connection:
            if limits.checked(library, "library's name") == self.name:
                raise InvalidInput("A memory cannot be its own library. Name another memory.")
            memories.attach(connection, self.name, library)

    def detach(self, library: str) -> None:
        if limits.checked(library, "library's name") in self.libraries():
            with self._database.write() as connection:
                memories.detach(connection, memory := memories.lock(connection, self.name), library)
                questions.delete_asked_of(connection, memory, library)
            self._database.scrub()

    def libraries(self) -> list[str]:
        with self._database.read() as connection:
            return sorted(each.name for each in memories.visible(connection, self.name) if each.name != self.name)

    def unanswered(self) -> list[UnansweredQuestion]:
        with self._database.read() as connection:
            return gaps.listed(connection, self.name)

    def supply(self, question: str, answer: str, *, wording: str | None = None) -> None:
        heading = " ".join(limits.question(wording or limits.question(question)).split())
        text = " ".join(limits.filled(answer, "answer", limits.MAX_FACT_CHARS).split())
        # Under its question as a heading, an answer is found by other wordings too, and is given whole.
        contents = Contents((Passage(text, Place(heading=heading)),))
        self._add(f"{heading}\n{text}".encode(), lambda: contents, heading[: limits.MAX_NAME_CHARS], None, "all")
        with self._database.write() as connection:
            questions.delete_everywhere(connection, gaps.like(connection, self.name, question))
        self._database.scrub()

    def dismiss(self, question: str) -> None:
        with self._database.write() as connection:
            alike = gaps.like(connection, self.name, limits.question(question))
            questions.delete_unanswered(connection, [row.id for row in alike])
        self._database.scrub()

    def report_wrong(self, question: str, library: str) -> None:
        asking.report_wrong(self._engine, self.name, limits.question(question), library)

    def export(self) -> bytes:
        with self._database.read() as connection:
            return archives.export(connection, self.name)

    def restore(self, archive: bytes) -> None:
        parsed = archives.parse(archive)
        with self._write() as (connection, memory):
            if memory.chars:
                raise InvalidInput(f"The memory {self.name!r} is not empty. Import into a new one, or clear it first.")
            archives.restore(connection, memory, parsed)
        self._background.schedule(self.name)

    def _load_parser(self, text: str) -> None:
        """Before the write, so that a fact is not stored by a call that then fails for want of a model."""
        self._models.parser.load(language_of(text))

    def _fact(self, connection: sa.Connection, fact_id: int) -> Fact:
        if limits.is_id(fact_id) and (found := messages.facts(connection, self.name, id=fact_id)):
            return found[0]
        raise NotFound(f"This memory has no fact {fact_id}. List its facts to see the ids.")

    def _require_room(self, connection: sa.Connection, memory: MemoryState, counts: bool) -> None:
        limit = self._models.settings.max_memory_items
        if counts and episodes.items(connection, memory, MESSAGE_ITEMS) > limit:
            raise MemoryFull(
                f"This would take the memory past its limit of {limit:,} passages and rows, or "
                f"{limit // MESSAGE_ITEMS:,} messages. Remove a document, or raise KNOWQA_MAX_MEMORY_ITEMS."
            )
        self._database.require_room(connection)

    @contextmanager
    def _write(
        self, around: Around = nullcontext, learn_facts: bool = False
    ) -> Iterator[tuple[sa.Connection, MemoryState]]:
        limit = self._models.settings.max_memory_chars
        with self._database.write(around) as connection:
            before = memories.lock(connection, self.name)
            yield connection, before
            after = memories.state(connection, self.name)
            if after.chars > max(limit, before.chars):
                raise MemoryFull(
                    f"This would take the memory past its limit of {limit:,} characters. "
                    "Remove a document, or raise KNOWQA_MAX_MEMORY_CHARS."
                )
            if after.chars > before.chars:
                is_due = before.chars // _COUNTED_EVERY != after.chars // _COUNTED_EVERY
                self._require_room(connection, after, counts=is_due or not learn_facts)
            if removed := after.removals != before.removals:
                questions.delete_about(connection, after)
        try:
            if learn_facts:
                with pacing.urgent():
                    self._consolidation.learn_facts(self.name)
            if removed or not learn_facts:  # told facts are cheap enough to index together, at the next question
                self._indexes.refresh(after)
            if removed:
                self._engine.notes.drop_echoes(after)
        except KnowqaError as error:  # the write is stored, so its call must not fail
            log.warning("A write was stored, and what follows from it is left for later: %s", error)
        if removed:
            self._database.scrub()


def _with_words(contents: Contents) -> Contents:
    if not contents.passages:
        raise InvalidInput("The text has only markup or invisible characters. Write some words in it.")
    return contents
