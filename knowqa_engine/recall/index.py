"""The pieces of some episodes, searchable by their words and by their vectors."""

import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

from knowqa_engine.language.codes import years
from knowqa_engine.language.segment import Span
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


class TextIndex:
    """Tantivy keeps deleted terms until it merges, so it gets only codes, and a term goes with its last piece."""

    def __init__(self) -> None:
        self.pieces: dict[int, tuple[Piece, ...]] = {}  # by episode
        self.vocabulary = Vocabulary()
        self.timeline = Timeline()
        self.glossaries: dict[str, Glossary] = {}  # by language, built on first use
        self._by_language: dict[str, dict[Key, Piece]] = {"en": {}, "ru": {}}
        self._frequency: Counter[str] = Counter()
        self._codes: dict[str, str] = {}
        self._next_code = count()
        self._words: defaultdict[str, Bm25] = defaultdict(Bm25)
        self._meanings: defaultdict[str, Nearest] = defaultdict(Nearest)
        self._lock = threading.Lock()

    @property
    def languages(self) -> Counter[str]:
        """How many pieces are in each."""
        return Counter({language: len(pieces) for language, pieces in self._by_language.items()})

    @property
    def vectors(self) -> int:
        return sum(map(len, list(self._meanings.values())))

    def frequency(self, term: str) -> int:
        """How many pieces have the term."""
        return self._frequency[term]

    def pieces_in(self, language: str) -> list[Piece]:
        with self._lock:
            return list(self._by_language[language].values())

    def update(self, removed: Collection[int], added: Sequence[Episode]) -> None:
        """A document's passages are added together, in order."""
        if not removed and not added:
            return
        years_by_document: dict[int | None, str] = {None: ""}
        for episode in added:
            if episode.document_id not in years_by_document:
                years_by_document[episode.document_id] = _year_of(episode)
        spans: dict[tuple[Span, ...], tuple[Span, ...]] = {}
        new = {each.id: _sharing(pieces_of(each, years_by_document[each.document_id]), spans) for each in added}
        with self._lock:
            gone = [piece for id in removed for piece in self.pieces.pop(id)]
            for piece in gone:
                self._count(piece, -1)
                del self._by_language[piece.language][piece.key]
                self._meanings[piece.language].discard(piece.key)
            if removed:
                self.glossaries = {}
            self.pieces |= new
            self.timeline.update(removed, (each for each in added if each.is_message and new[each.id]))
            fresh = list(chain(*new.values()))
            for piece in fresh:
                self._by_language[piece.language][piece.key] = piece
            for language in {piece.language for piece in (*gone, *fresh)}:
                coded = ((*each.key, self._encode(self._count(each, 1))) for each in fresh if each.language == language)
                self._words[language].update(removed, coded)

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
            coded = {self._codes[term]: weight for term, weight in weights.items() if term in self._codes}
            found = self._words[language].search(coded, limit) if coded and self.languages[language] else {}
            return [(self._by_language[language][key], score) for key, score in found.items()]

    def by_meaning(self, vector: np.ndarray, language: str, limit: int) -> list[Piece]:
        with self._lock:
            return [self._by_language[language][key] for key in self._meanings[language].search(vector, limit)]

    def latest(self, required: Collection[str], language: str, limit: int) -> list[Piece]:
        """The newest pieces that have all these terms."""
        with self._lock:
            if not required or not self.languages[language] or any(term not in self._codes for term in required):
                return []
            keys = self._words[language].latest(self._encode(required), limit)
            return [self._by_language[language][key] for key in keys]

    def neighbours(self, episode: Episode, step: int) -> Iterator[Episode]:
        """The later passages of the same document, or with a step of -1 the earlier ones."""
        while True:
            ids = range(episode.id + step, episode.id + step * _ID_GAP, step)
            pieces = next(filter(None, map(self.pieces.get, ids)), None)
            if pieces is None or pieces[0].episode.document_id != episode.document_id:
                return
            yield (episode := pieces[0].episode)

    def _holds(self, piece: Piece) -> bool:
        return self._by_language[piece.language].get(piece.key) is piece

    def _encode(self, terms: Iterable[str]) -> list[str]:
        return [self._codes[term] for term in terms]

    def _count(self, piece: Piece, change: int) -> list[str]:
        """Counts a piece in or out, and returns its terms."""
        text = piece.context + piece.text
        found = search_terms(text, with_grams=piece.language == "ru" and piece.episode.passage.kind != "row")
        self.vocabulary.count(text, change)
        for term in set(found):
            self._frequency[term] += change
            if not self._frequency[term]:
                del self._frequency[term], self._codes[term]
            elif term not in self._codes:
                self._codes[term] = f"{next(self._next_code):x}"
        return found


def _sharing(pieces: tuple[Piece, ...], spans: dict[tuple[Span, ...], tuple[Span, ...]]) -> tuple[Piece, ...]:
    """The rows of a table have their cells at the same few offsets."""
    return tuple(replace(piece, sentences=spans.setdefault(piece.sentences, piece.sentences)) for piece in pieces)


def _year_of(opening: Episode) -> str:
    """The year in a document's name, first heading or first sentence, if they have only one."""
    pieces = pieces_of(opening)
    if not pieces or opening.is_message or opening.passage.kind == "row":
        return ""
    stated = years(pieces[0].lead + opening.text[slice(*pieces[0].sentences[0])])
    return stated.pop() if len(stated) == 1 else ""
