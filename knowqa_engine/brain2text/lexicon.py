"""A memory's content words with their vectors, in which a question's word finds its synonyms."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from knowqa_engine.language.vectors import WordVectors

SYNONYMS = 4


class Lexicon:
    """A word gets its vector when synonyms are next looked for, so learning needs no model."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._waiting: set[str] = set()
        self._words: list[str] = []
        self._rows: dict[str, int] = {}
        self._matrix = np.zeros((0, 0), np.float32)

    def learn(self, lemmas: Iterable[str], times: int) -> None:
        for lemma in lemmas:
            if lemma not in self._counts:
                self._waiting.add(lemma)
            self._counts[lemma] += times
            if not self._counts[lemma]:
                self._forget(lemma)

    def synonyms(self, lemma: str, vectors: WordVectors, least: float) -> list[tuple[str, float]]:
        """The nearest words of the same script, with their cosines."""
        self._embed(vectors)
        if not self._words or lemma not in vectors:
            return []
        cosines = self._matrix[: len(self._words)] @ vectors.embed([lemma])[0]
        near = [(self._words[row], float(cosines[row])) for row in np.flatnonzero(cosines >= least)]
        near = [(word, cosine) for word, cosine in near if word.isascii() == lemma.isascii()]
        return sorted(near, key=lambda pair: (-pair[1], pair[0]))[:SYNONYMS]

    def _embed(self, vectors: WordVectors) -> None:
        new = [lemma for lemma in self._waiting if lemma in vectors]
        self._waiting.clear()
        if new:
            first, last = len(self._words), len(self._words) + len(new)
            if last > len(self._matrix):
                self._matrix = np.resize(self._matrix, (2 * last, vectors.dim))
                self._matrix[first:] = 0
            self._matrix[first:last] = vectors.embed(new)
            self._rows.update(zip(new, range(first, last), strict=True))
            self._words += new

    def _forget(self, lemma: str) -> None:
        del self._counts[lemma]
        self._waiting.discard(lemma)
        if lemma in self._rows:
            row, last = self._rows[lemma], len(self._words) - 1
            self._words[row], self._matrix[row] = self._words[last], self._matrix[last]
            self._rows[self._words.pop()] = row
            self._matrix[last] = 0
            del self._rows[lemma]
