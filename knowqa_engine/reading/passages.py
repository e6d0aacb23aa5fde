"""Proposes a recalled piece whole, with its likeliest sentence."""

import math
import re

from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.language.codes import codes
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.hit import Hit

_WHOLE_FOR = ("how_to", "how", "why", "list", "topic", "what")


def passage(hit: Hit, sentence: int, features: Features) -> Proposal:
    piece, question = hit.piece, hit.lookup.question
    span, said = piece.sentences[sentence], hit.terms_by_sentence[sentence]
    text = hit.episode.text[slice(*span)]
    is_item = hit.episode.passage.kind == "list" and question.kind in ("how_to", "list")
    if hit.episode.passage.kind == "row" or is_item or text.endswith((":", "?")) or said <= question.terms:
        span, text = piece.span, piece.text  # alone it would be a fragment, or an echo of the question
    is_named = bool(question.codes) and question.codes <= dict(codes(text)).keys()  # "what does clause 4.3 say?"
    return Proposal(
        "reading",
        "passage",
        piece.text if question.kind in _WHOLE_FOR and not is_named else text,
        text,
        (piece.cite(None if span == piece.span else span),),
        {**features, **sentence_features(hit, sentence), **named("passage", news=_news(hit))},
        piece.context,
        about=frozenset(terms(re.sub(r"\d+", " ", text))),
        explanation=(found(hit),),
    )


def closest_sentence(hit: Hit) -> int:
    """By its words."""
    covered = list(map(hit.lookup.coverage, hit.terms_by_sentence))
    return covered.index(max(covered))


def found(hit: Hit) -> str:
    return (
        f"recalled a passage with {hit.lookup.coverage(hit.terms):.0%} of the words, and a cosine of {hit.cosine:.2f}"
    )


def sentence_features(hit: Hit, number: int) -> dict[str, float]:
    lookup, said = hit.lookup, hit.terms_by_sentence[number]
    nearby = hit.context_terms.union(*hit.terms_by_sentence[max(number - 1, 0) : number + 1])
    asking = lookup.as_asked(terms(lookup.question.asking))
    return named(
        "sentence",
        covered=lookup.coverage(said),
        covered_terms=min(len(lookup.as_asked(said)), 6),
        nearby=lookup.coverage(nearby),
        asking=len(asking & lookup.as_asked(hit.terms)) / (len(asking) or 1),
        behind=max(map(lookup.coverage, hit.terms_by_sentence)) - lookup.coverage(said),
        asked=len(lookup.as_asked(said)) / (len(said) or 1),
    )


def _news(hit: Hit) -> float:
    """How much it says besides the question's own words."""
    return math.log(1 + len(frozenset().union(*hit.terms_by_sentence) - hit.lookup.question.terms))
