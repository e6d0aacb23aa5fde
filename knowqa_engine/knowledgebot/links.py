"""Finds the descriptions in a question that one source gives a name to, while another has what is asked."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from knowqa_engine.documents.lines import fields
from knowqa_engine.knowledgebot.passages import triplets_of
from knowqa_engine.knowledgebot.story import PLAIN_WORDS
from knowqa_engine.language.description import Description
from knowqa_engine.language.en import describing as english
from knowqa_engine.language.labels import FILLERS, synonyms
from knowqa_engine.language.names import has_name, names_in, spellings
from knowqa_engine.language.persons import is_personal
from knowqa_engine.language.ru import describing as russian
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.ud import Sentence
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.pieces import Piece
from knowqa_engine.recall.search import Search

SEARCHED = 6  # pieces of each index, for a description or a name
MAX_ASKED = 3  # terms beside a description. A question with more is about more than one thing
RARE = 8  # passages

_DESCRIPTIONS = {"en": english.descriptions, "ru": russian.descriptions}
_OPENING = 3  # words; a sentence that has a name among them says something of its bearer
_ROOT = 5  # letters that "supplier" shares with "supplies", or «поставщик» with «поставляет»


@dataclass(frozen=True)
class Record:
    """A sentence or a row."""

    piece: Piece
    text: str

    @property
    def is_row(self) -> bool:
        return self.piece.episode.passage.kind == "row"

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


@dataclass(frozen=True)
class Link:
    """A description, and what the memory's words say of it. No model but the parser has been run."""

    search: Search
    sentence: Sentence  # the question's
    description: Description

    @cached_property
    def head(self) -> frozenset[str]:
        return frozenset(terms(self.description.head))

    @cached_property
    def key(self) -> frozenset[str]:
        """The terms that tell which one is meant."""
        return frozenset(terms(self.description.rest)) - FILLERS or self.head

    @cached_property
    def asked(self) -> frozenset[str]:
        """The terms that tell what is wanted of it."""
        found = frozenset(terms(self.put("")))
        return found - FILLERS or found

    def put(self, name: str) -> str:
        """The question with a name in place of the description."""
        text, (start, end) = self.search.question.asking, self.description.span
        return text[:start] + name + text[end:].removeprefix(",")

    @cached_property
    def naming(self) -> list[Record]:
        """The records that have the description's words and may give its name. None if one of them answers it all."""
        least = 0.5 if self.description.is_clause else 1
        found = [each for each in _records(self.search, self.key | self.head) if share(self.key, each.terms) >= least]
        if self._is_a_topic:
            found = [each for each in found if each.is_row or each.piece.episode.is_message]
        whole = (each for each in found if share(self.key, each.terms) == 1 and not self._points_elsewhere(each))
        if any(share(self.asked, each.terms.union(terms(each.piece.title))) >= 0.5 for each in whole):
            return []
        is_clause = self.description.is_clause  # then its name may have no capital
        return [each for each in found if (is_clause and share(self.key, each.terms) == 1) or self._names(each)]

    @property
    def is_worth_following(self) -> bool:
        """A bare noun phrase is in most questions, so it is followed only to a name of which more is said."""
        if self.description.is_clause:
            return bool(self.naming)
        names = (name for record in self.naming for name in self._names(record))
        return any(map(self._leads_on, names))

    def about(self, name: str) -> list[Record]:
        """The records that have the name, and not the description."""
        stems = {each for word in words(name) for each in spellings(word)}.union(terms(name))
        found = _records(self.search, stems)
        return [each for each in found if has_name(each.spoken, name) and each not in self.naming]

    @cached_property
    def keys(self) -> list[str]:
        """A question for the name in a row's own words, if a row has it under the description's head."""
        rows = [each for each in self.naming if share(self.key - self._verbs, each.terms) == 1]
        return _keys(rows, self.description.rest, self.head)

    def asking_about(self, name: str) -> list[str]:
        """The wordings of the second hop. A row's key stands for the question if it leaves out only verbs."""
        wanted = self.asked - self._verbs
        return [self.put(name), *_keys(self.about(name), name, wanted or self.asked)]

    @cached_property
    def _verbs(self) -> frozenset[str]:
        return frozenset(terms(" ".join(word.form for word in self.sentence.words if word.upos == "VERB")))

    def is_new(self, name: str) -> bool:
        return share(terms(name), self.search.question.terms) < 1

    def others_in(self, sentence: str) -> list[str]:
        """The names that the question lacks. A lone first word is one only in a plain sentence, if it is tagged so."""
        names = list(filter(self.is_new, names_in(sentence)))
        if names and " " not in names[0] and sentence.lstrip("-*• ").startswith(names[0]):
            parsed = self.search.models.parser.parse([sentence])[0] if len(words(sentence)) <= PLAIN_WORDS else []
            return names if parsed and parsed[0].words[0].upos == "PROPN" else names[1:]
        return names

    @property
    def _is_a_topic(self) -> bool:
        """In running text, one plain noun or a common phrase picks nobody out."""
        is_one_noun = len(self.head | self.key) == 1 and not self.description.is_role
        is_common = all(_frequency(self.search, term) > RARE for term in self.key)
        return not self.description.is_clause and (is_one_noun or is_common)

    def _leads_on(self, name: str) -> bool:
        return any(
            each.is_row
            or share(self.asked, each.terms) > 0.5
            or (self.description.is_role and has_name(" ".join(words(each.spoken)[:_OPENING]), name))
            for each in self.about(name)
        )

    def _names(self, record: Record) -> list[str]:
        if record.is_row:
            names = [cell for key, cell in record.cells if share(self.head, set(terms(key)))]
            return list(filter(self.is_new, names or [record.cells[0][1]]))
        numbered = re.findall(rf"(?i)\b{re.escape(self.description.head[:_ROOT])}\w* (\d\w*)", record.text)  # "flat 6"
        return self.others_in(record.spoken) + list(filter(self.is_new, numbered if self.head else ()))

    def _points_elsewhere(self, record: Record) -> bool:
        """The phone in Tom's row is not that of Tom's manager, who has a row of her own."""
        cells = record.cells[1:] if record.is_row else []
        names = (cell for key, cell in cells if share(self.head, set(terms(key))) and self.is_new(cell))
        return any(
            each.is_row and has_name(each.cells[0][1], name)
            for name in names
            for each in _records(self.search, terms(name))
        )


def links(search: Search) -> list[Link]:
    """A description with a clause is the only one, and otherwise the outer come first."""
    question = search.question
    if question.kind in ("polar", "why", "how_to"):
        return []
    (sentences,) = search.models.parser.parse([question.asking])
    found = [Link(search, asked, each) for asked in sentences[:1] for each in _DESCRIPTIONS[asked.language](asked)]
    wants_more = question.kind in ("where", "when", "count")
    found = [each for each in found if each.key and (each.asked or (wants_more and each.description.is_clause))]
    found = [each for each in found if len(each.asked) <= MAX_ASKED + each.description.is_clause]
    return [each for each in found if each.description.is_clause][:1] or found


def share(wanted: Iterable[str], said: Set[str]) -> float:
    """Of the wanted terms, those that are said, if only by a word of the same root. 0 if none are wanted."""
    found = [not said.isdisjoint(synonyms(term)) or any(_akin(term, each) for each in said) for term in wanted]
    return sum(found) / (len(found) or 1)


def _keys(records: Iterable[Record], named: str, wanted: Set[str]) -> list[str]:
    """<subject, relation, ?> of a row's triplet, put as a question: the subject is named, and the relation wanted."""
    triplets = (triplet for each in records if each.is_row for triplet in triplets_of(each.piece.episode, ()))
    found = (each for each in triplets if has_name(named, each.subject) and share(wanted, {*terms(each.relation)}) == 1)
    return [f"{each.relation} {each.subject}?" for each in found][:1]


def _akin(one: str, other: str) -> bool:
    root = min(len(one), len(other), _ROOT)
    return root > 2 and one[:root] == other[:root] and one.isalpha() and abs(len(one) - len(other)) < 4


def _frequency(search: Search, term: str) -> int:
    return sum(index.frequency(term) for index in search.indexes)


def _records(search: Search, stems: Iterable[str]) -> Iterator[Record]:
    total = sum(index.languages.total() for index in search.indexes)
    weights = {stem: idf(_frequency(search, stem), total) for stem in stems}
    for index, language in product(search.indexes, _DESCRIPTIONS):
        for piece, _ in index.by_words(weights, language, SEARCHED):
            spans: Sequence[tuple[int, int]] = [piece.span] if piece.episode.passage.kind == "row" else piece.sentences
            yield from (Record(piece, piece.episode.text[slice(*span)]) for span in spans)
