"""Whether a chat message asks something, tells something or is small talk."""

from collections.abc import Iterable
from typing import Literal

from knowqa_engine.limits import MAX_QUESTION_CHARS

Intent = Literal["question", "statement", "small_talk", "unsure"]


def intent_of(message: str) -> Intent:
    """A message that could be either a fact or a search is "unsure"."""
    if len(message) > MAX_QUESTION_CHARS:
        return "statement"
    if not any(map(str.isalnum, message)):
        return "small_talk"
    from knowqa_engine.language.intent_network import shipped  # NumPy would slow the package's import

    return decide(shipped().chances(message), shipped().weights["thresholds"])


def decide(chances: Iterable[float], thresholds: Iterable[float]) -> Intent:
    (question, statement, small_talk), (offer, store) = chances, thresholds
    if statement >= offer:
        return "statement" if statement >= store else "unsure"
    # A question that gets no answer is worse than a remark that gets one.
    return "question" if 2 * question >= small_talk else "small_talk"
