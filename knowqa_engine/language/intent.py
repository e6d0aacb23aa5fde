"""Whether a chat message asks something, tells something or is small talk."""

from typing import Literal

from knowqa_engine.language.terms import words

Intent = Literal["question", "statement", "small_talk"]


def intent_of(message: str) -> Intent:
    first = words(message)[:1]
    if not first:
        return "small_talk"
    asks = first[0] in {"what", "who", "where", "when", "why", "how", "which"}
    return "question" if asks or message.rstrip().endswith("?") else "statement"
