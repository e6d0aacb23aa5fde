"""What an answerer offers, and the evidence by which it is scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from knowqa_engine.answer import Answerer, Citation
from knowqa_engine.language.terms import terms

# "phrase" is any short answer, "verdict" a yes or no, "section" a whole list or set of steps.
Shape = Literal["phrase", "verdict", "section", "passage"]
Features = Mapping[str, float]

PRIOR = "prior"  # the feature that holds an answerer's own logit, which the scorer only corrects


@dataclass(frozen=True, eq=False)
class Proposal:
    answerer: Answerer
    shape: Shape
    text: str
    sentence: str
    citations: tuple[Citation, ...]
    features: Features
    context: str = ""  # what the citations are about without saying so: a title, a heading, a speaker
    passage: Citation | None = None  # the text around them, which an unsure answer shows in their place
    about: frozenset[str] = frozenset()  # the terms by which a later statement about the same thing is known
    strength: float = 0.0  # its answerer's own logit, by which another answerer's proposals are set against it
    least: float = 0.0  # the chance from which it is offered, in place of its source's threshold
    is_list: bool = False  # of several phrases
    withdraws: bool = False  # it denies the phrase, so it can end an earlier answer and is none itself
    explanation: tuple[str, ...] = ()

    @property
    def episode(self) -> int:
        return max(citation.episode for citation in self.citations)

    @property
    def order(self) -> tuple[datetime, int]:
        """Of its latest source, as that was said."""
        return max((citation.time, citation.episode) for citation in self.citations)

    @cached_property
    def quoted(self) -> str:
        return "\n".join(citation.quote for citation in self.citations)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(f"{self.context} {self.quoted}"))


def named(group: str, /, **features: float) -> dict[str, float]:
    """Features with the same name in different groups are weighed apart."""
    return {f"{group}.{name}": float(value) for name, value in features.items()}
