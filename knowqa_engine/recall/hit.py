"""A recalled piece, and how well it fits the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.ask.proposal import named
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.circumstances import Circumstances, time_words
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.lookup import Lookup
from knowqa_engine.recall.pieces import Piece
from knowqa_engine.records import Episode

_FAR = 8.0  # logits; a rival further behind than this is as good as none


@dataclass(frozen=True, eq=False)
class Hit:
    piece: Piece
    index: TextIndex
    lookup: Lookup
    words: float  # its BM25 score, as a share of the question's weight
    cosine: float
    prior: float = 0.0  # the logit that it answers, from those two
    relevance: float = 0.0  # the reranker's logit
    score: float = 0.0  # the logit from all three
    circumstances: Circumstances | None = None  # of a message

    @property
    def episode(self) -> Episode:
        return self.piece.episode

    @cached_property
    def context_terms(self) -> frozenset[str]:
        period = time_words(self.episode, self.lookup.question) if self.episode.is_message else ""
        return frozenset(terms(f"{self.piece.context} {period}"))

    @cached_property
    def terms_by_sentence(self) -> list[frozenset[str]]:
        return [frozenset(terms(self.episode.text[start:end])) for start, end in self.piece.sentences]

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.context_terms.union(*self.terms_by_sentence)

    @property
    def asked_terms(self) -> frozenset[str]:
        return self.terms & self.lookup.question.terms

    @property
    def shown(self) -> str:
        """What the reranker reads."""
        return self.lead + self.piece.text

    @cached_property
    def lead(self) -> str:
        """What a model is shown before the piece."""
        if self.episode.is_message:
            prompt = self.index.timeline.prompt(self.episode)
            return (f"{prompt[0].text[slice(*prompt[1])]} " if prompt else "") + self.piece.lead
        is_dated = any(code.isdigit() for code in self.lookup.question.codes)
        return self.piece.context if is_dated else self.piece.lead

    def features(self, hits: Sequence["Hit"]) -> dict[str, float]:
        """By itself, and beside the other hits from documents, or from told facts."""
        lookup, is_told = self.lookup, self.episode.is_message
        peers = [each for each in hits if each.episode.is_message == is_told and each.piece is not self.piece]
        rivals = [max(each.score - self.score, -_FAR) for each in peers]
        heading = terms(self.piece.title or self.piece.lead)
        covered = lookup.as_asked(self.terms)
        unknown = lookup.unknown - covered
        return named(lookup.route, route=1, words=self.words, cosine=self.cosine, relevance=self.relevance) | named(
            "hit",
            prior=self.prior,
            score=self.score,
            rank=math.log(1 + sum(gap > 0 for gap in rivals)),
            behind=max(rivals, default=-_FAR),
            share=-math.log(1 + sum(math.exp(min(gap, _FAR)) for gap in rivals)),
            prior_behind=max((each.prior - self.prior for each in peers), default=-_FAR),
            rivals=math.log(1 + len(peers)),
            same_section=sum(each.piece.lead == self.piece.lead for each in peers) / (len(peers) or 1),
            same_document=sum(each.episode.document == self.episode.document for each in peers) / (len(peers) or 1),
            memory=math.log(min(lookup.pieces, 1000)),  # the largest memories in training are about this size
            unknown=lookup.coverage(unknown),
            unknown_terms=min(len(unknown), 4),
            unknown_names=min(len(unknown & lookup.question.names), 2),
            covered=lookup.coverage(self.terms),
            covered_terms=min(len(covered), 6),
            missing_terms=min(len(lookup.weights) - len(covered), 6),
            rarest_missing=max((lookup.coverage([term]) for term in lookup.weights.keys() - covered), default=0),
            missing_known=lookup.coverage(lookup.weights.keys() - covered - lookup.unknown),
            lacks_one_term=len(lookup.weights) - len(covered) == 1,
            lacks_no_term=len(lookup.weights) == len(covered),
            covered_by_context=lookup.coverage(self.context_terms),
            heading_asked=len(lookup.as_asked(heading)) / (len(set(heading)) or 1),
            length=math.log(len(self.piece.text)),
            opens_passage=self.piece.number == 0,
            opens_document=self.piece.number == 0 and next(self.index.neighbours(self.episode, -1), None) is None,
            **{f"is_{kind}": self.episode.passage.kind == kind for kind in ("row", "list", "heading", "code")},
        )
