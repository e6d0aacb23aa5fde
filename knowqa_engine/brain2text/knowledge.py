"""What Brain2Text has learned from one memory: its MLSUs, and the counts of the models that choose and compose them."""

import json
from bisect import bisect_left, insort
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from knowqa_engine.brain2text.composition import Composer
from knowqa_engine.brain2text.ina import Classifier
from knowqa_engine.brain2text.lexicon import Lexicon
from knowqa_engine.brain2text.mlsu import Statement, phrase_terms
from knowqa_engine.language.reference import referents
from knowqa_engine.language.tree import Tree
from knowqa_engine.recall.pieces import lead_of
from knowqa_engine.records import Episode
from knowqa_engine.store.derived import Kind, Rows

MlsuId = tuple[int, int, int]  # the episode, the sentence's number in it, the MLSU's in that
Training = Literal["consecutive", "parallel"]

CONTENT = ("NOUN", "VERB", "ADJ")
_BACKGROUND = 20_000


@dataclass(frozen=True, slots=True)
class _Held:
    episode: Episode
    rows: tuple[str, ...]  # as JSON, which takes a tenth of the memory of the words it holds


class Knowledge:
    kind: ClassVar[Kind] = "mlsus"
    facts_only: ClassVar[bool] = False

    def __init__(self) -> None:
        self.mlsus = Classifier[MlsuId](background=_BACKGROUND)  # model 2, of documents
        self.told = Classifier[MlsuId](background=_BACKGROUND)  # of facts, which a long document must not crowd out
        self.episodes = Classifier[int](background=5 * _BACKGROUND)  # the same, for an MLSU's surroundings
        self.lexicon = Lexicon()
        self._held: dict[int, _Held] = {}
        self._facts: list[int] = []
        self._composer: Composer | None = None

    def update(self, removed: Collection[int], added: Sequence[tuple[Episode, Rows]]) -> None:
        new = {episode.id: _Held(episode, tuple(map(_packed, rows))) for episode, rows in added}
        gone = {id for id in (*removed, *new) if id in self._held}
        # A fact's pronouns are read against the fact before it, so that one's coming or going changes it.
        changed = [each.episode for each in (*new.values(), *map(self._held.__getitem__, gone))]
        following = {id for each in changed if each.document is None for id in self._next_fact(each.id)} - gone
        for id in gone | following:
            self._count(id, -1)
        for id in gone:
            if self._held.pop(id).episode.document is None:
                del self._facts[bisect_left(self._facts, id)]
        self._held.update(new)
        for id in new:
            if new[id].episode.document is None:
                insort(self._facts, id)
        for id in sorted(following.union(new)):
            self._count(id, 1)

    def episode(self, id: int) -> Episode:
        return self._held[id].episode

    def statement(self, id: int, number: int) -> Statement:
        statement = self._stored(id, number)
        episode = self.episode(id)
        if number or episode.document is not None or episode.after_gap or not (at := bisect_left(self._facts, id)):
            return statement
        earlier = self._stored(self._facts[at - 1], -1)
        borrowed = referents(Tree(statement.sentence), [Tree(earlier.sentence)], None)
        return replace(statement, referents={**borrowed, **statement.referents})

    def statements(self, id: int) -> Iterator[Statement]:
        return (self.statement(id, number) for number in range(len(self._held[id].rows)))

    def composer(self, mlsu: MlsuId, training: Training) -> Composer:
        """Consecutive training teaches models 3 to 7 what model 2 chose; parallel training, the whole memory."""
        if training == "consecutive":
            statement, composer = self.statement(*mlsu[:2]), Composer()
            composer.learn(mlsu, statement.sentence, statement.mlsus[mlsu[2]])
            return composer
        if self._composer is None:
            self._composer = Composer()
            for id in self._held:
                self._teach(self._composer, id, 1)
        return self._composer

    def _stored(self, id: int, number: int) -> Statement:
        return Statement.from_row(json.loads(self._held[id].rows[number]), self.episode(id).text)

    def _next_fact(self, id: int) -> list[int]:
        at = bisect_left(self._facts, id + 1)
        return self._facts[at : at + 1]

    def _count(self, id: int, times: int) -> None:
        everything = phrase_terms(lead_of(self.episode(id)))
        model = self.told if self.episode(id).document is None else self.mlsus
        for number, statement in enumerate(self.statements(id)):
            by_word = statement.terms()
            context = {term for terms in by_word for term in terms}
            everything += context
            for position, mlsu in enumerate(statement.mlsus):
                own = {term for terms in by_word[mlsu.start : mlsu.end] for term in terms}
                model.learn([([*own, *context], (id, number, position))], times)
            self.lexicon.learn((word.lemma for word in statement.sentence.words if word.upos in CONTENT), times)
        self.episodes.learn([(everything, id)], times)
        if self._composer:
            self._teach(self._composer, id, times)

    def _teach(self, composer: Composer, id: int, times: int) -> None:
        for number, statement in enumerate(self.statements(id)):
            for position, mlsu in enumerate(statement.mlsus):
                composer.learn((id, number, position), statement.sentence, mlsu, times)


def _packed(row: dict) -> str:
    return json.dumps(row, separators=(",", ":"))
