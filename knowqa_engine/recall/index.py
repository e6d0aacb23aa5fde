"""The passages and sentences of some episodes, searchable by their terms."""

import threading
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import PurePath
from typing import TYPE_CHECKING

from knowqa_engine.language.detection import language_of
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.bm25 import Bm25
from knowqa_engine.records import Episode

if TYPE_CHECKING:
    import numpy as np

    from knowqa_engine.recall.glossary import Glossary


@dataclass(slots=True)
class Entry:
    episode: Episode
    sentences: tuple[Span, ...]
    language: str
    meanings: "np.ndarray | None" = None  # a vector for each sentence, once a question in the other language needs them


@dataclass(frozen=True)
class Hit:
    """A recalled passage, with its own BM25 score and each sentence's (0 for those not recalled)."""

    episode: Episode
    sentences: tuple[Span, ...]
    score: float
    sentence_scores: tuple[float, ...]

    @cached_property
    def context_terms(self) -> frozenset[str]:
        return frozenset(terms(context_of(self.episode)))

    @cached_property
    def terms_by_sentence(self) -> list[frozenset[str]]:
        return [frozenset(terms(self.episode.text[start:end])) for start, end in self.sentences]

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.context_terms.union(*self.terms_by_sentence)

    @property
    def best_sentence(self) -> int:
        return self.sentence_scores.index(max(self.sentence_scores))


def title_of(episode: Episode) -> str:
    return PurePath(episode.document or "").stem


def context_of(episode: Episode) -> str:
    """What a passage is about without saying so: its document and heading, or who told it."""
    return " ".join(filter(None, (title_of(episode), episode.passage.place.heading, episode.speaker)))


class TextIndex:
    """Tantivy keeps deleted terms until it merges, so it gets only codes, and a stem goes with its last passage."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.languages: Counter[str] = Counter()  # how many passages are in each
        self.glossaries: dict[str, Glossary] = {}  # by language, built on first use
        self._frequency: Counter[str] = Counter()
        self._codes: dict[str, str] = {}
        self._next_code = count()
        self._passages = Bm25()
        self._sentences = Bm25()
        self._lock = threading.Lock()

    def frequency(self, term: str) -> int:
        """How many passages have the term."""
        return self._frequency[term]

    def entries_in(self, language: str) -> list[Entry]:
        with self._lock:
            return [entry for entry in self.entries.values() if entry.language == language]

    def update(self, removed: Collection[int], added: Sequence[Episode]) -> None:
        if not removed and not added:
            return
        entries = [Entry(episode, tuple(sentence_spans(episode.text)), _language(episode)) for episode in added]
        analysed = [(entry, _analyse(entry)) for entry in entries]
        with self._lock:
            for entry in map(self.entries.pop, removed):
                self._forget(set(chain(*_analyse(entry))))
                self.languages[entry.language] -= 1
            if removed:
                self.glossaries = {}
            passages, sentences = [], []
            for entry, (context, *parts) in analysed:
                episode_id = entry.episode.id
                self.entries[episode_id] = entry
                self.languages[entry.language] += 1
                self._learn(set(chain(context, *parts)))
                passages.append((episode_id, 0, self._encode(chain(context, *parts))))
                sentences += [(episode_id, number, self._encode(part)) for number, part in enumerate(parts)]
            self._passages.update(removed, passages)
            self._sentences.update(removed, sentences)

    def search(self, weights: Mapping[str, float], limit: int, language: str | None = None) -> list[Hit]:
        with self._lock:
            coded = {self._codes[term]: weight for term, weight in weights.items() if term in self._codes}
            if not coded:
                return []
            passages = self._passages.search(coded, 2 * limit)
            sentences = self._sentences.search(coded, 5 * limit)
            floor = min(passages.values())
            hits = []
            for episode_id in {episode_id for episode_id, _ in chain(passages, sentences)}:
                entry = self.entries[episode_id]
                if language not in (None, entry.language):
                    continue
                scores = tuple(sentences.get((episode_id, number), 0.0) for number in range(len(entry.sentences)))
                hits.append(Hit(entry.episode, entry.sentences, passages.get((episode_id, 0), floor), scores))
            return hits

    def latest(self, required: Collection[str], limit: int, like: Hit) -> list[Hit]:
        """The newest sentences that have all these terms, scored as `like` and its best sentence were."""
        with self._lock:
            if not required or any(term not in self._codes for term in required):
                return []
            hits = []
            for episode_id, number in self._sentences.latest(self._encode(required), limit):
                entry = self.entries[episode_id]
                scores = tuple(max(like.sentence_scores) * (each == number) for each in range(len(entry.sentences)))
                hits.append(Hit(entry.episode, entry.sentences, like.score, scores))
            return hits

    def _encode(self, stems: Iterable[str]) -> list[str]:
        return [self._codes[stem] for stem in stems]

    def _learn(self, stems: set[str]) -> None:
        self._frequency.update(stems)
        for stem in stems.difference(self._codes):
            self._codes[stem] = f"{next(self._next_code):x}"

    def _forget(self, stems: set[str]) -> None:
        self._frequency.subtract(stems)
        for stem in stems:
            if not self._frequency[stem]:
                del self._frequency[stem], self._codes[stem]


def _language(episode: Episode) -> str:
    return language_of(f"{episode.passage.place.heading or ''} {episode.text}")


def _analyse(entry: Entry) -> list[list[str]]:
    """The terms of the context, then of each sentence."""
    return [terms(context_of(entry.episode)), *(terms(entry.episode.text[start:end]) for start, end in entry.sentences)]
