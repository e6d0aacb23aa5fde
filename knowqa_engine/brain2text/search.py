"""Finds the likely phrases for a question: models 1 and 2, the ranker, and what holds for messages alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import nlargest

import numpy as np

from knowqa_engine.ask.decide import RIVAL_SHARE
from knowqa_engine.ask.question import Question
from knowqa_engine.brain2text import support
from knowqa_engine.brain2text.choice import Chosen, choose, cues_of
from knowqa_engine.brain2text.clause import with_referents
from knowqa_engine.brain2text.denial import is_affirmed, is_denied
from knowqa_engine.brain2text.features import Describer
from knowqa_engine.brain2text.filling import Filler, fillers
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.question import SplitQuestion
from knowqa_engine.brain2text.referents import Said
from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.standing import is_stated, supposes
from knowqa_engine.language.terms import agree
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.recall.circumstances import is_about

_LATER_FACTS = 4

Weighed = tuple[float, Filler]  # by Brain2Text's own estimate


class Search:
    def __init__(
        self, asked: Question, question: SplitQuestion, knowledge: Sequence[Knowledge], models: Models
    ) -> None:
        self.asked, self.question, self._knowledge, self._models = asked, question, knowledge, models
        self._weights = load_once(Weights.load, models.settings.brain2text)
        self.sense = self._weights.questions.sense(question)
        self.cues = cues_of(question, knowledge, models.vectors)
        self.roles, self.parts = self._weights.questions.predict(question)
        self._said: dict[tuple[int, int], Said] = {}

    def phrases(self) -> list[Weighed]:
        documents = self._read(choose(self.cues, self._knowledge))
        facts = [weighed for each in self._knowledge if len(each.told) for weighed in self._ask_facts(each)]
        # "The bonus should be $10,000" is shown only where nothing states what it is.
        best = max((chance for chance, filler in (*documents, *facts) if not self.is_hedged(filler)), default=0)
        return documents + [pair for pair in facts if not self.is_hedged(pair[1]) or best < RIVAL_SHARE * pair[0]]

    def is_hedged(self, filler: Filler) -> bool:
        """A message's "should", "might" or "if", where the question has none."""
        is_unstated = filler.chosen.episode.is_message and not is_stated(filler.chosen.statement.sentence.text)
        return is_unstated and not supposes(self.asked.text, frozenset())

    def said(self, chosen: Chosen) -> Said:
        if (key := chosen.mlsu[:2]) not in self._said:
            self._said[key] = chosen.knowledge.said(*key, set(self.question.all_terms))
        return self._said[key]

    def shared(self, filler: Filler) -> Iterator[int]:
        """The informative words that its fact has. A thing is put somewhere, then moved: the verb may differ."""
        question = self.question
        for number, (word, covered) in enumerate(zip(question.informative, filler.covered, strict=True)):
            if covered == 1 and not (word.upos == "VERB" and question.kind in ("where", "when")):
                yield number

    def required(self, filler: Filler) -> set[str]:
        return {term for number in self.shared(filler) for term in self.question.terms[number]}

    def _ask_facts(self, knowledge: Knowledge) -> list[Weighed]:
        chosen = choose(self.cues, [knowledge], told=True, fits=self._may_answer)
        # Facts are read one at a time: two that disagree are not each half true.
        found = [best for each in chosen for best in self._read_fact([each])]
        if found:
            found += self._later(max(found, key=lambda pair: pair[0])[1])
        found = list({filler.chosen.mlsu: (chance, filler) for chance, filler in reversed(found)}.values())
        # "Tessa cannot drive" ends an earlier "Tessa can", and leaves "Ben can" as it is.
        stated = [filler for _, filler in found if not is_denied(filler, self.question)]
        return [pair for pair in found if not stated or any(agree(pair[1].text, each.text) for each in stated)]

    def _later(self, earlier: Filler) -> Iterator[Weighed]:
        """From the facts about the same thing that were said last."""
        knowledge, order = earlier.chosen.knowledge, earlier.chosen.episode.order
        alike = ((knowledge.episode(id[0]).order, id) for id in knowledge.told.having(self.required(earlier)))
        for _, id in nlargest(_LATER_FACTS, (pair for pair in alike if pair[0] > order)):
            yield from self._read_fact(choose(self.cues, [knowledge], True, [id], self._may_answer))

    def _may_answer(self, chosen: Chosen) -> bool:
        """Not an opinion or a rumour, nor a message about another time than the question names."""
        period = self.asked.period
        if period and not is_about(chosen.episode, period.period):
            return False
        topic = self.asked.terms
        return not supposes(chosen.statement.sentence.text, topic) or supposes(self.asked.text, frozenset())

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self.question, self.cues, self.roles, self.parts, self._models.vectors)

    def _read(self, chosen: Sequence[Chosen]) -> list[Weighed]:
        if not chosen or self.question.kind == "polar":
            return []
        scene = self._describer.scene(chosen)
        found = fillers(scene, self._weights.ranker.probabilities(scene), self.cues, self.sense)
        found = [filler for filler in found if not support.repeats_question(filler, self.question)]
        found = [filler for filler in found if not is_affirmed(filler, self.question)]
        if not found:
            return []
        chances = self._weights.calibrator.probabilities(np.stack([filler.signals for filler in found]))
        return sorted(zip(chances.tolist(), found, strict=True), key=lambda pair: -pair[0])

    def _read_fact(self, chosen: Sequence[Chosen]) -> list[Weighed]:
        met = (0, 0)
        if period := self.asked.period:
            start = self.asked.text.rfind(self.asked.asking)
            met = start + period.span[0], start + period.span[1]
        found = [pair for pair in self._read(chosen) if not support.misses_a_name(pair[1], self.question, met)]
        if found and chosen[0].episode.speaker:  # in "Bob wrote: I am late", "I" is not the speaker
            own = {word.index for word in self.said(chosen[0]).own_words}
            found = [pair for pair in found if pair[1].text != chosen[0].episode.speaker or pair[1].head.index in own]
        if found and (restated := self._restated(chosen[0])):
            chances = {filler.text: chance for chance, filler in self._read(choose(self.cues, [restated], True))}
            found = [(chances.get(filler.text, chance), filler) for chance, filler in found]
        return sorted(found, key=lambda pair: (not support.fits_kind(pair[1], self.question), -pair[0]))[:1]

    def _restated(self, chosen: Chosen) -> Knowledge | None:
        """The ranker reads "Anna moved the key to the shelf" far better than "I moved it to the shelf"."""
        said = self.said(chosen)
        if not any(each and each.is_sure for each in said.referents.values()):
            return None
        text = with_referents(said, chosen.statement.mlsus[chosen.mlsu[2]]).text
        return Knowledge.of([replace(chosen.episode, passage=Passage(text), reply_to=None)], self._models.parser)
