"""An answer and its evidence."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from knowqa_engine.documents.passage import Place
from knowqa_engine.language.terms import agree

Pipeline = Literal["auto", "knowledgebot", "brain2text"]
Answerer = Literal["reading", "tables", "knowledgebot", "brain2text"]
Refusal = Literal["empty_memory", "not_found"]


@dataclass(frozen=True)
class Citation:
    """Verbatim source text and where it came from: a document, or a told fact (then `document` is None)."""

    quote: str
    document: str | None
    place: Place
    speaker: str | None
    time: datetime  # when the document was added or the message was said, in the memory's time zone
    episode: int  # rises in the order of storing; for a told fact it is the fact's id
    library: str | None = None  # the attached library that holds it
    highlight: tuple[int, int] | None = None  # where the answer stands in `quote`

    @property
    def page(self) -> int | None:
        return self.place.page

    @property
    def is_message(self) -> bool:
        """A told fact, or a message of a chat history, whose `document` is the export's name."""
        return self.document is None or self.speaker is not None

    def highlighted(self) -> "Citation":
        """With no more of the quote than its highlight."""
        return replace(self, quote=self.quote[slice(*self.highlight)], highlight=None) if self.highlight else self


@dataclass(frozen=True)
class Answer:
    text: str | None
    sentence: str | None = None
    confidence: float = 0.0
    pipeline: str | None = None
    citations: tuple[Citation, ...] = ()
    alternatives: tuple["Answer", ...] = ()  # less likely answers
    conflict: "Answer | None" = None  # what the other source says, where a fact and a document disagree
    explanation: tuple[str, ...] = ()  # the steps that led here
    refusal: Refusal | None = None  # why `text` is None
    closest: Citation | None = None  # the nearest text when there is no answer, if it is close; it is not one
    answerer: Answerer | None = None  # the module that proposed it
    unsure: bool = False  # front ends say so; the citations may then be several passages, of which one may answer

    def says_the_same(self, other: "Answer") -> bool:
        """Whether one answer's words are all in the other, as with "Friday" and "on Friday at noon"."""
        return agree(self.text or "", other.text or "")
