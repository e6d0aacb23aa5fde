"""Word vectors: the `word2vec()` of the Knowledgebot paper's equation 1, for known and unseen words alike."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.lemmas import fold, lemma

SHIPPED = Path(__file__).parent.parent / "assets" / "vectors" / "vectors.safetensors"

_MIN_STEM = 4
_MAX_ENDING = 3
_MAX_LETTERS = 40


def ngram_rows(word: str, buckets: int) -> list[int]:
    """The hashed character n-grams of a word. All digits are one letter, so that values of a shape are alike."""
    marked = f"<{re.sub('[0-9]', '0', word[:_MAX_LETTERS])}>"
    ngrams = (marked[start : start + size] for size in (2, 3, 4) for start in range(len(marked) - size + 1))
    return [zlib.crc32(ngram.encode(errors="replace")) % buckets for ngram in ngrams]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1."""
    vectors = vectors.astype(np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class WordVectors:
    """`ngrams`, if given, holds a row for each bucket of `ngram_rows`; their mean approximates a word's vector."""

    def __init__(self, words: Sequence[str], vectors: np.ndarray, ngrams: np.ndarray | None = None) -> None:
        # A word2vec file lists commoner spellings first, and the first one is kept.
        self._rows = {fold(word): row for row, word in reversed(list(enumerate(words)))}
        self._words, self._vectors, self._ngrams = words, vectors, ngrams

    @classmethod
    def load(cls, path: Path | None = None) -> "WordVectors":
        """The shipped vectors, a file written by `save`, or a word2vec file in the text or binary format."""
        path = path or SHIPPED
        try:
            if path.suffix == ".safetensors":
                tensors = load_file(path)
                return cls(tensors["words"].tobytes().decode().split("\n"), tensors["vectors"], tensors.get("ngrams"))
            from gensim.models import KeyedVectors

            keyed = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=".bin" in path.suffixes)
            return cls(keyed.index_to_key, keyed.vectors)
        except ImportError as error:
            raise ModelUnavailable("Reading a word2vec file needs gensim, and so Python 3.11 to 3.13.") from error
        except Exception as error:
            raise ModelUnavailable(
                f"Word vectors could not be loaded from {path}: {error}. "
                "Give a word2vec file: text, or binary with a name that ends in .bin or .bin.gz."
            ) from error

    def save(self, path: Path) -> None:
        """Stores 8 bits a number. Only directions matter, so no scale is kept."""
        tensors = {
            "words": np.frombuffer("\n".join(self._words).encode(), dtype=np.uint8),
            "vectors": _bytes(self._vectors / np.abs(self._vectors).max(axis=1, keepdims=True)),
        }
        if self._ngrams is not None:
            tensors["ngrams"] = _bytes(self._ngrams / np.abs(self._ngrams).max())
        save_file(tensors, path)

    @property
    def dim(self) -> int:
        return int(self._vectors.shape[1])

    def __contains__(self, word: str) -> bool:
        return fold(word) in self._rows

    def embed(self, words: Sequence[str]) -> np.ndarray:
        """A float32 row of length 1 for each word."""
        folded = list(map(fold, words))
        vectors = self._vectors[[self._rows.get(word, 0) for word in folded]].astype(np.float32)
        for index, word in enumerate(folded):
            if word not in self._rows:
                vectors[index] = self._guess(word)
        return unit(vectors)

    def _guess(self, word: str) -> np.ndarray:
        # A part of its own keeps "maple42" and "maple43" apart. A hash, unlike a seeded generator, never changes.
        digest = hashlib.shake_128(word.encode(errors="replace")).digest(self.dim)
        vector = 0.5 * unit(np.frombuffer(digest, dtype=np.int8))
        if self._ngrams is not None:
            vector += unit(self._ngrams[ngram_rows(word, len(self._ngrams))].sum(axis=0, dtype=np.float32))
        if (base := lemma(word)) in self._rows:
            return vector + 4 * unit(self._vectors[self._rows[base]])
        stems = (word[:-cut] for cut in range(1, _MAX_ENDING + 1) if word.isalpha() and len(word) - cut >= _MIN_STEM)
        if stem := next((stem for stem in stems if stem in self._rows), None):
            vector += 1.5 * unit(self._vectors[self._rows[stem]])
        return vector


def _bytes(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.round(values * 127), dtype=np.int8)
