"""One question's readings of the recalled passages, cheapest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.language.terms import terms, words
from knowqa_engine.models.reader import Reader
from knowqa_engine.models.token_scores import ScoredSpan, TokenScores
from knowqa_engine.reading.excerpt import Excerpt
from knowqa_engine.recall.index import Hit
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.recall.search import Recalled, relevance

GLANCE_CHARS = 500
SECOND_READING_CHARS = 640
# A passage with less than this share of the best one's word score hardly ever holds the answer.
RIVAL_SHARE = 0.45
RERANKED_PASSAGES = 6
PASSAGES_READ = 2
# A passage this many logits below the reranker's best is not worth reading.
RERANK_GAP = 3.0
WORTH_WEIGHING = 0.05  # the least probability of a span whose sentence gets a look of its own
# A short question may be about something else if this share of it is not near the answer.
SHORT_QUESTION_TERMS = 4
SUSPECT_SHARE = 0.3
# Below this margin of the reader of facts, most answers to held-out everyday questions are about another thing.
DENIED = -6.0


@dataclass(frozen=True)
class Readers:
    first: Reader
    reranker: Reranker
    of_facts: Reader  # taught on short statements, so it can tell another word for a thing from another thing
    second: Reader | None = None  # a slower one, whose marks are averaged with the first's


@dataclass(frozen=True)
class Candidate:
    """A span that one reading proposed."""

    hit: Hit
    rank: int  # of the hit
    scored: ScoredSpan
    reading: int
    excerpt: Excerpt

    @property
    def text(self) -> str:
        return self.hit.episode.text[slice(*self.scored.span)]

    @cached_property
    def sentence(self) -> int:
        return next(number for number in self.excerpt.numbers if self.scored.span[1] <= self.hit.sentences[number][1])

    @property
    def quote(self) -> str:
        return self.hit.episode.text[slice(*self.hit.sentences[self.sentence])]

    @property
    def with_previous(self) -> Excerpt:
        """Its sentence and the one before, which a pronoun may refer to."""
        return Excerpt(self.hit, range(max(self.sentence - 1, 0), self.sentence + 1))

    @property
    def quote_terms(self) -> frozenset[str]:
        return self.hit.terms_by_sentence[self.sentence]

    @property
    def nearby_terms(self) -> frozenset[str]:
        return self.hit.context_terms.union(*(self.hit.terms_by_sentence[each] for each in self.with_previous.numbers))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.text) or words(self.text))

    def agrees_with(self, other: "Candidate") -> bool:
        return 2 * len(self.words & other.words) > min(len(self.words), len(other.words))

    def overlaps(self, other: "Candidate") -> bool:
        (start, end), (other_start, other_end) = self.scored.span, other.scored.span
        return self.rank == other.rank and start < other_end and other_start < end


class Inquiry:
    def __init__(self, question: str, recalled: Recalled, translated: bool = False) -> None:
        self.question = question
        self.translated = translated  # the passages are in another language than the question
        self.recalled = recalled
        self.proposed: list[Candidate] = []
        self.candidates: list[Candidate] = []  # those that no later reading has cut differently or found again
        self.relevance: dict[int, float] = {}  # the reranker's logit by rank, once it has been asked
        self.sentence_relevance: dict[str, float] = {}  # the same for the candidates' sentences
        self.checks: dict[str, float] = {}  # the margin of the reader of facts in the suspect ones
        self.seconded: int | None = None  # the rank of the passage that the second reader has read
        self.readings = 0

    def steps(self, readers: Readers) -> Iterator[str]:
        """Does more work each time it is advanced, and says what it did. The caller stops when it is sure."""
        for step in self._readings(readers):
            if len(self.recalled.weights) <= SHORT_QUESTION_TERMS and not self.translated:
                self._check_suspects(readers.of_facts)
            yield step

    def is_denied(self, candidate: Candidate) -> bool:
        """Whether its sentence was found to be about another thing."""
        return self.checks.get(candidate.quote, 0.0) < DENIED

    def _readings(self, readers: Readers) -> Iterator[str]:
        hits = self.recalled.hits
        glance = Excerpt.best(hits[0], hits[0].sentence_scores, GLANCE_CHARS)
        glanced = self._read(readers.first, 0, glance)
        yield "read the closest sentences"
        marks = {0: glanced} if glance.is_whole else {}
        for rank in self._reranked(readers.reranker):
            if rank not in marks:
                marks[rank] = self._read(readers.first, rank, Excerpt.whole(hits[rank]))
            if not readers.second:  # with a second reader, this adds nothing
                self._weigh_sentences(readers.reranker)
            yield "read another passage" if rank else "read their whole passage"
        if readers.second and (read := [each for each in self.candidates if each.rank in marks]):
            rank = max(read, key=lambda each: each.scored.margin + self.relevance[each.rank]).rank
            likeliest = Excerpt.best(hits[rank], marks[rank].promise(hits[rank].sentences), SECOND_READING_CHARS)
            self._read(readers.second, rank, likeliest, averaged_with=marks[rank])
            self.seconded = rank
            yield "read the likeliest sentences with the second reader"

    def _reranked(self, reranker: Reranker) -> list[int]:
        """The ranks of the passages worth reading whole, best first."""
        hits = self.recalled.hits
        rivals = [hit for hit in hits[:RERANKED_PASSAGES] if relevance(hit) >= RIVAL_SHARE * relevance(hits[0])]
        texts = (Excerpt.best(hit, hit.sentence_scores, GLANCE_CHARS).shown(self.recalled)[0] for hit in rivals)
        self.relevance = dict(enumerate(reranker.scores(self.question, texts)))
        best = sorted(self.relevance, key=lambda rank: -self.relevance[rank])[:PASSAGES_READ]
        return [rank for rank in best if self.relevance[rank] > self.relevance[best[0]] - RERANK_GAP]

    def _weigh_sentences(self, reranker: Reranker) -> None:
        quotes = list(dict.fromkeys(each.quote for each in self._not_yet_in(self.sentence_relevance)))
        self.sentence_relevance.update(zip(quotes, reranker.scores(self.question, quotes), strict=True))

    def _check_suspects(self, reader: Reader) -> None:
        """The other readers answer "How often are phones replaced?" from a sentence on laptops."""
        for each in self._not_yet_in(self.checks):
            if self.recalled.coverage(each.nearby_terms) <= 1 - SUSPECT_SHARE:
                text, places = each.with_previous.shown(self.recalled)
                for best in reader.read(self.question, text, places[-1:])[:1]:
                    self.checks[each.quote] = best.margin

    def _not_yet_in(self, scores: dict[str, float]) -> Iterator[Candidate]:
        likely = (each for each in self.candidates if each.scored.probability >= WORTH_WEIGHING)
        return (each for each in likely if each.quote not in scores)

    def _read(
        self, reader: Reader, rank: int, excerpt: Excerpt, averaged_with: TokenScores | None = None
    ) -> TokenScores:
        hit, (text, places) = excerpt.hit, excerpt.shown(self.recalled)
        marks = reader.mark(self.question, text).moved(places, excerpt.sentences)
        if averaged_with:
            marks = marks.averaged(averaged_with)
        spans = marks.best_spans(hit.episode.text, excerpt.sentences)
        found = [Candidate(hit, rank, scored, self.readings, excerpt) for scored in spans]
        self.candidates = [each for each in self.candidates if not any(map(each.overlaps, found))] + found
        self.proposed += found
        self.readings += 1
        return marks
