"""The public interface: one chat's memory."""

from abc import ABC, abstractmethod
from datetime import datetime
from os import PathLike
from pathlib import Path

from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.documents import MAX_FILE_BYTES, Progress
from knowqa_engine.errors import UnreadableDocument
from knowqa_engine.records import AddedDocument, Document, Fact, Replace, UnansweredQuestion


class Memory(ABC):
    """A write is on disk when its method returns. What is removed is gone for every later call."""

    name: str

    def add_file(
        self,
        path: str | PathLike[str],
        name: str | None = None,
        *,
        uploader: str | None = None,
        replace: Replace = False,
        progress: Progress | None = None,
    ) -> AddedDocument:
        """`add_bytes` for a file on this machine. `name` defaults to the file's."""
        path = Path(path)
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise UnreadableDocument(f"{path.name} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check beforehand
        except OSError as error:
            raise UnreadableDocument(f"Cannot open {path}: {error.strerror}. Check the path.") from error
        return self.add_bytes(data, name or path.name, uploader=uploader, replace=replace, progress=progress)

    @abstractmethod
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
        """Stores a file's text and returns when it is answerable. The same bytes are stored once.

        A chat's export from Telegram Desktop or WhatsApp becomes its messages, of which a later one adds the new.
        With `replace`, this uploader's earlier documents of this name go in the same transaction; with "all", every
        uploader's. So does the document whose id is `instead_of`, whatever its name.
        """

    @abstractmethod
    def add_text(self, text: str, name: str, *, uploader: str | None = None, replace: Replace = False) -> AddedDocument:
        """`add_bytes` for plain text or Markdown."""

    @abstractmethod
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
        """Stores a statement. A `key` that this memory holds stores nothing, and returns that fact as `already_stored`.

        `time` is when it was said: now by default, and in the memory's time zone if it has none. `reply_to` is the id
        of the fact that it answers. `author` is an id of the speaker that namesakes do not share.
        """

    @abstractmethod
    def correct(self, fact_id: int, text: str) -> Fact:
        """Changes a fact's words. It keeps its place in the order of facts."""

    @abstractmethod
    def consolidate(self, *, progress: Progress | None = None) -> None:
        """Returns when slow learning has caught up with what is stored. `progress` gets steps done, and their total."""

    @abstractmethod
    def ask(self, question: str, pipeline: Pipeline = "auto", *, asker: str | None = None) -> Answer: ...

    @abstractmethod
    def search(self, query: str, limit: int = 5) -> list[Citation]:
        """The passages, rows and facts nearest to a query by words and meaning, best first. No answer is attempted."""

    @abstractmethod
    def documents(self) -> list[Document]:
        """Oldest first, without those of attached libraries."""

    @abstractmethod
    def facts(self, *, key: str | None = None, containing: str | None = None) -> list[Fact]:
        """In the order said, superseded ones included; only the one with `key`, or those `containing` some words."""

    @abstractmethod
    def forget(self, fact_id: int) -> None:
        """Removes a fact, which brings back the one it superseded."""

    @abstractmethod
    def forget_speaker(self, speaker: str, *, author: str | None = None) -> int:
        """Removes a speaker's facts and imported messages, and returns how many there were.

        With `author`, only those of that author go, and the speaker's that have no author.
        """

    @abstractmethod
    def opt_out(self, author: str, speaker: str) -> None:
        """Leaves this author's messages out of later chat exports. Where those name no author, `speaker` does."""

    @abstractmethod
    def opt_in(self, author: str) -> None:
        """Takes back `opt_out`."""

    @abstractmethod
    def remove(self, document: str | int, *, uploader: str | None = None) -> None:
        """Removes a document by name or id. It stays under its other names, and with `uploader` for the others."""

    @abstractmethod
    def clear(self) -> None:
        """Removes every document and fact. Libraries stay attached."""

    @abstractmethod
    def timezone(self) -> str:
        """The IANA name of the zone in which "today" is read and times are given."""

    @abstractmethod
    def set_timezone(self, name: str) -> str:
        """Takes an IANA name or its city, and returns the name."""

    @abstractmethod
    def attach(self, library: str) -> None:
        """Lets this memory answer from another one too. That one's own libraries are not included."""

    @abstractmethod
    def detach(self, library: str) -> None: ...

    @abstractmethod
    def libraries(self) -> list[str]: ...

    @abstractmethod
    def unanswered(self) -> list[UnansweredQuestion]:
        """What the memories that have this library asked in vain, as typed: like ones together, most frequent first."""

    @abstractmethod
    def supply(self, question: str, answer: str, *, wording: str | None = None) -> None:
        """Stores an answer as a document named by its question, and takes that and those like it off `unanswered`.

        Every reader can be shown the question too, so `wording` is stored in place of the one that was typed.
        """

    @abstractmethod
    def dismiss(self, question: str) -> None:
        """Takes a question and those like it off the list of `unanswered`."""

    @abstractmethod
    def report_wrong(self, question: str, library: str) -> None:
        """Puts a question on the list of an attached library that answered it wrongly."""

    @abstractmethod
    def export(self) -> bytes:
        """The documents, facts and names of libraries, as JSON that `restore` reads."""

    @abstractmethod
    def restore(self, archive: bytes) -> None:
        """Fills this memory, which must be empty, from an export."""
