"""Ranks the passages of one or more indexes for a question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from knowqa_engine.answer import Answer
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.index import Hit, TextIndex

RECALLED_PASSAGES = 6
# How much a passage's best sentence adds to its own score. Chosen on the training questions.
SENTENCE_WEIGHT = 0.8


@dataclass(frozen=True)
class Recalled:
    hits: tuple[Hit, ...]  # best first
    weights: Mapping[str, float]  # the idf of each term of the question
    unknown: frozenset[str]  # its terms that no passage has
    passages: int  # how many were searched
    indexes: tuple[TextIndex, ...]

    def coverage(self, found: Iterable[str]) -> float:
        """The weighted share of the question's terms that are among `found`."""
        return sum(self.weights[term] for term in self.weights.keys() & found) / (sum(self.weights.values()) or 1)


def relevance(hit: Hit) -> float:
    return hit.score + SENTENCE_WEIGHT * max(hit.sentence_scores)


def recall(question: str, indexes: Sequence[TextIndex]) -> Recalled:
    passages = sum(len(index.entries) for index in indexes)
    frequency = {term: sum(index.frequency(term) for index in indexes) for term in terms(question)}
    weights = {term: idf(count, passages) for term, count in frequency.items()}
    hits = [hit for index in indexes for hit in index.search(weights, RECALLED_PASSAGES)]
    hits.sort(key=lambda hit: (round(relevance(hit), 3), hit.episode.id), reverse=True)
    unknown = frozenset(term for term, count in frequency.items() if not count)
    return Recalled(tuple(hits[:RECALLED_PASSAGES]), weights, unknown, passages, tuple(indexes))


def refusal(recalled: Recalled) -> Answer:
    """No answer, with the sentence that came closest."""
    closest = next((hit.episode.cite(*hit.sentences[hit.best_sentence]) for hit in recalled.hits), None)
    return Answer(None, refusal="not_found", closest=closest)
