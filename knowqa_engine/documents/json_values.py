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

# Numbers stay as they were typed, and an object is a tuple of its pairs, so that a repeated key is kept.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple, strict=False)
_WRAPPING = re.compile(r"(?m)^[ \t]*(?://.*|```\w*\r?)$")  # a line of comment, or the fence of pasted code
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
    comments = [COMMENTS] * any("//" in line for line in _WRAPPING.findall(text))
    return assemble([*blocks, *comments])


def _parse(text: str) -> list[Any]:
    values, end = [], 0
    text = _WRAPPING.sub("", text)
    try:
        while start := _NEXT.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise Refusal(f"it is truncated, or not valid JSON ({error}). Correct it or download it again.") from None
    return values


def _blocks(value: Any, path: tuple[str, ...], kind: str = "prose") -> Iterator[Block]:
    place = Place(heading=HEADING_SEPARATOR.join(path) or None)
    if (text := _inline(value)) is not None:
        yield Passage(text, place)
    elif isinstance(value, list) and all(isinstance(row, list) and _inline(row) is not None for row in value):
        yield Heading(place.heading or "", 1)
        yield from table_passages(Row([_inline(cell) or "" for cell in row]) for row in value)
        yield Heading("", 1)
    elif isinstance(value, list):
        for item in value:
            yield from _blocks(item, path, "row")
    else:
        fields = [(key, each, _inline(each)) for key, each in _fields(value, "", kind == "row")]
        yield Passage("\n".join([f"{key}: {text}" for key, _, text in fields if text]), place, kind=kind)
        for key, each, text in fields:
            if not text:
                name = next((text[:_MAX_INLINE_CHARS] for _, _, text in fields if text and kind == "row"), "")
                inner = list(_blocks(each, (*path, *filter(None, (name, key)))))
                yield from inner
                if not any(isinstance(block, Passage) and block.text for block in inner):
                    yield Omitted("empty fields", key)


def _fields(pairs: tuple[tuple[str, Any], ...], prefix: str, is_row: bool) -> Iterator[tuple[str, Any]]:
    """In a row, the fields of an inner object are more columns."""
    for key, value in pairs:
        if is_row and value and isinstance(value, tuple):
            yield from _fields(value, f"{prefix} {key}", is_row)
        else:
            yield _in_words(f"{prefix} {key}"), value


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
