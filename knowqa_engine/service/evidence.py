"""Cuts a passage into the parts that the admin page shows differently."""

from collections.abc import Mapping
from dataclasses import dataclass

from knowqa_engine.wording import Quote

CONTEXT_CHARS = 400


@dataclass(frozen=True)
class Excerpt:
    before: str
    quote: tuple[str, str, str]  # the middle part is highlighted
    after: str


def of_quote(quote: Quote, passages: Mapping[int, str]) -> Excerpt:
    """`passages` has the texts of episodes by id."""
    passage = passages.get(quote.citations[0].episode, "")
    before, _, after = passage.partition(quote.text) if quote.text and quote.text in passage else ("", "", "")
    return _excerpt(before, quote.parts, after)


def of_match(passage: str, words: str) -> Excerpt:
    start = passage.lower().find(words.lower())
    if start < 0 or not words:
        return Excerpt("", (passage, "", ""), "")
    end = start + len(words)
    return _excerpt(passage[:start], ("", passage[start:end], ""), passage[end:])


def _excerpt(before: str, quote: tuple[str, str, str], after: str) -> Excerpt:
    if len(before) > CONTEXT_CHARS:
        before = f"…{before[-CONTEXT_CHARS:]}"
    return Excerpt(before, quote, f"{after[:CONTEXT_CHARS]}…" if len(after) > CONTEXT_CHARS else after)
