"""Ranks the passages of one or more indexes for a question."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from knowqa_engine.answer import Answer
from knowqa_engine.language.ru.forms import inflected_stems
from knowqa_engine.language.terms import terms, words
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.index import Hit, TextIndex

RECALLED_PASSAGES = 8
# How much a passage's best sentence adds to its own score. Chosen on the training questions.
SENTENCE_WEIGHT = 0.8


@dataclass(frozen=True)
class Recalled:
    hits: tuple[Hit, ...]  # best first
    weights: Mapping[str, float]  # the idf of each term of the question
    unknown: frozenset[str]  # its terms that no passage has
    passages: int  # how many were searched
    indexes: tuple[TextIndex, ...]
    aliases: Mapping[str, str]  # stems that stand for a term of the question: other forms of it, or translations

    def as_asked(self, found: Iterable[str]) -> set[str]:
        """These terms, with each alias turned into the question's own term."""
        return {self.aliases.get(term, term) for term in found}

    def coverage(self, found: Iterable[str]) -> float:
        """The weighted share of the question's terms that are among `found`."""
        covered = self.weights.keys() & self.as_asked(found)
        return sum(self.weights[term] for term in covered) / (sum(self.weights.values()) or 1)


def relevance(hit: Hit) -> float:
    return hit.score + SENTENCE_WEIGHT * max(hit.sentence_scores)


def ranked(hits: Iterable[Hit], limit: int) -> tuple[Hit, ...]:
    return tuple(sorted(hits, key=lambda hit: (round(relevance(hit), 3), hit.episode.id), reverse=True)[:limit])


def recall(
    question: str,
    indexes: Sequence[TextIndex],
    language: str | None = None,
    other_stems: Callable[[str], Iterable[str]] | None = None,
    limit: int = RECALLED_PASSAGES,
) -> Recalled:
    """`language` keeps to the passages in it. `other_stems` gives what else may stand for a word of the question."""

    def having(stem: str) -> int:
        return sum(index.frequency(stem) for index in indexes)

    passages = sum(len(index.entries) for index in indexes)
    frequency = {term: having(term) for term in terms(question)}
    aliases = _aliases(question, other_stems, having) if other_stems else {}
    for stem, term in aliases.items():
        frequency[term] = min(frequency[term] + having(stem), passages)
    weights = {term: idf(count, passages) for term, count in frequency.items()}
    searched = weights | {stem: weights[term] for stem, term in aliases.items()}
    hits = ranked((hit for index in indexes for hit in index.search(searched, limit, language)), limit)
    unknown = frozenset(term for term, count in frequency.items() if not count)
    return Recalled(hits, weights, unknown, passages, tuple(indexes), aliases)


def recall_in(language: str, question: str, indexes: Sequence[TextIndex]) -> Recalled:
    """Recalls only passages in the question's language, by any form of its words."""
    return recall(question, indexes, language, inflected_stems if language == "ru" else None)


def _aliases(
    question: str, other_stems: Callable[[str], Iterable[str]], having: Callable[[str], int]
) -> dict[str, str]:
    asked = {word: term for word in words(question) for term in terms(word)}
    own = set(asked.values())
    return {
        stem: term for word, term in asked.items() for stem in other_stems(word) if stem not in own and having(stem)
    }


def refusal(recalled: Recalled) -> Answer:
    """No answer, with the sentence that came closest."""
    closest = next((hit.episode.cite(*hit.sentences[hit.best_sentence]) for hit in recalled.hits), None)
    return Answer(None, refusal="not_found", closest=closest)
