"""What the readers and the reranker make of one recalled passage."""

import math
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.ask.proposal import named
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import STOP_WORDS, terms, words
from knowqa_engine.models.catalogue import fact_reader_spec, reader_specs
from knowqa_engine.models.reader import read
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.token_scores import ScoredSpan, TokenScores
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search

# The second reader is asked when the first one's margin over "no answer" lies between these logits.
DOUBTFUL_MARGINS = (-8.0, 11.0)
NO_MARGIN = -20.0


@dataclass(frozen=True, eq=False)
class Reading:
    hit: Hit
    search: Search
    is_first: bool  # of the best hit, which is worth more work

    @cached_property
    def spans(self) -> list[ScoredSpan]:
        """Best first."""
        return self._scores[-1].best_spans(self.hit.episode.text, self.hit.piece.sentences)

    @cached_property
    def sentence_relevance(self) -> list[float]:
        hit, text = self.hit, self.hit.episode.text
        if len(hit.piece.sentences) == 1:
            return [hit.relevance]
        return self.search.relevance(hit.lookup, (text[start:end] for start, end in hit.piece.sentences))

    @cached_property
    def likeliest(self) -> int:
        """The number of the sentence that most likely answers."""
        promise = self._scores[-1].promise(self.hit.piece.sentences)
        scores = [logit + height / 2 for logit, height in zip(self.sentence_relevance, promise, strict=True)]
        return scores.index(max(scores))

    @property
    def is_seconded(self) -> bool:
        return len(self._scores) > 1

    def sentence_of(self, span: Span) -> int:
        return next(number for number, (_, end) in enumerate(self.hit.piece.sentences) if span[1] <= end)

    def features(self, sentence: int) -> dict[str, float]:
        """Of the passage, as an answer that stands in this sentence."""
        lookup, logit = self.hit.lookup, self.sentence_relevance[sentence]
        margins = [each.best_spans(self.hit.episode.text, self.hit.piece.sentences) for each in self._scores]
        first, *others = (max(spans[0].margin, NO_MARGIN) if spans else NO_MARGIN for spans in margins)
        return named(
            f"{lookup.route}.read",
            is_read=1,
            unlikeness=self._unlikeness,
            margin=first,
            **({"is_seconded": 1, "seconded_margin": others[0]} if others else {}),
            **({"is_checked": 1, "check": self._check} if self._is_checked else {}),
            sentence=logit,
            sentence_behind=logit - max(self.sentence_relevance),
            sentence_share=-math.log(sum(math.exp(each - logit) for each in self.sentence_relevance)),
        )

    @cached_property
    def _scores(self) -> list[TokenScores]:
        """The first reader's, then maybe its mean with the second's."""
        first, *others = reader_specs(self.search.models.settings, self.hit.lookup.models_language)
        scores = self._read(first, self.hit.piece.span)
        margin = max(
            (each.margin for each in scores.best_spans(self.hit.episode.text, self.hit.piece.sentences)),
            default=NO_MARGIN,
        )
        is_doubtful = DOUBTFUL_MARGINS[0] < margin < DOUBTFUL_MARGINS[1] and not self.search.question.wants_a_passage
        if others and self.is_first and is_doubtful:
            return [scores, scores.averaged(self._read(others[0], self.hit.piece.span))]
        return [scores]

    @cached_property
    def _unlikeness(self) -> float:
        """Of the question's word that is least like any here."""
        hit, vectors = self.hit, self.search.models.vectors
        covered = hit.lookup.as_asked(hit.terms)
        missing = [word for word in words(hit.lookup.question.asking) if not covered.issuperset(terms(word))]
        said = [word for word in set(words(hit.shown)) - STOP_WORDS if word in vectors]
        return 1 - float((vectors.embed(missing) @ vectors.embed(said).T).max(1, initial=0).min(initial=1))

    @property
    def _is_checked(self) -> bool:
        lookup = self.hit.lookup
        is_own_language = lookup.language == lookup.question.language
        return self.is_first and is_own_language and bool(self.spans) and not lookup.question.wants_a_passage

    @cached_property
    def _check(self) -> float:
        """The other readers answer "How often are phones replaced?" from a sentence on laptops."""
        sentence = self.hit.piece.sentences[self.sentence_of(self.spans[0].span)]
        scores = self._read(fact_reader_spec(self.search.models.settings, self.hit.lookup.language), sentence)
        return max([NO_MARGIN, *(each.margin for each in scores.best_spans(self.hit.episode.text, [sentence]))])

    @cached_property
    def _lead(self) -> str:
        """A title distracts the English readers, so they get it only if it has a word that the question needs."""
        hit = self.hit
        heading = hit.episode.passage.place.heading or ""
        tells_more = hit.lookup.as_asked(hit.context_terms.difference(terms(heading), *hit.terms_by_sentence))
        if tells_more or hit.lookup.models_language != "en":
            return hit.shown.removesuffix(hit.piece.text)
        return heading and f"{heading}: "

    def _read(self, reader: ModelSpec, span: Span) -> TokenScores:
        """Shows it after its heading and the sentence before it, which a pronoun may refer to."""
        hit = self.hit
        pieces = hit.index.pieces.get(hit.episode.id, (hit.piece,))
        start = max((first for piece in pieces for first, _ in piece.sentences if first < span[0]), default=span[0])
        lead = self._lead
        scores = read(
            self.search.models.transformer(reader),
            self.search.question.wording,
            lead + hit.episode.text[start : span[1]],
        )
        return scores.moved([(len(lead) + span[0] - start, len(lead) + span[1] - start)], [span])
