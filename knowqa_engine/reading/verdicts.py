"""Proposes yes or no, where a passage says that it is so, or that it is not."""

from knowqa_engine.ask.proposal import Features, Proposal
from knowqa_engine.language.terms import terms
from knowqa_engine.reading.passages import found, sentence_features
from knowqa_engine.reading.reading import Reading


def yes_or_no(reading: Reading, features: Features) -> Proposal:
    hit, number, question = reading.hit, reading.likeliest, reading.search.question
    text, span = hit.episode.text, hit.piece.sentences[number]
    sentence, judged = text[slice(*span)], reading.verdict
    return Proposal(
        "reading",
        "verdict",
        judged.text,
        sentence,
        (hit.episode.cite(*span),),
        {**features, **sentence_features(hit, number), **judged.of_yes_or_no(sentence)},
        hit.piece.context,
        passage=hit.piece.cite(span),
        about=question.terms.intersection(terms(sentence)),
        explanation=(found(hit), judged.explanation),
    )
