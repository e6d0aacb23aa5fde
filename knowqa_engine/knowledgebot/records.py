"""The sentences and rows that have some words, and whether a question's words are spread over several of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.documents.lines import fields
from knowqa_engine.language.labels import FILLERS, other_stems, synonyms
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.persons import is_personal
from knowqa_engine.language.terms import STOP_WORDS, terms
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.pieces import Piece
from knowqa_engine.recall.search import Search

SEARCHED = 6  # pieces of each index
ROOT = 5  # letters that "supplier" shares with "supplies", or «поставщик» with «поставляет»

_CAPITALISED = re.compile(r"\b[A-ZА-ЯЁ]\w+")


@dataclass(frozen=True)
class Record:
    """A sentence or a row."""

    piece: Piece
    text: str

    @property
    def is_row(self) -> bool:
        return self.piece.episode.passage.kind == "row"

    @property
    def is_prose(self) -> bool:
        """Of a document's running text."""
        return not (self.is_row or self.piece.episode.is_message)

    @cached_property
    def spoken(self) -> str:
        """With the name of whoever says "I" in it."""
        speaker = self.piece.episode.speaker
        return f"{speaker}: {self.text}" if speaker and is_personal(self.text) else self.text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.spoken))

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(key, self.text[slice(*span)]) for _, key, span in fields(self.text, is_row=True)]


def records(search: Search, stems: Iterable[str]) -> Iterator[Record]:
    total = sum(index.languages.total() for index in search.indexes)
    weights = {stem: idf(frequency(search, stem), total) for each in stems for stem in (each, *other_stems(each))}
    for index in search.indexes:
        for piece, _ in (found for each in +index.languages for found in index.by_words(weights, each, SEARCHED)):
            spans: Sequence[tuple[int, int]] = [piece.span] if piece.episode.passage.kind == "row" else piece.sentences
            yield from (Record(piece, piece.episode.text[slice(*span)]) for span in spans)


def frequency(search: Search, term: str) -> int:
    return sum(index.frequency(term) for index in search.indexes)


def is_spread(search: Search) -> bool:
    """Whether a row or a message has some of the question, or the sentences about one name have more than any one does.

    It is far quicker than a parse of the question, and most questions to a handbook fail it.
    """
    asked = search.question.terms - FILLERS
    roots, own = _roots(asked), _roots(search.question.terms)
    by_name: defaultdict[str, set[str]] = defaultdict(set)
    most, before = 0, None
    for record in records(search, asked):
        if not record.is_prose:
            return True
        text = fold(record.text)
        if found := {root for root in roots if root in text}:
            most = max(most, len(found))
            # A pronoun's name is in the sentence before.
            earlier: list[str] = (
                _CAPITALISED.findall(before.text)[:1] if before and before.piece is record.piece else []
            )
            for name in _roots(map(fold, _CAPITALISED.findall(record.text) + earlier)) - own:
                by_name[name] |= found
        before = record
    return any(len(each) > most for each in by_name.values())


def share(wanted: Iterable[str], said: Set[str]) -> float:
    """Of the wanted terms, those that are said, if only by a word of the same root. 0 if none are wanted."""
    found = [_is_said(term, said) for term in wanted]
    return sum(found) / (len(found) or 1)


def _is_said(term: str, said: Set[str]) -> bool:
    alike = [each for each in said if each[:2] == term[:2]]
    is_akin = any(_akin(term, each) for each in alike) or (bool(alike) and not said.isdisjoint(other_stems(term)))
    return is_akin or not said.isdisjoint(synonyms(term))


def _akin(one: str, other: str) -> bool:
    root = min(len(one), len(other), ROOT)
    return root > 2 and one[:root] == other[:root] and one.isalpha() and abs(len(one) - len(other)) < 4


def _roots(stems: Iterable[str]) -> set[str]:
    return {each[: ROOT - 1] for each in stems if each not in STOP_WORDS}
