"""A phrase of a question that stands for somebody or something without naming it."""

from dataclasses import dataclass

from knowqa_engine.language.segment import Span


@dataclass(frozen=True)
class Description:
    """In "the firm that supplies our coffee", the `head` is "firm" and the `rest` is "supplies our coffee"."""

    span: Span
    head: str  # empty where it says nothing: "the person", "whoever"
    rest: str
    is_clause: bool  # then it cannot be a mere topic, as "the travel policy" may be
    is_role: bool  # its head is what somebody does, which a text may say in other words: "supplier", "we get it from"
    questions: tuple[str, ...]  # wordings that ask for the name
