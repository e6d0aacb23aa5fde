"""What Brain2Text has learned from one memory: its MLSUs, and the counts of the models that choose and compose them."""

import json
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from knowqa_engine.brain2text.clause import source_clause
from knowqa_engine.brain2text.composition import Composer
from knowqa_engine.brain2text.ina import Classifier
from knowqa_engine.brain2text.lexicon import Lexicon
from knowqa_engine.brain2text.mlsu import Statement, extract_mlsus, phrase_terms
from knowqa_engine.brain2text.referents import Said
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.reference import referents
from knowqa_engine.language.standing import asks
from knowqa_engine.language.tree import Tree
from knowqa_engine.recall.pieces import lead_of
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode
from knowqa_engine.store.derived import Kind, Rows

MlsuId = tuple[int, int, int]  # the episode, the sentence's number in it, the MLSU's in that
Training = Literal["consecutive", "parallel"]

CONTENT = ("NOUN", "VERB", "ADJ")
_BACKGROUND = 20_000
_CONTEXT = 8  # sentences, through which one pronoun may lead back to another


@dataclass(frozen=True, slots=True)
class _Held:
    episode: Episode
    rows: tuple[str, ...]  # as JSON, which takes a tenth of the memory of the words it holds


class Knowledge:
    kind: ClassVar[Kind] = "mlsus"
    facts_only: ClassVar[bool] = False
    max_chars: ClassVar[float] = 1_000_000  # of a memory that is learned whole

    def __init__(self) -> None:
        self.mlsus = Classifier[MlsuId](background=_BACKGROUND)  # model 2, of documents
        self.told = Classifier[MlsuId](background=_BACKGROUND)  # of messages, which a long document must not crowd out
        self.episodes = Classifier[int](background=5 * _BACKGROUND)  # the same, for an MLSU's surroundings
        self.lexicon = Lexicon()
        self.timeline = Timeline()
        self._held: dict[int, _Held] = {}
        self._composer: Composer | None = None

    @classmethod
    def of(cls, episodes: Collection[Episode], parser: Parser) -> "Knowledge":
        """Learned on the spot, from their text."""
        knowledge, parses = cls(), zip(episodes, parser.parse([each.text for each in episodes]), strict=True)
        knowledge.update((), [(each, extract_mlsus(parse, each.speaker)) for each, parse in parses if parse])
        return knowledge

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, Rows]]) -> None:
        new = {episode.id: _Held(episode, tuple(map(_packed, rows))) for episode, rows in added}
        gone = {id for id in (*removed, *new) if id in self._held}
        # A message's pronouns are read against the one that it follows, so that one's coming or going changes it.
        changed = [each.episode for each in (*new.values(), *map(self._held.__getitem__, gone))]
        following = {later.id for each in changed if each.is_message for later in self.timeline.followers(each)} - gone
        for id in gone | following:
            self._count(id, -1)
        for id in gone:
            del self._held[id]
        self._held.update(new)
        self.timeline.update(gone, (each.episode for each in new.values() if each.episode.is_message))
        for id in sorted(following.union(new)):
            self._count(id, 1)

    def episode(self, id: int) -> Episode:
        return self._held[id].episode

    def model(self, id: int) -> Classifier[MlsuId]:
        return self.told if self.episode(id).is_message else self.mlsus

    def statement(self, id: int, number: int) -> Statement:
        statement = self._stored(id, number)
        if number or not (earlier := self._followed(id)):
            return statement
        borrowed = referents(Tree(statement.sentence), [Tree(self._stored(earlier.id, -1).sentence)], None)
        return replace(statement, referents={**borrowed, **statement.referents})

    def statements(self, id: int) -> Iterator[Statement]:
        return (self.statement(id, number) for number in range(len(self._held[id].rows)))

    def said(self, id: int, number: int, asked: Set[str]) -> Said:
        """A sentence after those of its episode, and of the message that it follows."""
        places = [(id, each) for each in range(number)]
        if earlier := self._followed(id):
            places[:0] = [(earlier.id, each) for each in range(len(self._held[earlier.id].rows))]
        before = None
        for place in places[-_CONTEXT:]:
            before = Said(Tree(self._stored(*place).sentence), self.episode(place[0]), before, asked)
        return Said(Tree(self._stored(id, number).sentence), self.episode(id), before, asked)

    def composer(self, training: Training) -> Composer:
        """Consecutive training teaches models 3 to 7 only what model 2 chose; parallel training, the whole memory."""
        if training == "consecutive":
            return Composer()
        if self._composer is None:
            self._composer = Composer()
            for id in self._held:
                self._teach(self._composer, id, 1)
        return self._composer

    def _stored(self, id: int, number: int) -> Statement:
        return Statement.from_row(json.loads(self._held[id].rows[number]), self.episode(id).text)

    def _followed(self, id: int) -> Episode | None:
        return self.timeline.followed(self.episode(id)) if self.episode(id).is_message else None

    def _count(self, id: int, times: int) -> None:
        episode = self.episode(id)
        everything = phrase_terms(lead_of(episode))
        for number, statement in enumerate(self.statements(id)):
            by_word = statement.terms()
            context = {term for terms in by_word for term in terms}
            everything += context
            text = statement.sentence.text
            is_a_question = asks(text) if episode.is_message else text.endswith("?")
            for position, mlsu in enumerate(() if is_a_question else statement.mlsus):
                own = {term for terms in by_word[mlsu.start : mlsu.end] for term in terms}
                self.model(id).learn([([*own, *context], (id, number, position))], times)
            self.lexicon.learn((word.lemma for word in statement.sentence.words if word.upos in CONTENT), times)
        self.episodes.learn([(everything, id)], times)
        if self._composer:
            self._teach(self._composer, id, times)

    def _teach(self, composer: Composer, id: int, times: int) -> None:
        for number, statement in enumerate(self.statements(id)):
            for position, mlsu in enumerate(statement.mlsus):
                composer.learn((id, number, position), source_clause(Tree(statement.sentence), mlsu), times)


def _packed(row: dict) -> str:
    return json.dumps(row, separators=(",", ":"))
