"""What the judge makes of a short text: whether it answers the question, and whether with yes or no."""

from dataclasses import dataclass

import numpy as np

from knowqa_engine.ask.proposal import named
from knowqa_engine.ask.question import Question
from knowqa_engine.language.closed import CLOSED
from knowqa_engine.language.labels import FILLERS
from knowqa_engine.language.polarity import is_conditional, negations
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import terms
from knowqa_engine.models.catalogue import judge_spec
from knowqa_engine.models.registry import Models


@dataclass(frozen=True)
class Verdict:
    question: Question
    # Logits above that of "the text does not say". If the question wants more than yes or no, "yes" is any answer.
    yes: float
    no: float

    @property
    def text(self) -> str:
        return CLOSED[self.question.language].WORDS["no" if self.no > self.yes else "yes"]

    @property
    def answers(self) -> float:
        """The logit that the text says either."""
        return float(np.logaddexp(self.yes, self.no))

    @property
    def margin(self) -> float:
        """Above the next likeliest outcome."""
        return min(max(self.yes, self.no), abs(self.yes - self.no))

    @property
    def explanation(self) -> str:
        return "the text denies it" if self.no > self.yes else "the text says so"

    def of_answering(self, source: str, is_own: bool) -> dict[str, float]:
        """The features of a proposal from the text that was judged, or from a rival of it."""
        group = f"judge.{source}.{'own' if is_own else 'rival'}"
        return named(group, is_so=1, answers=self.answers)

    def of_yes_or_no(self, sentence: str) -> dict[str, float]:
        question, denies = self.question, self.no > self.yes
        asked, said = [term for term in terms(question.asking) if term not in FILLERS], iter(terms(sentence))
        is_unlike = negations(sentence) % 2 != question.is_negated
        return named(
            "verdict",
            said=max(self.yes, self.no),
            lead=abs(self.yes - self.no),
            denies=denies,
            affirms_a_denial=is_unlike and not denies,
            denies_with_a_negation=is_unlike and denies,
            in_order=all(term in said for term in asked),  # "Ann pays Ben" is not "Ben pays Ann"
            is_conditional=is_conditional(sentence),
            is_unstated=not is_stated(sentence),
        )


def verdict(question: Question, shown: str, models: Models) -> Verdict:
    """The judge has a reader's shape, and its two outputs at the first token are those of yes and no."""
    judge = models.transformer(judge_spec())
    yes, no = judge.run(judge.tokenizer.encode(shown, question.spoken(question.asking)))[0]
    return Verdict(question, float(yes), float(no))
