"""Proposes yes or no, where a sentence says in the question's own words that it is so, or that it is not."""

from collections.abc import Iterator

from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.language.en import closed as english
from knowqa_engine.language.labels import FILLERS
from knowqa_engine.language.polarity import is_conditional, negations
from knowqa_engine.language.ru import closed as russian
from knowqa_engine.language.terms import terms
from knowqa_engine.reading.passages import found, sentence_features
from knowqa_engine.recall.hit import Hit

_WORDS = {"en": english.WORDS, "ru": russian.WORDS}


def verdicts(hit: Hit, number: int, features: Features) -> Iterator[Proposal]:
    question, span = hit.lookup.question, hit.piece.sentences[number]
    sentence = hit.episode.text[slice(*span)]
    asked = [term for term in terms(question.asking) if term not in FILLERS]
    said = iter(hit.lookup.aliases.get(term, term) for term in terms(sentence))
    # In their order, since "Ann pays Ben" is not "Ben pays Ann".
    if len(asked) < 2 or not all(term in said for term in asked):
        return
    is_plain = not (is_conditional(sentence) or is_conditional(question.asking) or sentence.endswith("?"))
    denials = negations(sentence)
    # In a sentence of several clauses, the denial may be of something else.
    if is_plain and not question.is_negated and denials <= ("," not in sentence):
        yield Proposal(
            "reading",
            "verdict",
            _WORDS[question.language]["no" if denials else "yes"],
            sentence,
            (hit.episode.cite(*span),),
            {**features, **sentence_features(hit, number), **named("verdict", denies=denials)},
            hit.piece.context,
            passage=hit.piece.cite(span),
            about=frozenset(asked),
            explanation=(found(hit), "its sentence " + ("denies it" if denials else "says so")),
        )
