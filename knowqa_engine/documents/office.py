"""What the XML of word processors has in common: wrappers to look through, and recorded page breaks."""

import re
from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from knowqa_engine.documents.blocks import Block, Heading, join
from knowqa_engine.documents.lines import clean
from knowqa_engine.documents.passage import Passage, Place


def nearest(parent: Iterable[Element], *tags: str) -> Iterator[Element]:
    """The elements with these tags, through any content controls, sections and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif len(child):
            yield from nearest(child, *tags)


def side_notes(paragraphs: Iterable[str]) -> Iterator[Block]:
    """The paragraphs of headers, footers and footnotes: each once, under no heading, and without page numbers."""
    yield Heading("", 0)
    yield from (Passage(text) for text in dict.fromkeys(paragraphs) if not re.fullmatch(r"\W*\d{0,3}\W*", text))


class PageCounter:
    """A file that records no page breaks has no page numbers: only laying it out would tell them."""

    def __init__(self, paged: bool) -> None:
        self.current = 1 if paged else None

    def turn(self, count: int) -> None:
        if self.current:
            self.current += count

    def passage(self, text: str) -> Passage:
        """A paragraph in which a form feed stands for each page break."""
        parts = []
        for index, part in enumerate(text.split("\f")):
            self.turn(index > 0)
            if cleaned := clean(part):
                parts.append(Passage(cleaned + " " * part[-1].isspace(), Place(self.current)))
        return join(parts, "", "prose") if parts else Passage("")
