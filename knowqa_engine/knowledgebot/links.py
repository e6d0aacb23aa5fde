"""Finds the descriptions in a question that one source gives a name to, while another has what is asked."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from knowqa_engine.knowledgebot.passages import triplets_of
from knowqa_engine.knowledgebot.records import ROOT, Record, frequency, is_spread, records, share
from knowqa_engine.knowledgebot.story import PLAIN_WORDS
from knowqa_engine.language.description import Description
from knowqa_engine.language.en import describing as english
from knowqa_engine.language.labels import FILLERS
from knowqa_engine.language.names import has_name, names_in, spellings
from knowqa_engine.language.ru import describing as russian
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.ud import Sentence
from knowqa_engine.recall.search import Search

MAX_TERMS = 9  # of a question
MAX_ASKED = 3  # terms beside a description. A question with more is about more than one thing
RARE = 8  # passages

_LANGUAGES = {"en": english, "ru": russian}
_OPENING = 3  # words; a sentence that has a name among them says something of its bearer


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
        found = [each for each in records(self.search, self.key | self.head) if share(self.key, each.terms) >= least]
        if self._is_a_topic:
            found = [each for each in found if not each.is_prose]
        if any(map(self._says_it_all, found)):
            return []
        return [each for each in found if self._is_told_whole(each) or self._names(each)]

    @cached_property
    def is_worth_following(self) -> bool:
        """A bare noun phrase is in most questions, so in prose it is followed only to a name of which more is said."""
        if any(self.description.is_clause or (self.description.is_role and not each.is_prose) for each in self.naming):
            return True
        return any(map(self._leads_on, dict.fromkeys(name for each in self.naming for name in self._names(each))))

    @property
    def picks_somebody(self) -> bool:
        return self.description.is_clause or self.description.is_role

    def about(self, name: str) -> list[Record]:
        """The records that have the name, and not the description."""
        stems = {each for word in words(name) for each in spellings(word)}.union(terms(name))
        found = records(self.search, stems)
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
        is_common = all(frequency(self.search, term) > RARE for term in self.key)
        return not self.description.is_clause and (is_one_noun or is_common)

    def _says_it_all(self, record: Record) -> bool:
        """Prose may word a clause otherwise, while a row or a message with half of it is about something else."""
        has_key = record.is_prose or share(self.key, record.terms) == 1
        said = share(self.asked, record.terms.union(terms(record.piece.title)))
        has_asked = said >= 0.5 if self.description.is_clause or not record.is_prose else said > 0.5
        return has_key and has_asked and not self._points_elsewhere(record)

    def _is_told_whole(self, record: Record) -> bool:
        """Then its name may have no capital."""
        return self.description.is_clause and not record.is_prose and share(self.key, record.terms) == 1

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
        numbered = re.findall(rf"(?i)\b{re.escape(self.description.head[:ROOT])}\w* (\d\w*)", record.text)  # "flat 6"
        return self.others_in(record.spoken) + list(filter(self.is_new, numbered if self.head else ()))

    def _points_elsewhere(self, record: Record) -> bool:
        """The phone in Tom Lee's row is not that of his manager. That in a department's may be its manager's."""
        (_, own), *cells = record.cells if record.is_row else [("", "")]
        names = [cell for key, cell in cells if share(self.head, set(terms(key))) and self.is_new(cell)]
        if self.description.is_role and any(all(" " in each and each.istitle() for each in (own, n)) for n in names):
            return True
        found = ((name, each) for name in names for each in records(self.search, terms(name)))
        return any(each.is_row and has_name(each.cells[0][1], name) for name, each in found)


def links(search: Search) -> list[Link]:
    """A description with a clause is the only one, and otherwise roles and the outer come first."""
    question = search.question
    language = _LANGUAGES[question.language]
    if (
        question.kind in ("polar", "why")
        or len(question.terms) > MAX_TERMS
        or not language.may_describe(question.asking)
    ):
        return []
    if not (language.may_pick_somebody(question.asking) or (question.kind != "how_to" and is_spread(search))):
        return []
    (sentences,) = search.models.parser.parse([question.asking])
    found = [Link(search, asked, each) for asked in sentences[:1] for each in language.descriptions(asked)]
    wants_more = question.kind in ("where", "when", "count")
    found = [each for each in found if each.key and (each.asked or (wants_more and each.description.is_clause))]
    found = [each for each in found if question.kind != "how_to" or each.is_worth_following]
    found = [each for each in found if len(each.asked) <= MAX_ASKED + each.description.is_clause]
    return [each for each in found if each.description.is_clause][:1] or sorted(
        found, key=lambda each: not each.picks_somebody
    )


def _keys(among: Iterable[Record], named: str, wanted: Set[str]) -> list[str]:
    """<subject, relation, ?> of a row's triplet, put as a question: the subject is named, and the relation wanted."""
    triplets = (triplet for each in among if each.is_row for triplet in triplets_of(each.piece.episode, ()))
    found = (each for each in triplets if has_name(named, each.subject) and share(wanted, {*terms(each.relation)}) == 1)
    return [f"{each.relation} {each.subject}?" for each in found][:1]
