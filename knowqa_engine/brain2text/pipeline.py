"""From a question to its proposals, through the paper's seven models."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knowqa_engine.ask.decide import PLAUSIBLE
from knowqa_engine.ask.proposal import PRIOR, Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.ask.scorer import FEW_PIECES
from knowqa_engine.brain2text import revisions, support, wording
from knowqa_engine.brain2text.denial import is_denied
from knowqa_engine.brain2text.filling import Filler
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.question import split
from knowqa_engine.brain2text.search import Search, Weighed
from knowqa_engine.language.terms import terms
from knowqa_engine.models.registry import Models

# Of its own estimate, set on held-out training questions. A heap of words needs a clear answer, as "wifi password" has.
_LEAST_ESTIMATE, _LEAST_FOR_A_HEAP = 0.22, 0.5
_LEAST_SENSE = -0.5


def propose(question: Question, knowledge: Sequence[Knowledge], models: Models) -> list[Proposal]:
    (sentences,) = models.parser.parse([question.text])
    if not sentences:
        return []
    search = Search(question, split(sentences, question.asker), knowledge, models)
    proposer, phrases = _Proposer(search, models), search.phrases()
    least = _least_from_documents(search, phrases)
    return [each for chance, filler in phrases for each in proposer.proposals(chance, filler, least)]


def _least_from_documents(search: Search, phrases: Sequence[Weighed]) -> float:
    """On long texts its own estimate refuses better than the scorer, which then only strikes out near misses.

    The scorer has met Brain2Text mostly on notes and messages, and its thresholds are fitted to the other answerers.
    """
    if search.cues.episodes <= FEW_PIECES:
        return 0.0
    best = max((chance for chance, filler in phrases if not filler.chosen.episode.is_message), default=0)
    needed = _LEAST_ESTIMATE if search.sense >= _LEAST_SENSE else _LEAST_FOR_A_HEAP
    return PLAUSIBLE if best >= needed else math.inf


class _Proposer:
    def __init__(self, search: Search, models: Models) -> None:
        self._search, self._asked, self._question, self._models = search, search.asked, search.question, models
        self._sentences: dict[tuple[int, int, int], tuple[str, str]] = {}  # one MLSU often has several phrases

    def proposals(self, chance: float, filler: Filler, least: float) -> Iterator[Proposal]:
        """A message's is as its speaker put it right, and comes with what calls it off."""
        proposal = self._proposal(chance, filler)
        if not filler.chosen.episode.is_message:
            yield replace(proposal, least=least)
            return
        if correction := revisions.correction(filler):
            citations = proposal.citations[0], correction
            text, sentence = wording.corrected(*citations, self._asked, self._models.parser)
            steps = *proposal.explanation[:-1], "Sentence: the source, with its correction"
            proposal = replace(proposal, text=text, sentence=sentence, citations=citations, explanation=steps)
        ends = list(revisions.cancellations(filler, self._search.required(filler), self._asked))
        is_called_off = any(each.episode == filler.chosen.episode.id for each in ends)
        yield replace(proposal, withdraws=proposal.withdraws or is_called_off)
        yield from (replace(proposal, citations=(each,), withdraws=True) for each in ends)

    def _proposal(self, chance: float, filler: Filler) -> Proposal:
        parser, is_hedged = self._models.parser, self._search.is_hedged(filler)
        citation = wording.cited(filler, self._asked)
        sentence, how = (citation.quote, "the source clause") if is_hedged else self._sentence(filler)
        sentence = wording.dated(sentence, citation, self._asked, parser)
        fits = support.fits_kind(filler, self._question)
        features = named("brain2text", sense=np.clip(self._search.sense, -3, 3), fits_kind=fits)
        return Proposal(
            "brain2text",
            "phrase",
            sentence
            if is_hedged
            else wording.phrase(filler, self._search.said(filler.chosen), citation, self._asked, parser),
            sentence,
            (citation,),
            features | {PRIOR: math.log(chance / (1.0001 - chance))},
            context=self._context(filler),
            about=self._topic(filler),
            withdraws=is_denied(filler, self._question),
            explanation=(*self._understood(), *self._reasons(filler), f"Sentence: {how}"),
        )

    def _sentence(self, filler: Filler) -> tuple[str, str]:
        """From the MLSU that holds the whole phrase; and how it was made."""
        chosen, words = filler.chosen, filler.chosen.statement.sentence.words
        mlsu = chosen.statement.with_its_time(chosen.statement.mlsu_at(filler.head.index))
        if filler.start < words[mlsu.start].start or words[mlsu.end - 1].end < filler.end:
            return chosen.statement.sentence.text, "the source clause"
        if (key := (*chosen.mlsu[:2], mlsu.verb)) not in self._sentences:
            composer = chosen.knowledge.composer(self._models.settings.brain2text_training)
            self._sentences[key] = wording.sentence(self._search.said(chosen), mlsu, composer, self._models.parser)
        return self._sentences[key]

    def _context(self, filler: Filler) -> str:
        """A message is also about what its pronouns stand for."""
        episode = filler.chosen.episode
        if not episode.is_message:
            return episode.passage.place.heading or ""
        return " ".join(dict.fromkeys([episode.speaker or "", *filler.chosen.statement.referents.values()]))

    def _topic(self, filler: Filler) -> frozenset[str]:
        if not filler.chosen.episode.is_message:
            return frozenset(terms(filler.chosen.statement.sentence.text)).difference(terms(filler.text))
        return frozenset(
            terms(" ".join(self._question.informative[number].form for number in self._search.shared(filler)))
        )

    def _understood(self) -> tuple[str, ...]:
        asking, telling = (
            " ".join(word.form for word in part) for part in (self._question.interrogative, self._question.informative)
        )
        missing = ", ".join(next(iter(predicted), "unknown") for predicted in (self._search.roles, self._search.parts))
        return f"Interrogative part: {asking or 'none'}; informative part: {telling}", f"Missing: {missing}"

    def _reasons(self, filler: Filler) -> list[str]:
        chosen, words = filler.chosen, filler.chosen.statement.sentence.words
        mlsu = chosen.statement.mlsu_at(filler.head.index)
        context = ", ".join(w.lemma for w in words[mlsu.start : mlsu.end] if w.index != mlsu.verb and w.upos != "PUNCT")
        model = chosen.knowledge.model(chosen.episode.id)
        key = (*chosen.mlsu[:2], chosen.statement.mlsus.index(mlsu))
        weights = zip(
            self._search.cues.strengths.items(), model.explain(list(self._search.cues.strengths), key), strict=True
        )
        listed = ", ".join(
            f"{term}{' (synonym)' * (strength < 1)} {strength * weight:.2f}"
            for (term, strength), weight in weights
            if weight or strength == 1
        )
        return [f"MLSU: [{words[mlsu.verb].form}; {context}]", f"Information weights: {listed}"]
