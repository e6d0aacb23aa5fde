"""What a memory holds."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from knowqa_engine.answer import Citation
from knowqa_engine.documents.passage import Passage

CONTEXT_FACTS = 6  # how many told facts back a pronoun can refer

Replace = bool | Literal["all"]


@dataclass(frozen=True)
class Document:
    id: int
    name: str
    uploaders: tuple[str | None, ...]  # everyone who added these bytes; None is an unnamed uploader
    added_at: datetime
    pages: int | None
    chars: int
    warnings: tuple[str, ...]  # what could not be read


@dataclass(frozen=True)
class AddedDocument(Document):
    """A document, and what its uploader should know about adding it."""

    already_stored: bool
    earlier_versions: tuple[int, ...]  # this uploader's other documents of this name, which were kept
    messages: int | None = None  # for a chat's export, how many were new
    others_versions: tuple[int, ...] = ()  # other uploaders' documents of this name, which were kept
    replaced: int = 0  # how many documents it replaced


@dataclass(frozen=True)
class Fact:
    id: int
    text: str
    speaker: str | None
    told_at: datetime  # when it was said, in the memory's time zone
    key: str | None
    reply_to: int | None = None
    author: str | None = None
    already_stored: bool = field(default=False, compare=False)  # `tell` found its key, and stored nothing


Access = Literal["requested", "approved", "denied"]
Admission = Literal["admin", "listed", "guest"]


@dataclass(frozen=True)
class Chat:
    """A chat of a front end, and whether it is served. `id` starts with the front end's name: "telegram:42"."""

    id: str
    title: str
    access: Access
    memory: str  # its memory's name, which outlives a change of id
    admitted_as: Admission | None = None  # by the front end's settings, with no approval; an admin cannot be denied


@dataclass(frozen=True)
class UnansweredQuestion:
    """A question and those like it."""

    text: str  # the commonest wording
    times: int
    last_asked: datetime
    variants: tuple[str, ...] = ()
    wrong: int = 0  # how many of the times it had an answer, which was marked wrong


@dataclass(frozen=True, slots=True)
class Episode:
    """One stored piece of text: a passage of a document, a told fact, or a message of a chat history."""

    id: int
    passage: Passage
    document_id: int | None
    document: str | None
    speaker: str | None
    time: datetime  # when it was said or its document was added, in the memory's time zone
    reply_to: int | None = None
    after_gap: bool = False  # what it followed or replied to was removed, so it is not read with the message before

    @property
    def is_message(self) -> bool:
        return self.document is None or self.speaker is not None

    @property
    def order(self) -> tuple[datetime, int]:
        """What was said later is greater, whatever the order of storing."""
        return self.time, self.id

    @property
    def text(self) -> str:
        return self.passage.text

    def cite(self, start: int, end: int, answer: tuple[int, int] | None = None) -> Citation:
        """Quotes `text[start:end]`. `answer` is a span of `text`, and decides the page."""
        return Citation(
            quote=self.text[start:end],
            document=self.document,
            place=self.passage.place_at(answer[0] if answer else start),
            speaker=self.speaker,
            time=self.time,
            episode=self.id,
            highlight=answer and (answer[0] - start, answer[1] - start),
        )
