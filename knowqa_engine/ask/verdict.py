"""Yes or no, as the judge reads a text, with the evidence for it."""

from dataclasses import dataclass

from knowqa_engine.ask.proposal import named
from knowqa_engine.ask.question import Question
from knowqa_engine.language.en import closed as english
from knowqa_engine.language.labels import FILLERS
from knowqa_engine.language.polarity import is_conditional, negations
from knowqa_engine.language.ru import closed as russian
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import terms
from knowqa_engine.models.judge import judge
from knowqa_engine.models.registry import Models

_WORDS = {"en": english.WORDS, "ru": russian.WORDS}


@dataclass(frozen=True)
class Verdict:
    text: str
    margin: float  # logits above the next likeliest outcome, which may be that the text does not say
    features: dict[str, float]

    @property
    def explanation(self) -> str:
        return "the text denies it" if self.features["verdict.denies"] else "the text says so"


def verdict(question: Question, shown: str, sentence: str, language: str, models: Models) -> Verdict:
    """`shown` is the sentence with what it needs around it, and `language` that of the models."""
    yes, no = judge(models, language, question.spoken(question.asking), shown)
    asked, said = [term for term in terms(question.asking) if term not in FILLERS], iter(terms(sentence))
    is_unlike = negations(sentence) % 2 != question.is_negated
    features = named(f"verdict.{language}", said=max(yes, no), lead=abs(yes - no)) | named(
        "verdict",
        denies=no > yes,
        affirms_a_denial=yes > no and is_unlike,
        denies_with_a_negation=no > yes and is_unlike,
        in_order=all(term in said for term in asked),  # "Ann pays Ben" is not "Ben pays Ann"
        is_conditional=is_conditional(sentence),
        is_unstated=not is_stated(sentence),
    )
    margin = min(max(yes, no), abs(yes - no))
    return Verdict(_WORDS[question.language]["no" if no > yes else "yes"], margin, features)
