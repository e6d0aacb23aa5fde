"""What the readers and the reranker make of one recalled passage."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.ask.proposal import named
from knowqa_engine.ask.verdict import Verdict, verdict
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms
from knowqa_engine.models.catalogue import reader_specs
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.token_scores import ScoredSpan, TokenScores
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.pieces import Piece, pieces_of
from knowqa_engine.recall.search import Search

# The second reader is asked when the first one's margin over "no answer" lies between these logits.
DOUBTFUL_MARGINS = (-4.0, 8.0)
NO_MARGIN = -20.0


@dataclass(frozen=True)
class _Opinion:
    scores: TokenScores
    spans: list[ScoredSpan]

    @property
    def margin(self) -> float:
        return max([NO_MARGIN, *(each.margin for each in self.spans)])


@dataclass(frozen=True, eq=False)
class Reading:
    hit: Hit
    search: Search
    read: Callable[[ModelSpec, str], TokenScores]  # for the question; the pieces of one passage share its result
    is_first: bool  # of the best hit, which is worth more work

    @property
    def spans(self) -> list[ScoredSpan]:
        """Best first."""
        return self._opinions[-1].spans

    @cached_property
    def sentence_relevance(self) -> list[float]:
        hit, text = self.hit, self.hit.episode.text
        if len(hit.piece.sentences) == 1:
            return [hit.relevance]
        return self.search.relevance(hit.lookup, (text[start:end] for start, end in hit.piece.sentences))

    @cached_property
    def likeliest(self) -> int:
        """The number of the sentence that most likely answers."""
        promise = self._opinions[-1].scores.promise(self.hit.piece.sentences)
        scores = [logit + height / 2 for logit, height in zip(self.sentence_relevance, promise, strict=True)]
        return scores.index(max(scores))

    @cached_property
    def verdict(self) -> Verdict:
        """On the likeliest sentence, after the one before it, to which a pronoun may refer."""
        start, end = self.hit.piece.sentences[self.likeliest]
        earlier = (first for piece in self._pieces for first, _ in piece.sentences if first < start)
        shown = self.hit.lead + self.hit.episode.text[max(earlier, default=start) : end]
        return verdict(self.search.question, shown, self.search.models)

    @property
    def is_seconded(self) -> bool:
        return len(self._opinions) > 1

    def sentence_of(self, span: Span) -> int:
        return next(number for number, (_, end) in enumerate(self.hit.piece.sentences) if span[1] <= end)

    def features(self, sentence: int) -> dict[str, float]:
        """Of the passage, as an answer that stands in this sentence."""
        lookup, logit = self.hit.lookup, self.sentence_relevance[sentence]
        first, *others = (each.margin for each in self._opinions)
        return named(
            f"{lookup.route}.read",
            is_read=1,
            unlikeness=self._unlikeness,
            margin=first,
            **({"is_seconded": 1, "seconded_margin": others[0]} if others else {}),
            sentence=logit,
            sentence_behind=logit - max(self.sentence_relevance),
            sentence_share=-math.log(sum(math.exp(each - logit) for each in self.sentence_relevance)),
        )

    @cached_property
    def _opinions(self) -> list[_Opinion]:
        """The first reader's, then maybe its mean with the second's. They see the pieces on either side too."""
        piece = self.hit.piece
        around = self._pieces[max(piece.number - 1, 0) : piece.number + 2]
        shown = around[0].span[0], around[-1].span[1]
        reader, *others = reader_specs(self.search.models.settings, self.hit.lookup.models_language)
        first = self._opinion(self._read(reader, piece.span, shown), piece.sentences)
        least, most = DOUBTFUL_MARGINS
        if others and self.is_first and least < first.margin < most and not self.search.question.wants_a_passage:
            both = first.scores.averaged(self._read(others[0], piece.span, shown))
            return [first, self._opinion(both, piece.sentences)]
        return [first]

    @cached_property
    def _pieces(self) -> tuple[Piece, ...]:
        """Those of its passage."""
        return pieces_of(self.hit.episode)

    def _opinion(self, scores: TokenScores, sentences: Sequence[Span]) -> _Opinion:
        return _Opinion(scores, scores.best_spans(self.hit.episode.text, sentences))

    @cached_property
    def _unlikeness(self) -> float:
        return self.hit.lookup.unlikeness(self.hit.piece.context + self.hit.piece.text, self.search.models.vectors)

    @cached_property
    def _lead(self) -> str:
        """A title distracts the English readers, so they get it only if it has a word that the question needs."""
        hit = self.hit
        heading = hit.episode.passage.place.heading or ""
        tells_more = hit.lookup.as_asked(hit.context_terms.difference(terms(heading), *hit.terms_by_sentence))
        if tells_more or hit.lookup.models_language != "en":
            return hit.lead
        return heading and f"{heading}: "

    def _read(self, reader: ModelSpec, span: Span, shown: Span) -> TokenScores:
        """The marks within a span of what is shown."""
        shift = len(self._lead) - shown[0]
        scores = self.read(reader, self._lead + self.hit.episode.text[slice(*shown)])
        return scores.moved([(span[0] + shift, span[1] + shift)], [span])
