"""Splits a sentence into words. Values that people type (codes, times, prices, addresses) stay whole."""

import re
from collections.abc import Iterator

from knowqa_engine.language.en import words as english
from knowqa_engine.language.ru import words as russian
from knowqa_engine.language.segment import Span

_ABBREVIATIONS = english.ABBREVIATIONS | russian.ABBREVIATIONS
_OPENING = "\"'`“‘„«([{<*—–…"
_CLOSING = "\"'`”’“»)]}>*.,;:!?—–…"
_CLITIC = re.compile(r"(?:n['’]t|(?<=\bcan)not|['’](?:s|m|d|ll|re|ve))$", re.IGNORECASE)
_INITIALS = re.compile(r"(?:[^\W\d]\.){2,}|[A-ZА-Я]\.")
# Punctuation that parts two words though no space was typed: "keys,wallet", "password:maple42", "key—the old one".
_INNER = re.compile(r"[—…()\[\]«»“”]|--+|\.{2,}|(?<=[^\W\d]{2})[,;:=](?=\w)|(?<=\d)[,;](?=[^\W\d]{2})")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")
_RUN = re.compile(r"(.)\1*")


def token_spans(text: str, start: int, end: int) -> list[Span]:
    """The start and end of each word in `text[start:end]`. Every character but space is in exactly one of them."""
    spans: list[Span] = []
    for chunk in re.finditer(r"\S+", text[start:end]):
        first, last = start + chunk.start(), start + chunk.end()
        if not _ADDRESS.search(chunk[0]):
            for mark in _INNER.finditer(text, first, last):
                spans += [*_peel(text, first, mark.start(), final=False), mark.span()]
                first = mark.end()
        spans += _peel(text, first, last, final=last == end)
    return spans


def _peel(text: str, start: int, end: int, final: bool) -> Iterator[Span]:
    chunk = text[start:end]
    first = start if _CLITIC.fullmatch(chunk) else end - len(chunk.lstrip(_OPENING))
    last = first + len(text[first:end].rstrip(_CLOSING))
    word = text[first:last]
    is_abbreviation = word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(f"{word}.")
    if is_abbreviation and text[last:end].startswith(".") and not final:
        last += 1
    yield from (run.span() for run in _RUN.finditer(text, start, first))
    clitic = _CLITIC.search(text, first, last)
    if clitic and clitic.start() > first:
        yield from ((first, clitic.start()), clitic.span())
    elif word:
        yield first, last
    yield from (run.span() for run in _RUN.finditer(text, last, end))
