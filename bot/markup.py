"""Styled text as Telegram HTML, in pieces that fit a message. Text is escaped here and nowhere else."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from telegram.constants import MessageLimit


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    quoted: bool = False


Text = str | Sequence[Span]


def to_messages(text: Text, limit: int = MessageLimit.MAX_TEXT_LENGTH) -> list[str]:
    spans = [Span(text)] if isinstance(text, str) else text
    plain = "".join(span.text for span in spans)
    return [_html(spans, start, end) for start, end in _pieces(plain, limit) if plain[start:end].strip()]


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _pieces(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """Telegram counts UTF-16 units. A piece ends at a line or a word, if one ends in its second half."""
    start = 0
    while start < len(text):
        piece = text[start : start + limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")
        size = len(piece)
        if start + size < len(text):
            size = piece.rfind("\n", size // 2) + 1 or piece.rfind(" ", size // 2) + 1 or size
        yield start, start + size
        start += size


def _html(spans: Sequence[Span], start: int, end: int) -> str:
    parts = []
    for span in spans:
        if part := html.escape(span.text[max(start, 0) : max(end, 0)], quote=False):
            part = f"<b>{part}</b>" if span.bold else part
            parts.append(f"<blockquote>{part}</blockquote>" if span.quoted else part)
        start, end = start - len(span.text), end - len(span.text)
    return "".join(parts).replace("</blockquote><blockquote>", "")
