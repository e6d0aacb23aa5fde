"""What a file is turned into: passages, each with its place."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Place:
    """Where a person would look for a passage. Parts that a format does not have are None."""

    page: int | None = None
    heading: str | None = None
    slide: int | None = None
    sheet: str | None = None
    row: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Passage:
    """A paragraph or so. A line break in `text` separates list items or cells; it never falls inside a sentence."""

    text: str
    place: Place = field(default_factory=Place)
    page_breaks: tuple[int, ...] = ()  # offsets in `text` at which the next page starts
    kind: str = "prose"

    def place_at(self, offset: int) -> Place:
        if self.place.page is None:
            return self.place
        return replace(self.place, page=self.place.page + bisect_right(self.page_breaks, offset))


@dataclass(frozen=True)
class Contents:
    passages: tuple[Passage, ...]
    pages: int | None = None
    warnings: tuple[str, ...] = ()  # what the uploader should know, such as pages without text
