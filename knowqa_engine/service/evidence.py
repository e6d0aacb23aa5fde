"""Cuts a passage into the parts that the admin page shows differently."""

from dataclasses import dataclass

from knowqa_engine.answer import Citation

CONTEXT_CHARS = 400


@dataclass(frozen=True)
class Excerpt:
    before: str
    quote: tuple[str, str, str]  # the middle part is highlighted
    after: str


def of_citation(citation: Citation, passage: str) -> Excerpt:
    quote = citation.quote
    start, end = citation.highlight or (0, 0)
    before, _, after = passage.partition(quote) if quote and quote in passage else ("", "", "")
    return _excerpt(before, (quote[:start], quote[start:end], quote[end:]), after)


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
