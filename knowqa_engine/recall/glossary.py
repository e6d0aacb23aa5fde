"""Translates a word into the words that some passages use."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from knowqa_engine.language.sounds import skeleton, sound, sound_alike
from knowqa_engine.language.tally import Tally
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.vectors import WordVectors

# Chosen on the parallel sentences of the PUD training treebanks.
LEAST_COSINE = 0.6
COSINE_GAP = 0.15
MAX_TRANSLATIONS = 6
_READ_TOGETHER = 5000


class Glossary:
    """It only grows: its owner throws it away when a passage is removed."""

    def __init__(self, vectors: WordVectors) -> None:
        self._vectors = vectors
        self.texts = 0  # how many it has taken in
        self._keys, self._seen = Tally(), Tally()
        self._words: list[str] = []
        self._matrix = np.empty((0, vectors.dim), np.float32)
        self._sounding: defaultdict[str, str] = defaultdict(str)  # the words with each skeleton, between spaces
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        words = 80 * len(self._words) + 200 * len(self._sounding) + 3 * self._seen.bytes
        return self._matrix.nbytes + self._keys.bytes + words

    def learn(self, texts: Mapping[Any, str]) -> None:
        """Takes in the words of those that it has not seen yet."""
        with self._lock:
            fresh = (key for key in texts if not self._keys[key])
            while keys := list(islice(fresh, _READ_TOGETHER)):
                self._learn_words(" ".join({chunk for key in keys for chunk in texts[key].split()}))
                self._keys.add(keys, 1)
                self.texts += len(keys)

    def translations(self, word: str) -> list[str]:
        """The words nearest in meaning, nearest first, then those that sound like it."""
        if not word.isalpha():
            return []
        with self._lock:
            cosines = self._matrix @ self._vectors.embed([word])[0]
            near = np.flatnonzero(cosines >= max(LEAST_COSINE, cosines.max(initial=0) - COSINE_GAP))
            meant = [self._words[row] for row in near[np.argsort(-cosines[near])[:MAX_TRANSLATIONS]]]
            alike = {
                other
                for ours in _sounds(word)
                for other in self._sounding.get(skeleton(ours), "").split()
                for theirs in _sounds(other)
                if skeleton(theirs) == skeleton(ours) and sound_alike(ours, theirs)
            }
        return meant + sorted(alike)

    def _learn_words(self, text: str) -> None:
        new = sorted(word for word in set(words(text)) if word.isalpha() and not self._seen[word] and terms(word))
        self._seen.add(new, 1)
        for word in new:
            for key in set(map(skeleton, _sounds(word))):
                self._sounding[key] += f" {word}"
        if known := [word for word in new if word in self._vectors]:
            self._words += known
            self._matrix = np.concatenate([self._matrix, self._vectors.embed(known)])


def _sounds(word: str) -> set[str]:
    """With and without its ending: the stemmer cannot tell an ending from the end of a foreign name."""
    return set(map(sound, {word, *terms(word)}))
