"""From a question to an answer, through the paper's seven models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.brain2text import support
from knowqa_engine.brain2text.choice import Chosen, choose, cues_of
from knowqa_engine.brain2text.composition import source_clause
from knowqa_engine.brain2text.features import Describer
from knowqa_engine.brain2text.filling import Filler, fillers
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import Mlsu
from knowqa_engine.brain2text.question import SplitQuestion, split
from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.models.registry import Models, load_once

NAME = "brain2text"
LEAST_ALTERNATIVE = 0.03
# A heap of words is answered only if the answer is sure, as it is for "wifi password". Set on held-out questions.
_LEAST_SENSE = -0.5
_SURE = 0.5
_LATER_FACTS = 4
_SUPERSEDING_SHARE = 0.4  # of the earlier fact's confidence


def answers(question: str, asker: str | None, knowledge: Sequence[Knowledge], models: Models) -> list[Answer]:
    """What the documents say, then what each memory's told facts say."""
    (sentences,) = models.parser.parse([question])
    if not sentences:
        return [Answer(None, pipeline=NAME, refusal="not_found")]
    search = _Search(split(sentences, asker), knowledge, models)
    return [search.ask_documents(), *(search.ask_facts(each) for each in knowledge if len(each.told))]


@dataclass(frozen=True)
class _Scored:
    filler: Filler
    confidence: float


class _Search:
    def __init__(self, question: SplitQuestion, knowledge: Sequence[Knowledge], models: Models) -> None:
        self._question, self._knowledge, self._models = question, knowledge, models
        self._weights = load_once(Weights.load, models.settings.brain2text)
        self._sense = self._weights.questions.sense(question)
        self._threshold = _SURE if self._sense < _LEAST_SENSE else float(self._weights.calibrator.threshold[0])
        self._cues = cues_of(question, knowledge, models.vectors)
        self._roles, self._parts = self._weights.questions.predict(question)

    def ask_documents(self) -> Answer:
        chosen = choose(self._cues, self._knowledge)
        return self._answer(self._read(chosen), chosen)

    def ask_facts(self, knowledge: Knowledge) -> Answer:
        chosen = choose(self._cues, [knowledge], told=True)
        # Facts are read one at a time: two that disagree are not each half true.
        read = (self._named(self._read([each])) for each in chosen)
        readings = sorted((each[0] for each in read if each), key=lambda reading: -reading.confidence)
        if readings and readings[0].confidence >= self._threshold:
            latest = next(self._superseding(readings[0]), readings[0])
            readings = [latest, *(each for each in readings if each.filler.chosen.mlsu != latest.filler.chosen.mlsu)]
        return self._answer(readings, chosen)

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._question, self._cues, self._roles, self._parts, self._models.vectors)

    def _read(self, chosen: Sequence[Chosen]) -> list[_Scored]:
        if not chosen or self._question.kind == "polar":
            return []
        scene = self._describer.scene(chosen)
        found = fillers(scene, self._weights.ranker.probabilities(scene), self._cues, self._sense)
        found = [filler for filler in found if not support.repeats_question(filler, self._question)]
        if not found:
            return []
        confidences = self._weights.calibrator.probabilities(np.stack([filler.signals for filler in found]))
        return sorted(map(_Scored, found, confidences.tolist()), key=lambda reading: -reading.confidence)

    def _named(self, readings: Sequence[_Scored]) -> list[_Scored]:
        return [each for each in readings if not support.misses_a_name(each.filler, self._question)]

    def _superseding(self, earlier: _Scored) -> Iterator[_Scored]:
        """Later facts about the same thing, latest first. A thing is put somewhere, then moved: the verb may differ."""
        question, chosen = self._question, earlier.filler.chosen
        required = {
            term
            for word, terms, covered in zip(question.informative, question.terms, earlier.filler.covered, strict=True)
            if covered == 1 and not (word.upos == "VERB" and question.kind in ("where", "when"))
            for term in terms
        }
        later = sorted((id for id in chosen.knowledge.told.having(required) if id[0] > chosen.mlsu[0]), reverse=True)
        for id in later[:_LATER_FACTS]:
            for reading in self._named(self._read(choose(self._cues, [chosen.knowledge], True, [id])))[:1]:
                least = max(self._threshold, _SUPERSEDING_SHARE * earlier.confidence)
                is_likely = reading.confidence >= least or support.is_denied(reading.filler, question)
                if is_likely and support.fits_kind(reading.filler, question):
                    yield reading

    def _answer(self, readings: Sequence[_Scored], chosen: Sequence[Chosen]) -> Answer:
        best = next(iter(readings), None)
        if not best or best.confidence < self._threshold or support.is_denied(best.filler, self._question):
            closest = _closest([best.filler.chosen] if best else chosen)
            return Answer(None, pipeline=NAME, explanation=self._understood(), refusal="not_found", closest=closest)
        found, statement = self._plain(best), best.filler.chosen.statement
        alternatives: list[Answer] = []
        for reading in readings[1:]:
            other = self._plain(reading)
            is_new = not any(map(other.says_the_same, (found, *alternatives)))
            if (
                is_new
                and other.confidence >= LEAST_ALTERNATIVE
                and not support.is_denied(reading.filler, self._question)
            ):
                alternatives.append(other)
        explanation = [*self._understood(), *self._reasons(best.filler)]
        if mlsu := _holding(best.filler):
            key = (*best.filler.chosen.mlsu[:2], statement.mlsus.index(mlsu))
            composer = best.filler.chosen.knowledge.composer(key, self._models.settings.brain2text_training)
            composed = composer.compose(key, statement.sentence, mlsu)
            found = replace(found, sentence=composed.sentence)
            fault = composed.fault
        else:
            fault = "an answer that spans two MLSUs"
        explanation.append(f"Sentence: the source clause, to avoid {fault}" if fault else "Sentence: composed")
        return replace(found, alternatives=tuple(alternatives), explanation=tuple(explanation))

    def _plain(self, reading: _Scored) -> Answer:
        """With the source's own clause."""
        filler, sentence = reading.filler, reading.filler.chosen.statement.sentence
        citation = filler.chosen.episode.cite(sentence.start, sentence.end, (filler.start, filler.end))
        mlsu = _holding(filler)
        said = source_clause(sentence, mlsu) if mlsu else sentence.text
        return Answer(filler.text, said, reading.confidence, NAME, (citation,))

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


def _closest(chosen: Sequence[Chosen]) -> Citation | None:
    return next(
        (each.episode.cite(each.statement.sentence.start, each.statement.sentence.end) for each in chosen), None
    )


def _holding(filler: Filler) -> Mlsu | None:
    """The MLSU that holds the whole phrase."""
    words, mlsu = filler.chosen.statement.sentence.words, filler.chosen.statement.mlsu_at(filler.head.index)
    return mlsu if words[mlsu.start].start <= filler.start and filler.end <= words[mlsu.end - 1].end else None
