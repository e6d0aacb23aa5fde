"""One question's readings of the recalled passages, cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.knowledgebot.reader import Reader
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms, words
from knowqa_engine.recall.index import Hit
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.recall.search import Recalled

GLANCE_CHARS = 460
GLANCE_SENTENCES = 3
NEIGHBOUR_BONUS = 0.35
RERANKED_PASSAGES = 8
FURTHER_READINGS = 3
# A passage this many logits below the reranker's best is not worth reading.
RERANK_GAP = 7.0


@dataclass(frozen=True)
class Candidate:
    """A span that one reading proposed."""

    hit: Hit
    rank: int  # of the hit
    sentence: int
    span: Span
    margin: float
    probability: float
    reading: int
    whole: bool  # the reading took in the whole passage

    @property
    def text(self) -> str:
        return self.hit.episode.text[slice(*self.span)]

    @property
    def quote(self) -> str:
        return self.hit.episode.text[slice(*self.hit.sentences[self.sentence])]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.text) or words(self.text))

    def agrees_with(self, other: "Candidate") -> bool:
        return 2 * len(self.words & other.words) > min(len(self.words), len(other.words))


class Inquiry:
    def __init__(self, question: str, recalled: Recalled) -> None:
        self.question = question
        self.recalled = recalled
        self.candidates: list[Candidate] = []
        self.relevance: dict[int, float] = {}  # the reranker's logit by rank, once it has been asked
        self.readings = 0

    def steps(self, reader: Reader, reranker: Reranker | None) -> Iterator[str]:
        """Does more work each time it is advanced, and says what it did. The caller stops when it is sure."""
        hits = self.recalled.hits
        glance = _best_sentences(hits[0])
        self._read(reader, 0, glance)
        yield "read the closest sentences"
        if len(glance) < len(hits[0].sentences):
            self._read(reader, 0, range(len(hits[0].sentences)))
            yield "read their whole passage"
        unread = list(range(1, len(hits)))
        if reranker:
            for rank, hit in enumerate(hits[:RERANKED_PASSAGES]):
                self.relevance[rank] = reranker.score(self.question, _heading(hit) + hit.episode.text)
            floor = max(self.relevance.values()) - RERANK_GAP
            by_relevance = sorted(self.relevance, key=lambda rank: -self.relevance[rank])
            unread = [rank for rank in by_relevance if rank and self.relevance[rank] > floor]
            if not unread:
                yield "found no other passage worth reading"
        for rank in unread[:FURTHER_READINGS]:
            self._read(reader, rank, range(len(hits[rank].sentences)))
            yield "read another passage"

    def _read(self, reader: Reader, rank: int, numbers: Sequence[int]) -> None:
        hit = self.recalled.hits[rank]
        text, allowed = _heading(hit), []
        for number in numbers:
            start, end = hit.sentences[number]
            allowed.append((len(text), len(text) + end - start))
            text += hit.episode.text[start:end] + ("\n" if hit.episode.text[end : end + 1] == "\n" else " ")
        for scored in reader.read(self.question, text.rstrip(), allowed):
            number, shift = next(
                (number, hit.sentences[number][0] - start)
                for number, (start, end) in zip(numbers, allowed, strict=True)
                if scored.span[1] <= end
            )
            span = (scored.span[0] + shift, scored.span[1] + shift)
            whole = len(numbers) == len(hit.sentences)
            self.candidates.append(
                Candidate(hit, rank, number, span, scored.margin, scored.probability, self.readings, whole)
            )
        self.readings += 1


def _heading(hit: Hit) -> str:
    heading = hit.episode.passage.place.heading
    return f"{heading}: " if heading else ""


def _best_sentences(hit: Hit) -> list[int]:
    """The best sentence, and up to two more that fit. Its neighbours are favoured, since they give it context."""
    scores, best = hit.sentence_scores, hit.best_sentence

    def promise(number: int) -> tuple[float, float]:
        return scores[number] + NEIGHBOUR_BONUS * scores[best] * (abs(number - best) == 1), -abs(number - best - 0.1)

    taken, room = [best], GLANCE_CHARS - (hit.sentences[best][1] - hit.sentences[best][0])
    for number in sorted(set(range(len(scores))) - {best}, key=promise, reverse=True):
        start, end = hit.sentences[number]
        if end - start <= room and len(taken) < GLANCE_SENTENCES:
            taken.append(number)
            room -= end - start
    return sorted(taken)
