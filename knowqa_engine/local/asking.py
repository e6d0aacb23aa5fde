"""A question in its conversation: reads it against the asker's last one, and notes what was asked."""

import logging
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from knowqa_engine import pacing
from knowqa_engine.answer import Answer, Pipeline
from knowqa_engine.ask import follow_up
from knowqa_engine.errors import DatabaseUnavailable
from knowqa_engine.language.terms import terms
from knowqa_engine.local.index_cache import IndexCache, MemoryIndex
from knowqa_engine.store import memories, questions
from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import MemoryState
from knowqa_engine.wording import READ_AS

if TYPE_CHECKING:
    from knowqa_engine.local.engine import LocalEngine

PATIENCE_SECONDS = 0.25
_WRITERS = 8
_READER = "A reader"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Note:
    memory: str
    asker: str | None
    typed: str  # all that a library is shown
    meant: str  # with the words that a follow-up took from this memory
    answer: str
    time: datetime
    states: Sequence[MemoryState]
    unanswered_by: Mapping[int, list[str]]  # libraries, each with those of the question's terms that it has
    is_wrong: bool = False


class Notes:
    """An answer waits only so long for its note, since another chat's write may hold the database."""

    def __init__(self, database: Database, indexes: IndexCache) -> None:
        self._database, self._indexes = database, indexes
        self._writers = ThreadPoolExecutor(_WRITERS, "knowqa-notes")
        self._unwritten: dict[tuple[str, str | None], Note] = {}
        self._lock = threading.Lock()

    def last(self, memory: str, asker: str, states: Sequence[MemoryState], since: datetime) -> tuple[str, str] | None:
        """The asker's last question, and its answer or ""."""
        if (note := self._unwritten.get((memory, asker))) and _removals(note.states) == _removals(states):
            return note.meant, note.answer
        with self._database.read() as connection:
            return questions.last(connection, memory, asker, since)

    def keep(self, note: Note) -> None:
        with self._lock:
            self._unwritten[note.memory, note.asker] = note
        if wait([written := self._writers.submit(self._write, note)], PATIENCE_SECONDS).done:
            written.result()

    def drop_echoes(self, library: MemoryState) -> None:
        """After a removal: the unanswered questions go that have a word which the library had, and now has not."""
        with self._database.read() as connection:
            logged = questions.known_terms(connection, library)
        if any(logged.values()):
            own = [index for index in self._indexes.visible(library.name) if index.state.id == library.id]
            gone = [id for id, known in logged.items() if not all(any(each.has(t) for each in own) for t in known)]
            with self._database.write() as connection:
                questions.delete_unanswered(connection, gone)

    def close(self) -> None:
        self._writers.shutdown()

    def _write(self, note: Note) -> None:
        try:
            with self._database.write() as connection:
                if memories.still_visible(connection, note.memory, note.states):
                    for library, known in note.unanswered_by.items():
                        questions.log_unanswered(
                            connection, note.memory, library, note.typed, known, note.time, note.is_wrong
                        )
                    if note.asker:
                        questions.save_last(connection, note.memory, note.asker, note.meant, note.answer, note.time)
        except DatabaseUnavailable as error:
            log.warning("A question was answered, but not noted for follow-ups: %s", error)
        finally:
            with self._lock:
                if self._unwritten.get((note.memory, note.asker)) is note:
                    del self._unwritten[note.memory, note.asker]


def _removals(states: Sequence[MemoryState]) -> dict[int, int]:
    return {state.id: state.removals for state in states}


def ask(engine: "LocalEngine", memory: str, question: str, pipeline: Pipeline, asker: str | None) -> Answer:
    answering, now = engine.answering(memory), datetime.now(UTC)
    states = [index.state for index in answering.visible]
    last = engine.notes.last(memory, asker, states, since=now - follow_up.LASTS) if asker and states else None
    readings = follow_up.readings(question, *last, engine.models.parser) if last else []
    understood = [answering.understand(each, asker) for each in readings or [question]]
    meant, answer = follow_up.likeliest(question, ((each, answering.answer(each, pipeline)) for each in understood))
    if meant.text != question:
        answer = replace(answer, explanation=(READ_AS + meant.text, *answer.explanation))
    failed: dict[int, list[str]] = {}
    if answer.text is None:
        with engine.database.read() as connection:  # an empty library has no index, and needs its questions most
            empty = [each for each in memories.visible(connection, memory) if each.name != memory and not each.chars]
        states += empty
        failed = {each.id: [] for each in empty} | _known_terms(question, memory, answering.visible)
    if failed or (asker and states):
        spelled_out = meant.text if readings else question
        engine.notes.keep(Note(memory, asker, question, spelled_out, answer.text or "", now, states, failed))
    return answer


def trial(
    engine: "LocalEngine", memory: str, question: str, pipeline: Pipeline = "auto", *, as_reader: bool = False
) -> Answer:
    """An admin's question, of which no note is kept. A library's reader sees it alone, and is none of its speakers."""
    answering = engine.answering(memory)
    if as_reader:
        own = [index for index in answering.visible if index.state.name == memory]
        answering = replace(answering, memory="", visible=own)
    with pacing.urgent():
        return answering.answer(answering.understand(question, _READER if as_reader else None), pipeline)


def report_wrong(engine: "LocalEngine", memory: str, question: str, library: str) -> None:
    visible = engine.indexes.visible(memory)
    if failed := _known_terms(question, memory, (index for index in visible if index.state.name == library)):
        states = [index.state for index in visible]
        engine.notes.keep(Note(memory, None, question, question, "", datetime.now(UTC), states, failed, is_wrong=True))


def _known_terms(question: str, memory: str, indexes: Iterable[MemoryIndex]) -> dict[int, list[str]]:
    """For each library among the indexes."""
    return {each.state.id: list(filter(each.has, terms(question))) for each in indexes if each.state.name != memory}
