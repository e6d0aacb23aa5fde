"""One search, by words and by meaning, over passages, rows and messages in both languages."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from heapq import nlargest
from itertools import groupby

from knowqa_engine.ask.question import Question
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.recall.encoders import Encoder
from knowqa_engine.recall.fusion import Fusion
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.lookup import Lookup, look_up
from knowqa_engine.recall.messages import in_conversation, of_the_period
from knowqa_engine.recall.pieces import Key, Piece
from knowqa_engine.recall.reranker import relevance

RERANKED = 20
RERANK_GAP = 4.5  # logits; a piece this far behind the best by its prior hardly ever overtakes it
_FOUND_GAP = 3.0  # logits between a reranked passage's score and the prior of those that are then left
_ROUND = 4
_SCORED_BY_WORDS = 200  # any further down count as having none of them


class Search:
    """Nothing is done until the hits are first needed. There are `least` of them, if so many are recalled."""

    def __init__(
        self,
        question: Question,
        indexes: Sequence[TextIndex],
        models: Models,
        least: int = 1,
        skips_records: bool = False,
    ) -> None:
        """Records are rows with no text to read, which `tables/` finds by its own index."""
        self._skips_records = skips_records
        self.question, self.indexes, self.models = question, indexes, models
        self._least, self._depth = least, max(least, RERANKED)

    @cached_property
    def lookups(self) -> list[Lookup]:
        languages = sorted({language for index in self.indexes for language in +index.languages})
        found = (look_up(self.question, language, self.indexes, self.models) for language in languages)
        longest = max(map(len, self.question.terms), default=0)  # a lone letter means nothing in another language
        return [lookup for lookup in found if longest > lookup.is_foreign and lookup.meaning]

    @cached_property
    def candidates(self) -> list[Hit]:
        """Best first, before reranking."""
        hits = [hit for lookup in self.lookups for hit in self._recalled(lookup)]
        return sorted(hits, key=lambda hit: (round(hit.prior, 3), hit.piece.key), reverse=True)

    @cached_property
    def hits(self) -> list[Hit]:
        """Best first. Passages are reranked a few at a time, until one is clearly the best."""
        best = self.candidates[: self._depth]
        near = [hit for hit in best if hit.prior > best[0].prior - RERANK_GAP]
        passages = [hit for hit in near if not hit.episode.is_message]
        # A vector says little of a rare name or code, and BM25 finds it at once.
        first = [*best[: self._least], *passages[:_ROUND], *nlargest(1, self.candidates, lambda hit: hit.words)]
        hits = self.reranked(dict.fromkeys([*first, *(hit for hit in near if hit.episode.is_message)]))
        waiting = [hit for hit in passages if hit not in first]
        while waiting:
            found = max(hit.score for hit in hits if not hit.episode.is_message)
            waiting = [hit for hit in waiting if hit.prior > found - _FOUND_GAP]
            hits, waiting = hits + self.reranked(waiting[:_ROUND]), waiting[_ROUND:]
        return sorted(hits, key=_rank, reverse=True)

    def reranked(self, hits: Iterable[Hit]) -> list[Hit]:
        fusion, scored = load_once(Fusion.load), []
        for _, group in groupby(sorted(hits, key=lambda hit: hit.lookup.route), lambda hit: hit.lookup.route):
            alike = list(group)
            logits = self.relevance(alike[0].lookup, (hit.shown for hit in alike))
            scored += [
                replace(hit, relevance=logit, score=_score(hit, logit, fusion))
                for hit, logit in zip(alike, logits, strict=True)
            ]
        return sorted(scored, key=_rank, reverse=True)

    def relevance(self, lookup: Lookup, texts: Iterable[str]) -> list[float]:
        return relevance(self.models, lookup.models_language, self.question.wording, texts)

    def restating(self, hit: Hit, about: Collection[str]) -> list[Hit]:
        """The latest message, or piece of a later document, that has these terms, if any does. It is not reranked."""
        own, is_message = hit.episode, hit.episode.is_message
        newest = hit.index.latest({*about, *hit.asked_terms}, hit.piece.language, _SCORED_BY_WORDS if is_message else 1)
        later = (
            piece
            for piece in newest
            if about
            and piece.episode.order > own.order
            and (is_message or piece.episode.document_id != own.document_id)
        )
        return [replace(hit, piece=piece) for piece in nlargest(1, later, lambda piece: piece.episode.order)]

    def _is_searched(self, piece: Piece) -> bool:
        return not (self._skips_records and piece.episode.passage.is_record)

    def _recalled(self, lookup: Lookup) -> Iterator[Hit]:
        encoder, fusion = Encoder(self.models, lookup.language), load_once(Fusion.load)
        asked = encoder.question(lookup.meaning)
        scale = sum(weight for term, weight in lookup.searched.items() if term not in lookup.aliases)

        def hits(pieces: Iterable[Piece], index: TextIndex, words: Mapping[Key, float]) -> Iterator[Hit]:
            pieces = list({piece.key: piece for piece in pieces if piece.language == lookup.language}.values())
            _encode_missing(pieces, index, encoder)
            for piece in pieces:
                if (vector := index.vector(piece)) is not None and _may_answer(piece):
                    evidence = words.get(piece.key, 0.0), float(vector @ asked)
                    yield Hit(piece, index, lookup, *evidence, fusion.prior(lookup.route, *evidence))

        for index in (each for each in self.indexes if each.languages[lookup.language]):
            by_words = index.by_words(lookup.searched, lookup.language, _SCORED_BY_WORDS)
            by_words = [each for each in by_words if self._is_searched(each[0])]
            words = {piece.key: score / scale for piece, score in by_words}
            if index.languages[lookup.language] <= 2 * self._depth:
                pieces = index.pieces_in(lookup.language)
            else:
                pieces = [piece for piece, _ in by_words[: self._depth]]
                pieces += index.by_meaning(asked, lookup.language, 2 * self._depth)
                pieces += of_the_period(self.question, index, [piece for piece, _ in by_words], self._depth)
            found = list(hits(filter(self._is_searched, pieces), index, words))
            if index.timeline.speakers:
                found = in_conversation(found, partial(hits, index=index, words=words), fusion)
            yield from found


def _rank(hit: Hit) -> tuple[float, Key]:
    return round(hit.score, 3), hit.piece.key


def _score(hit: Hit, relevance: float, fusion: Fusion) -> float:
    if hit.circumstances is None or hit.lookup.is_foreign:
        return fusion.score(hit.lookup.route, hit.prior, relevance)
    return fusion.message_score(hit.lookup.language, hit.prior, relevance, hit.circumstances)


def _encode_missing(pieces: Sequence[Piece], index: TextIndex, encoder: Encoder) -> None:
    """Until consolidation has made all vectors, a piece that its words recall is encoded on the spot."""
    if missing := [piece for piece in pieces if index.vector(piece) is None]:
        index.put_vectors(zip(missing, encoder.pieces(missing), strict=True))


def _may_answer(piece: Piece) -> bool:
    """A heading with nothing under it names a topic, unless it is a statement."""
    if piece.episode.passage.kind != "heading":
        return True
    text = piece.text
    return (any(map(str.isdigit, text)) or text.count(" ") >= 3) and not text.endswith("?")
