"""Plain text: paragraphs between blank lines, hard-wrapped or not, with the headings and lists that people type."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from knowqa_engine.documents.blocks import MINOR_LEVEL, Block, Heading, assemble
from knowqa_engine.documents.lines import ITEM, Unwrapper, clean_line, ends_sentence, is_wrapped
from knowqa_engine.documents.passage import Contents, Passage

_WRAP_WIDTHS = range(28, 133)
_UNDERLINE = re.compile(r"([=\-~^*])\1{2,}")
_SECTION_NUMBER = re.compile(r"(?:Chapter|Глава) \d+\b|(?P<number>\d{1,2}(?:\.\d{1,2})+)\.? (?=[^\W\d])")
_TITLE = re.compile(r"[\w'’&/ -]{2,60}")


def read(text: str) -> Contents:
    return assemble(blocks(text))


def blocks(text: str) -> Iterator[Block]:
    unwrapper = Unwrapper(text)
    paragraphs = [list(lines) for filled, lines in groupby(text.splitlines(), lambda s: bool(s.strip())) if filled]
    item_indent: int | None = None
    for index, raw in enumerate(paragraphs, 1):
        indent = len(raw[0]) - len(raw[0].lstrip())
        lines = list(filter(None, map(clean_line, raw)))
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
            yield Heading(lines[0], "=-~^*".index(lines[1][0]) + 1)
            lines, item_indent = lines[2:], None
        lines = _unwrapped([line for line in lines if not _UNDERLINE.fullmatch(line)], unwrapper)
        if len(lines) == 1 and index < len(paragraphs) and not indent:
            title = lines[0]
            if (number := _SECTION_NUMBER.match(title)) and not title.endswith((".", ":", ";")):
                yield Heading(title, 10 + (number["number"] or "").count("."))
                item_indent = None
                continue
            if _TITLE.fullmatch(title) and title[0].isupper() and title.count(" ") < 6:
                yield Heading(title, MINOR_LEVEL)  # only a guess, so the line stays a passage too
        if item_indent is not None and indent <= item_indent:
            item_indent = None
        for is_list, group in groupby(lines, lambda line: bool(ITEM.match(line))):
            if is_list and item_indent is None:
                item_indent = indent
            inside = item_indent is not None and (is_list or indent > item_indent)
            yield Passage("\n".join(group), kind="list" if inside and not is_list else "prose")


def _unwrapped(lines: list[str], unwrapper: Unwrapper) -> list[str]:
    width = max(map(len, lines), default=0)
    pieces: list[str] = []
    opening = lines[0] if lines else ""
    for line, following in pairwise(lines):
        if width in _WRAP_WIDTHS:
            full = len(line) + len(following.partition(" ")[0]) >= 0.8 * width
        else:
            full = len(line) > 60 and not ends_sentence(line)
        if is_wrapped(opening, line, following, full):
            pieces.append(unwrapper.before(line, following))
        else:
            pieces.append(line + "\n")
            opening = following
    return "".join(pieces + lines[-1:]).splitlines()
