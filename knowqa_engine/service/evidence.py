"""Cuts a passage into the parts that the admin page shows differently."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from knowqa_engine.language.terms import terms
from knowqa_engine.records import Episode
from knowqa_engine.wording import Quote

CONTEXT_CHARS = 400


@dataclass(frozen=True)
class Excerpt:
    before: str
    quote: tuple[str, str, str]  # the middle part is highlighted
    after: str


def of_quote(quote: Quote, passages: Mapping[int, Episode]) -> Excerpt:
    passage = episode.text if (episode := passages.get(quote.citations[0].episode)) else ""
    before, _, after = passage.partition(quote.text) if quote.text and quote.text in passage else ("", "", "")
    if len(before) > CONTEXT_CHARS:
        before = f"…{before[-CONTEXT_CHARS:]}"
    return Excerpt(before, quote.parts, f"{after[:CONTEXT_CHARS]}…" if len(after) > CONTEXT_CHARS else after)


def marked(text: str, query: str) -> list[tuple[str, bool]]:
    """The text in parts, each with whether it is a form of a word of the query."""
    wanted = set(terms(query))
    return [(part, not wanted.isdisjoint(terms(part))) for part in re.split(r"([^\W_]+)", text)]
