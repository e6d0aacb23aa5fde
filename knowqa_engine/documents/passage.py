"""What a file is turned into: passages, each with its place."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace

Progress = Callable[[int, int], None]  # pages, sheets or chapters done, and their total

HEADING_SEPARATOR = " > "
VALUE_WORDS = 7  # a longer cell is text


@dataclass(frozen=True)
class Place:
    """Where a person would look for a passage. Parts that a format does not have are None."""

    page: int | None = None
    heading: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None
    seconds: float | None = None

    def __str__(self) -> str:
        labelled = {"p. ": self.page, "slide ": self.slide, "sheet ": self.sheet, "row ": self.row}
        parts = [f"{label}{value}" for label, value in labelled.items() if value is not None]
        if self.heading and self.row is None:
            parts.append(self.heading)
        if self.seconds is not None:
            minutes, seconds = divmod(int(self.seconds), 60)
            parts.append(f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Passage:
    """A paragraph or so. A line break in `text` separates list items or cells; it never falls inside a sentence.

    `kind` is "prose", "code", "list", "row" (a "header: value" line a cell) or "heading" (a statement, or alone).
    """

    text: str
    place: Place = field(default_factory=Place)
    page_breaks: tuple[int, ...] = ()  # offsets in `text` at which the next page starts
    kind: str = "prose"
    cues: tuple[tuple[int, float], ...] = ()  # offset in `text` and time of each subtitle after the first

    @property
    def is_record(self) -> bool:
        """Whether it is a row of names and values, with no text to read in it."""
        lines = self.text.split("\n") if self.kind == "row" else ()
        return bool(lines) and all((line.partition(": ")[2] or line).count(" ") < VALUE_WORDS for line in lines)

    def place_at(self, offset: int) -> Place:
        if self.place.page is not None:
            return replace(self.place, page=self.place.page + bisect_right(self.page_breaks, offset))
        started = [seconds for start, seconds in self.cues if start <= offset]
        return replace(self.place, seconds=started[-1]) if started else self.place

    def cut(self, start: int, end: int) -> "Passage":
        """The part between two offsets, with its own place."""
        page_breaks = tuple(at - start for at in self.page_breaks if start < at < end)
        cues = tuple((at - start, seconds) for at, seconds in self.cues if start < at < end)
        return Passage(self.text[start:end], self.place_at(start), page_breaks, self.kind, cues)


@dataclass(frozen=True)
class Contents:
    passages: tuple[Passage, ...]
    pages: int | None = None
    warnings: tuple[str, ...] = ()  # what the uploader should know, such as pages without text
