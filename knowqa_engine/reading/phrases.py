"""Proposes the phrases that the readers mark."""

import math
from collections.abc import Iterator, Sequence

from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.language.polarity import affirmed, is_denied, qualified
from knowqa_engine.language.terms import terms, words
from knowqa_engine.models.token_scores import ScoredSpan
from knowqa_engine.reading.passages import found, sentence_features
from knowqa_engine.reading.reading import NO_MARGIN, Reading


def phrases(reading: Reading, readings: Sequence[Reading], features: Features) -> Iterator[Proposal]:
    hit, question = reading.hit, reading.search.question
    text = hit.episode.text
    for scored in reading.spans:
        number, said = reading.sentence_of(scored.span), _words(reading, scored)
        sentence = hit.piece.sentences[number]
        span = qualified(text, sentence, scored.span)
        # Unless it is one of the question's own choices, it must say something new.
        is_echo = said <= question.terms and not question.offers_choices
        if is_echo or (text[slice(*sentence)].endswith(":") and said <= hit.context_terms):
            continue
        others = [(other, _words(each, other)) for each in readings for other in each.spans if other is not scored]
        allies = [other for other, theirs in others if 2 * len(said & theirs) > min(len(said), len(theirs))]
        own = named(
            f"{hit.lookup.route}.span",
            margin=max(scored.margin, NO_MARGIN),
            probability=scored.probability,
            doubt=math.log(1.001 - scored.probability),
            ally=max([NO_MARGIN, *(each.margin for each in allies)]),
            rival=max([NO_MARGIN, *(each.margin for each, _ in others if each not in allies)]),
        ) | named(
            "span",
            exactness=scored.exactness,
            words=math.log(1 + len(text[slice(*span)].split())),
            echo=len(hit.lookup.as_asked(said)) / (len(said) or 1),
            is_unlike=is_denied(text, sentence, span[0]) != question.is_negated,
            lacks_a_number=question.kind in ("count", "extent", "when") and not any(map(str.isdigit, "".join(said))),
            in_heading=said <= hit.context_terms,
        )
        citation = hit.piece.cite(span) if hit.episode.passage.kind == "row" else hit.episode.cite(*sentence, span)
        yield Proposal(
            "reading",
            "phrase",
            text[slice(*(span if question.is_negated else affirmed(text, sentence, span)))],
            citation.quote,
            (citation,),
            {**features, **reading.features(number), **sentence_features(hit, number), **own},
            hit.piece.context,
            passage=hit.piece.cite(span),
            about=hit.terms_by_sentence[number] - said,
            explanation=(
                found(hit),
                f"the reader marked {text[slice(*span)]!r}" + ", with the second reader" * reading.is_seconded,
            ),
        )


def _words(reading: Reading, scored: ScoredSpan) -> frozenset[str]:
    text = reading.hit.episode.text[slice(*scored.span)]
    return frozenset(terms(text) or words(text))
