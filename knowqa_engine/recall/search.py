"""One search, by words and by meaning, over passages, rows and messages in both languages."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import nlargest
from itertools import groupby

from knowqa_engine.ask.question import Question
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.recall.encoders import Encoder
from knowqa_engine.recall.fusion import Fusion
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.lookup import Lookup, look_up
from knowqa_engine.recall.pieces import Piece
from knowqa_engine.recall.reranker import relevance

RERANKED = 20
RERANK_GAP = 4.5  # logits; a piece this far behind the best by its prior hardly ever overtakes it
_SCORED_BY_WORDS = 200  # any further down count as having none of them


class Search:
    """Nothing is done until the hits are first needed."""

    def __init__(self, question: Question, indexes: Sequence[TextIndex], models: Models, depth: int = RERANKED) -> None:
        self.question, self.indexes, self.models = question, indexes, models
        self._depth = depth

    @cached_property
    def lookups(self) -> list[Lookup]:
        languages = sorted({language for index in self.indexes for language in +index.languages})
        found = (look_up(self.question, language, self.indexes, self.models) for language in languages)
        return [lookup for lookup in found if self.question.terms and lookup.meaning]

    @cached_property
    def candidates(self) -> list[Hit]:
        """Best first, before reranking."""
        hits = [hit for lookup in self.lookups for hit in self._recalled(lookup)]
        return sorted(hits, key=lambda hit: (round(hit.prior, 3), hit.piece.key), reverse=True)

    @cached_property
    def hits(self) -> list[Hit]:
        """Best first."""
        best = [hit for hit in self.candidates[: self._depth] if hit.prior > self.candidates[0].prior - RERANK_GAP]
        # A vector says little of a rare name or code, and BM25 finds it at once.
        return self.reranked(dict.fromkeys([*best, *nlargest(1, self.candidates, lambda hit: hit.words)]))

    def reranked(self, hits: Iterable[Hit]) -> list[Hit]:
        fusion, scored = load_once(Fusion.load), []
        for route, group in groupby(sorted(hits, key=lambda hit: hit.lookup.route), lambda hit: hit.lookup.route):
            alike = list(group)
            logits = self.relevance(alike[0].lookup, (hit.shown for hit in alike))
            scored += [
                replace(hit, relevance=logit, score=fusion.score(route, hit.prior, logit))
                for hit, logit in zip(alike, logits, strict=True)
            ]
        return sorted(scored, key=lambda hit: (round(hit.score, 3), hit.piece.key), reverse=True)

    def relevance(self, lookup: Lookup, texts: Iterable[str]) -> list[float]:
        return relevance(self.models, lookup.models_language, self.question.wording, texts)

    def restating(self, hit: Hit, about: Collection[str]) -> list[Hit]:
        """The newest piece of a later document that has these terms, if any does."""
        later = (
            piece
            for piece in hit.index.latest({*about, *(hit.terms & self.question.terms)}, hit.piece.language, 1)
            if piece.episode.id > hit.episode.id and piece.episode.document_id != hit.episode.document_id
        )
        return self.reranked(replace(hit, piece=piece) for piece in later if about)

    def _recalled(self, lookup: Lookup) -> Iterator[Hit]:
        encoder, fusion = Encoder(self.models, lookup.language), load_once(Fusion.load)
        asked = encoder.question(lookup.meaning)
        scale = sum(weight for term, weight in lookup.searched.items() if term not in lookup.aliases)
        for index in (each for each in self.indexes if each.languages[lookup.language]):
            by_words = index.by_words(lookup.searched, lookup.language, _SCORED_BY_WORDS)
            words = {piece.key: score / scale for piece, score in by_words}
            if index.languages[lookup.language] <= 2 * self._depth:
                pieces = index.pieces_in(lookup.language)
            else:
                found = [piece for piece, _ in by_words[: self._depth]]
                found += index.by_meaning(asked, lookup.language, 2 * self._depth)
                pieces = list({piece.key: piece for piece in found}.values())
            _encode_missing(pieces, index, encoder)
            for piece in pieces:
                if (vector := index.vector(piece)) is not None and _may_answer(piece):
                    evidence = words.get(piece.key, 0.0), float(vector @ asked)
                    yield Hit(piece, index, lookup, *evidence, fusion.prior(lookup.route, *evidence))


def _encode_missing(pieces: Sequence[Piece], index: TextIndex, encoder: Encoder) -> None:
    """Until consolidation has made all vectors, a piece that its words recall is encoded on the spot."""
    if missing := [piece for piece in pieces if index.vector(piece) is None]:
        index.put_vectors(zip(missing, encoder.pieces(missing), strict=True))


def _may_answer(piece: Piece) -> bool:
    """A heading with nothing under it names a topic, unless it is a statement."""
    text = piece.text
    is_statement = any(map(str.isdigit, text)) or text.count(" ") >= 3
    return piece.episode.passage.kind != "heading" or (is_statement and not text.endswith("?"))
