"""The pieces of some episodes, searchable by their words and by their vectors."""

import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from sys import getsizeof
from typing import TYPE_CHECKING

import numpy as np

from knowqa_engine.language.codes import years
from knowqa_engine.language.tally import Tally
from knowqa_engine.language.vocabulary import Vocabulary
from knowqa_engine.recall.bm25 import Bm25
from knowqa_engine.recall.nearest import Nearest
from knowqa_engine.recall.pieces import Key, Piece, pieces_of
from knowqa_engine.recall.search_terms import search_terms
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode

if TYPE_CHECKING:
    from knowqa_engine.recall.glossary import Glossary

_ID_GAP = 500  # writers to other memories may take ids between those of a document's passages
_SHARED_SPANS = 50_000
_EPISODE_BYTES = 450  # besides its text
_PIECE_BYTES, _SPAN_BYTES, _TERM_BYTES = 150, 16, 2


class TextIndex:
    """A word goes with the last piece that has it."""

    def __init__(self) -> None:
        self.pieces: dict[int, tuple[Piece, ...]] = {}  # by episode
        self.vocabulary = Vocabulary()
        self.timeline = Timeline()
        self.glossaries: dict[str, Glossary] = {}  # by language, built on first use
        self._episodes = {"en": array("q"), "ru": array("q")}
        self._counts = dict.fromkeys(self._episodes, 0)  # of pieces
        self._bytes = 0  # of the pieces, their episodes, and their part of Tantivy's index
        self._frequency = Tally()
        self._words: defaultdict[str, Bm25] = defaultdict(Bm25)
        self._meanings: defaultdict[str, Nearest] = defaultdict(Nearest)
        self._lock = threading.Lock()

    @property
    def languages(self) -> Counter[str]:
        """How many pieces are in each."""
        return Counter(self._counts)

    @property
    def vectors(self) -> int:
        return sum(map(len, list(self._meanings.values())))

    @property
    def bytes(self) -> int:
        """An estimate of the memory that it takes."""
        parts: list[Vocabulary | Nearest | Glossary] = [self.vocabulary, *self._meanings.values()]
        parts += self.glossaries.values()
        return self._bytes + 3 * self._frequency.bytes + sum(each.bytes for each in parts)  # Tantivy lists terms too

    def frequency(self, term: str) -> int:
        """How many pieces have the term."""
        return self._frequency[term]

    def pieces_in(self, language: str) -> list[Piece]:
        with self._lock:
            return [piece for id in self._episodes[language] for piece in self.pieces[id]]

    def update(self, removed: Collection[int], added: Sequence[Episode]) -> None:
        """A document's passages are added together, in order."""
        if not removed and not added:
            return
        with self._lock:
            if removed:
                self._remove(removed)
            self._add(added)
            self.timeline.update(removed, (each for each in added if each.is_message and self.pieces[each.id]))

    def put_vectors(self, vectors: Iterable[tuple[Piece, np.ndarray]]) -> None:
        with self._lock:
            for piece, vector in vectors:
                if self._holds(piece):  # it may have been removed while it was encoded
                    self._meanings[piece.language].put(piece.key, vector)

    def vector(self, piece: Piece) -> np.ndarray | None:
        with self._lock:
            return self._meanings[piece.language].get(piece.key) if self._holds(piece) else None

    def by_words(self, weights: Mapping[str, float], language: str, limit: int) -> list[tuple[Piece, float]]:
        with self._lock:
            held = {term: weight for term, weight in weights.items() if self._frequency[term]}
            found = self._words[language].search(held, limit) if held and self._counts[language] else {}
            return list(zip(self._at(found), found.values(), strict=True))

    def by_meaning(self, vector: np.ndarray, language: str, limit: int) -> list[Piece]:
        with self._lock:
            return self._at(self._meanings[language].search(vector, limit))

    def latest(self, required: Collection[str], language: str, limit: int) -> list[Piece]:
        """The newest pieces that have all these terms."""
        with self._lock:
            if not required or not self._counts[language] or not all(map(self.frequency, required)):
                return []
            return self._at(self._words[language].latest(required, limit))

    def neighbours(self, episode: Episode, step: int) -> Iterator[Episode]:
        """The later passages of the same document, or with a step of -1 the earlier ones."""
        while True:
            if not (pieces := self.pieces.get(episode.id + step)):
                ids = range(episode.id + step, episode.id + step * _ID_GAP, step)
                pieces = next(filter(None, map(self.pieces.get, ids)), None)
            if pieces is None or pieces[0].episode.document_id != episode.document_id:
                return
            yield (episode := pieces[0].episode)

    def _at(self, keys: Iterable[Key]) -> list[Piece]:
        return [self.pieces[id][number] for id, number in keys]

    def _holds(self, piece: Piece) -> bool:
        own = self.pieces.get(piece.episode.id, ())
        return piece.number < len(own) and own[piece.number] is piece

    def _remove(self, removed: Collection[int]) -> None:
        self.glossaries = {}
        for piece in chain.from_iterable(map(self.pieces.pop, removed)):
            self._count(piece, -1)
            self._meanings[piece.language].discard(piece.key)
        for language, words in self._words.items():
            if len(kept := array("q", filter(self.pieces.__contains__, ids := self._episodes[language]))) < len(ids):
                self._episodes[language] = kept
                words.update(removed, ())

    def _add(self, added: Sequence[Episode]) -> None:
        stated: dict[int | None, str] = {None: ""}
        shared = lru_cache(_SHARED_SPANS)(lambda spans: spans)  # cells and sentences often end at the same offsets
        new: defaultdict[str, list[Piece]] = defaultdict(list)
        for episode in added:
            if episode.document_id not in stated:
                stated[episode.document_id] = _year_of(episode)
            self.pieces[episode.id] = pieces = pieces_of(episode, stated[episode.document_id], shared)
            if pieces:
                self._episodes[pieces[0].language].append(episode.id)
                new[pieces[0].language] += pieces
        for language, fresh in new.items():
            self._words[language].update((), ((*each.key, self._count(each, 1)) for each in fresh))

    def _count(self, piece: Piece, change: int) -> list[str]:
        """Counts a piece in or out, and returns its terms."""
        text = piece.context + piece.text
        found = search_terms(text, with_grams=piece.language == "ru" and piece.episode.passage.kind != "row")
        self.vocabulary.count(text, change)
        self._frequency.add(different := set(found), change)
        self._counts[piece.language] += change
        own = 0 if piece.number else _EPISODE_BYTES + getsizeof(piece.episode.text)
        self._bytes += change * (own + _PIECE_BYTES + _SPAN_BYTES * len(piece.sentences) + _TERM_BYTES * len(different))
        return found


def _year_of(opening: Episode) -> str:
    """The year in a document's name, first heading or first sentence, if they have only one."""
    pieces = pieces_of(opening)
    if not pieces or opening.is_message or opening.passage.kind == "row":
        return ""
    stated = years(pieces[0].lead + opening.text[slice(*pieces[0].sentences[0])])
    return stated.pop() if len(stated) == 1 else ""
