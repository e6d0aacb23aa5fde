"""Splits running text into sentences."""

import re
from collections.abc import Iterator

from knowqa_engine.language.en import words as english
from knowqa_engine.language.ru import words as russian

Span = tuple[int, int]

# Longer runs without a full stop are cut at a space, so that any sentence fits a reader and a chat message.
MAX_SENTENCE_CHARS = 1000

_ABBREVIATIONS = english.ABBREVIATIONS | russian.ABBREVIATIONS
_BOUNDARY = re.compile(r"""(?P<stop>[.!?…])["'”’»)\]]{0,3}(?:\[\w{1,20}\]){0,9}\s+(?=\S)|\n\s*""")
_LAST_WORD = re.compile(r"[\w.]*$")


def sentence_spans(text: str) -> list[Span]:
    """The start and end of each sentence, without surrounding space. A line break always ends a sentence."""
    spans: list[Span] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if "\n" in boundary[0] or _ends_sentence(text, start, boundary):
            spans += _pieces(text, start, boundary.end())
            start = boundary.end()
    return [*spans, *_pieces(text, start, len(text))]


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    before = text[max(start, boundary.start() - 20) : boundary.start()]
    word = _LAST_WORD.findall(before)[0]
    if text[boundary.end()].islower():
        # Chat text starts sentences in lower case, but so does the word after an unlisted abbreviation.
        return boundary["stop"] == "." and len(word) > 5 and word.isalnum() and boundary[0][1].isspace()
    if boundary["stop"] != ".":
        return True
    is_initial = word.rpartition(".")[2].isupper() and len(word.rpartition(".")[2]) == 1
    is_list_number = word.isdigit() and before.strip() == word
    return not (is_initial or is_list_number or word.lower() in _ABBREVIATIONS)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        cut = end
        if end - start > MAX_SENTENCE_CHARS:
            space = text.rfind(" ", start + 1, start + MAX_SENTENCE_CHARS)
            cut = space if space > 0 else start + MAX_SENTENCE_CHARS
        piece = text[start:cut]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = cut
