"""Translates a word into the words that some passages use."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from knowqa_engine.language.sounds import skeleton, sound, sound_alike
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.vectors import WordVectors

# Chosen on the parallel sentences of the PUD training treebanks.
LEAST_COSINE = 0.6
COSINE_GAP = 0.15
MAX_TRANSLATIONS = 6


class Glossary:
    """It only grows: its owner throws it away when a passage is removed."""

    def __init__(self, vectors: WordVectors) -> None:
        self._vectors = vectors
        self._keys: set[Hashable] = set()
        self._seen: set[str] = set()
        self._words: list[str] = []
        self._matrix = np.empty((0, vectors.dim), np.float32)
        self._sounds: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._lock = threading.Lock()

    @property
    def texts(self) -> int:
        with self._lock:
            return len(self._keys)

    def learn(self, texts: Mapping[Any, str]) -> None:
        """Takes in the words of those that it has not seen yet."""
        with self._lock:
            chunks = {chunk for key in texts.keys() - self._keys for chunk in texts[key].split()}
            new = sorted(word for word in set(words(" ".join(chunks))) - self._seen if word.isalpha() and terms(word))
            self._keys.update(texts)
            self._seen.update(new)
            for word in new:
                for sounded in _sounds(word):
                    self._sounds[skeleton(sounded)].add((sounded, word))
            if known := [word for word in new if word in self._vectors]:
                self._words += known
                self._matrix = np.concatenate([self._matrix, self._vectors.embed(known)])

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
                for theirs, other in self._sounds.get(skeleton(ours), ())
                if sound_alike(ours, theirs)
            }
        return meant + sorted(alike)


def _sounds(word: str) -> set[str]:
    """With and without its ending: the stemmer cannot tell an ending from the end of a foreign name."""
    return set(map(sound, {word, *terms(word)}))
