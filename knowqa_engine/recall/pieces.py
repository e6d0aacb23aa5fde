"""The unit of search: a passage, a row or a message, or a part of one that is short enough to quote."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from knowqa_engine.answer import Citation
from knowqa_engine.documents.passage import HEADING_SEPARATOR
from knowqa_engine.language.detection import language_of
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.records import Episode

MAX_PIECE_CHARS = 600
RULES_VERSION = 1  # raise it when pieces, or what an encoder is shown of them, change: vectors are then made again

Key = tuple[int, int]  # the episode, and the piece's number in it


@dataclass(frozen=True, slots=True)
class Piece:
    episode: Episode
    number: int
    sentences: tuple[Span, ...]
    language: str
    year: str = ""  # which its document's opening gives for all of it

    @property
    def key(self) -> Key:
        return self.episode.id, self.number

    @property
    def span(self) -> Span:
        return self.sentences[0][0], self.sentences[-1][1]

    @property
    def text(self) -> str:
        return self.episode.text[slice(*self.span)]

    @property
    def lead(self) -> str:
        return lead_of(self.episode)

    @property
    def title(self) -> str:
        """The last of its headings."""
        return (self.episode.passage.place.heading or "").rpartition(HEADING_SEPARATOR)[2]

    @property
    def context(self) -> str:
        return f"{self.year} {self.lead}" if self.year else self.lead

    def cite(self, highlight: Span | None = None) -> Citation:
        return self.episode.cite(*self.span, highlight)


def lead_of(episode: Episode) -> str:
    """What a text is about without saying so: its document and heading, or who told it."""
    if episode.is_message:
        return f"{episode.speaker}: " if episode.speaker else ""
    name = (episode.document or "").rpartition("/")[2]  # pathlib would take a tenth of the time to index a table
    title = (name.rpartition(".")[0] or name).replace("_", " ").replace("-", " ")
    heading = episode.passage.place.heading or ""
    parts = (title * (title.lower() not in heading.lower()), heading)
    return "".join(f"{part}: " for part in parts if part)


def pieces_of(
    episode: Episode, year: str = "", shared: Callable[[Any], Any] = lambda value: value
) -> tuple[Piece, ...]:
    """A row stays whole. `shared` gives one object for values that are equal."""
    sentences = list(map(shared, sentence_spans(episode.text)))
    language = language_of(f"{episode.passage.place.heading or ''} {episode.text}")
    groups = [tuple(sentences)] if episode.passage.kind == "row" else _even_groups(sentences, len(episode.text))
    return tuple(Piece(episode, number, shared(each), language, year) for number, each in enumerate(groups) if each)


def _even_groups(sentences: list[Span], length: int, more: int = 0) -> list[tuple[Span, ...]]:
    count = more - -length // MAX_PIECE_CHARS
    groups = [tuple(group) for _, group in groupby(sentences, lambda span: sum(span) * count // (2 * length))]
    is_short = all(len(each) == 1 or each[-1][1] - each[0][0] <= MAX_PIECE_CHARS for each in groups)
    return groups if is_short else _even_groups(sentences, length, more + 1)
