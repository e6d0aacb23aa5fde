"""A story is sentences told in order, with questions between them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StoryQuestion:
    text: str
    outcome: str  # one of OUTCOMES, or "mention"
    answers: tuple[str, ...] = ()  # the mention, the members of a list or count, or the directions of a path
    support: tuple[int, ...] = ()  # the sentences that give the answer, in the order of reasoning
    told: int = 0  # how many sentences come before the question
    antecedents: frozenset[int] = frozenset()  # those of `support` that only name what the next one refers to


@dataclass(frozen=True)
class Story:
    sentences: tuple[str, ...]
    questions: tuple[StoryQuestion, ...]
    source: str
