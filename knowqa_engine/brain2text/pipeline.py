"""From a question to its proposals, through the paper's seven models."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from knowqa_engine.ask.proposal import PRIOR, Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.brain2text import support
from knowqa_engine.brain2text.choice import Chosen, choose, cues_of
from knowqa_engine.brain2text.composition import source_clause
from knowqa_engine.brain2text.features import Describer
from knowqa_engine.brain2text.filling import Filler, fillers
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import Mlsu
from knowqa_engine.brain2text.question import SplitQuestion, split
from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.language.terms import terms
from knowqa_engine.models.registry import Models, load_once

_LATER_FACTS = 4

_Weighed = tuple[float, Filler]  # by Brain2Text's own estimate


def propose(question: Question, knowledge: Sequence[Knowledge], models: Models) -> list[Proposal]:
    (sentences,) = models.parser.parse([question.text])
    if not sentences:
        return []
    search = _Search(split(sentences, question.asker), knowledge, models)
    found = [search.ask_documents(), *(search.ask_facts(each) for each in knowledge if len(each.told))]
    return [
        search.proposal(*weighed, composed=not rank or weighed[1].chosen.episode.document is None)
        for each in found
        for rank, weighed in enumerate(each)
    ]


class _Search:
    def __init__(self, question: SplitQuestion, knowledge: Sequence[Knowledge], models: Models) -> None:
        self._question, self._knowledge, self._models = question, knowledge, models
        self._weights = load_once(Weights.load, models.settings.brain2text)
        self._sense = self._weights.questions.sense(question)
        self._cues = cues_of(question, knowledge, models.vectors)
        self._roles, self._parts = self._weights.questions.predict(question)

    def ask_documents(self) -> list[_Weighed]:
        return self._read(choose(self._cues, self._knowledge))

    def ask_facts(self, knowledge: Knowledge) -> list[_Weighed]:
        # Facts are read one at a time: two that disagree are not each half true.
        found = [best for each in choose(self._cues, [knowledge], told=True) for best in self._read_fact([each])]
        if found:
            found += self._later(max(found, key=lambda pair: pair[0])[1])
        return list({filler.chosen.mlsu: (chance, filler) for chance, filler in reversed(found)}.values())

    def proposal(self, chance: float, filler: Filler, composed: bool) -> Proposal:
        episode, sentence = filler.chosen.episode, filler.chosen.statement.sentence
        mlsu = _holding(filler)
        said, how = source_clause(sentence, mlsu) if mlsu else sentence.text, "the source clause"
        if mlsu and composed:
            said, how = self._composed(filler.chosen, mlsu)
        fits = support.fits_kind(filler, self._question)
        features = named("brain2text", sense=np.clip(self._sense, -3, 3), fits_kind=fits)
        return Proposal(
            "brain2text",
            "phrase",
            filler.text,
            said,
            (episode.cite(sentence.start, sentence.end, (filler.start, filler.end)),),
            features | {PRIOR: math.log(chance / (1.0001 - chance))},
            context=episode.speaker or episode.passage.place.heading or "",
            about=self._topic(filler),
            withdraws=support.is_denied(filler, self._question),
            explanation=(*self._understood(), *self._reasons(filler), f"Sentence: {how}"),
        )

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._question, self._cues, self._roles, self._parts, self._models.vectors)

    def _read(self, chosen: Sequence[Chosen]) -> list[_Weighed]:
        if not chosen or self._question.kind == "polar":
            return []
        scene = self._describer.scene(chosen)
        found = fillers(scene, self._weights.ranker.probabilities(scene), self._cues, self._sense)
        found = [filler for filler in found if not support.repeats_question(filler, self._question)]
        if not found:
            return []
        chances = self._weights.calibrator.probabilities(np.stack([filler.signals for filler in found]))
        return sorted(zip(chances.tolist(), found, strict=True), key=lambda pair: -pair[0])

    def _read_fact(self, chosen: Sequence[Chosen]) -> list[_Weighed]:
        return [pair for pair in self._read(chosen) if not support.misses_a_name(pair[1], self._question)][:1]

    def _shared(self, filler: Filler) -> Iterator[int]:
        """The informative words that its fact has. A thing is put somewhere, then moved: the verb may differ."""
        question = self._question
        for number, (word, covered) in enumerate(zip(question.informative, filler.covered, strict=True)):
            if covered == 1 and not (word.upos == "VERB" and question.kind in ("where", "when")):
                yield number

    def _topic(self, filler: Filler) -> frozenset[str]:
        if filler.chosen.episode.document is not None:
            return frozenset(terms(filler.chosen.statement.sentence.text)).difference(terms(filler.text))
        return frozenset(terms(" ".join(self._question.informative[number].form for number in self._shared(filler))))

    def _later(self, earlier: Filler) -> Iterator[_Weighed]:
        """From the last facts about the same thing."""
        chosen = earlier.chosen
        required = {term for number in self._shared(earlier) for term in self._question.terms[number]}
        later = sorted((id for id in chosen.knowledge.told.having(required) if id[0] > chosen.mlsu[0]), reverse=True)
        for id in later[:_LATER_FACTS]:
            yield from self._read_fact(choose(self._cues, [chosen.knowledge], True, [id]))

    def _composed(self, chosen: Chosen, mlsu: Mlsu) -> tuple[str, str]:
        """The sentence, and how it was made."""
        key = (*chosen.mlsu[:2], chosen.statement.mlsus.index(mlsu))
        composer = chosen.knowledge.composer(key, self._models.settings.brain2text_training)
        composed = composer.compose(key, chosen.statement.sentence, mlsu)
        return composed.sentence, f"the source clause, to avoid {composed.fault}" if composed.fault else "composed"

    def _understood(self) -> tuple[str, ...]:
        asking, telling = (
            " ".join(word.form for word in part) for part in (self._question.interrogative, self._question.informative)
        )
        missing = ", ".join(next(iter(predicted), "unknown") for predicted in (self._roles, self._parts))
        return f"Interrogative part: {asking or 'none'}; informative part: {telling}", f"Missing: {missing}"

    def _reasons(self, filler: Filler) -> list[str]:
        chosen, words = filler.chosen, filler.chosen.statement.sentence.words
        mlsu = chosen.statement.mlsu_at(filler.head.index)
        context = ", ".join(w.lemma for w in words[mlsu.start : mlsu.end] if w.index != mlsu.verb and w.upos != "PUNCT")
        model = chosen.knowledge.told if chosen.episode.document is None else chosen.knowledge.mlsus
        key = (*chosen.mlsu[:2], chosen.statement.mlsus.index(mlsu))
        weights = zip(self._cues.strengths.items(), model.explain(list(self._cues.strengths), key), strict=True)
        listed = ", ".join(
            f"{term}{' (synonym)' * (strength < 1)} {strength * weight:.2f}"
            for (term, strength), weight in weights
            if weight or strength == 1
        )
        return [f"MLSU: [{words[mlsu.verb].form}; {context}]", f"Information weights: {listed}"]


def _holding(filler: Filler) -> Mlsu | None:
    """The MLSU that holds the whole phrase."""
    words, mlsu = filler.chosen.statement.sentence.words, filler.chosen.statement.mlsu_at(filler.head.index)
    return mlsu if words[mlsu.start].start <= filler.start and filler.end <= words[mlsu.end - 1].end else None
