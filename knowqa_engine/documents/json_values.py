"""JSON and JSON Lines, read as their values: an object's fields are lines, and a list of objects is a table."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.cells import Row
from knowqa_engine.documents.limits import MAX_ROWS, Refusal, require_within
from knowqa_engine.documents.lines import one_line
from knowqa_engine.documents.omissions import COMMENTS, Omitted
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Contents, Passage, Place
from knowqa_engine.documents.tables import table_passages

Pairs = tuple[tuple[str, Any], ...]

# Numbers stay as they were typed, and an object is a tuple of its pairs, so that a repeated key is kept.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple, strict=False)
_WRAPPING = re.compile(r"\n[ \t]*(?://.*|```\w*\r?)(?=\n|\Z)")  # a line of comment, or the fence of pasted code
_NEXT = re.compile(r"\S")
_WORD_BREAK = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")
_MAX_INLINE_CHARS = 60


def is_json(text: str) -> bool:
    try:
        return bool(_parse(text))
    except Refusal:
        return False


def read(text: str) -> Contents:
    values = _parse(text)
    if isinstance(values[0], tuple) and "knowqa_archive" in dict(values[0]):
        raise Refusal("it is the export of a memory, not a document. Restore it with `knowqa import` or `restore`.")
    blocks = list(_blocks(values if len(values) > 1 else values[0], ()))
    require_within(sum(isinstance(block, Passage) and block.kind == "row" for block in blocks), MAX_ROWS, "rows")
    comments = [COMMENTS] * any("//" in line for line in _WRAPPING.findall("\n" + text))
    return assemble([*blocks, *comments])


def _parse(text: str) -> list[Any]:
    values, end = [], 0
    text = _WRAPPING.sub("\n", "\n" + text)[1:]
    try:
        while start := _NEXT.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise Refusal(f"it is truncated, or not valid JSON ({error}). Correct it or download it again.") from None
    return values


def _blocks(value: Any, path: tuple[str, ...]) -> Iterator[Block]:
    place = Place(heading=HEADING_SEPARATOR.join(path) or None)
    if (text := _inline(value)) is not None:
        yield Passage(text, place)
    elif isinstance(value, tuple):
        yield from _object(value, path, place, "prose")
    elif all(isinstance(row, list) and _inline(row) is not None for row in value):
        yield Heading(place.heading or "", 1)
        yield from table_passages(Row([_inline(cell) or "" for cell in row]) for row in value)
        yield Heading("", 1)
    else:
        for item in value:
            yield from _object(item, path, place, "row") if isinstance(item, tuple) else _blocks(item, path)


def _object(pairs: Pairs, path: tuple[str, ...], place: Place, kind: str) -> list[Block]:
    """Its short fields as one passage, and then the others, in a row under that row's name."""
    lines: list[str] = []
    others: list[tuple[str, Any]] = []
    _sort(pairs, "", kind == "row", lines, others)
    blocks: list[Block] = [Passage("\n".join(lines), place, kind=kind)]
    for key, value in others:
        name = lines[0].partition(": ")[2][:_MAX_INLINE_CHARS] if lines and kind == "row" else ""
        blocks += (inner := list(_blocks(value, (*path, *filter(None, (name, key))))))
        if not any(isinstance(block, Passage) and block.text for block in inner):
            blocks.append(Omitted("empty fields", key))
    return blocks


def _sort(pairs: Pairs, prefix: str, is_row: bool, lines: list[str], others: list[tuple[str, Any]]) -> None:
    """In a row, the fields of an inner object are more columns."""
    for key, value in pairs:
        if text := one_line(value) if isinstance(value, str) else _inline(value):
            lines.append(f"{_in_words(prefix + key)}: {text}")
        elif is_row and value and isinstance(value, tuple):
            _sort(value, f"{prefix}{key} ", is_row, lines, others)
        else:
            others.append((_in_words(prefix + key), value))


@lru_cache(maxsize=1000)
def _in_words(key: str) -> str:
    return one_line(_WORD_BREAK.sub(" ", key)).replace(": ", " ")


def _inline(value: Any) -> str | None:
    """The value on one line, or None if it needs more."""
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, bool) or not value:
        return str(value).lower() * isinstance(value, bool)
    are_short = not any(isinstance(item, tuple | list) or len(str(item)) > _MAX_INLINE_CHARS for item in value)
    return ", ".join(filter(None, map(_inline, value))) if are_short else None
