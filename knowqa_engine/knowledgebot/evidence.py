"""Chooses between the network and the reader on told facts, by the evidence for each one's answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.calibration import Calibrator
from knowqa_engine.knowledgebot.contrast import contrast
from knowqa_engine.knowledgebot.episodic import EpisodicMemory, is_content
from knowqa_engine.knowledgebot.facts import Reasoned, reason, weights_folder
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.knowledgebot.reader import Reader, ScoredSpan
from knowqa_engine.knowledgebot.reading import LEAST_ALTERNATIVE, MAX_ALTERNATIVES, PIPELINE
from knowqa_engine.knowledgebot.readings import readers
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.models import Models, once
from knowqa_engine.records import Episode

EVIDENCE = "evidence.safetensors"
NETWORK_SURE = 0.99  # from here on, the reader is not asked
LEAST_CLOSED = 0.4
FACTS_READ = 4
CONTEXT_CHARS = 200
_NO_MARGIN = -25.0


@dataclass(frozen=True)
class _Proposal:
    answer: Answer
    episode: Episode
    read: ScoredSpan | None  # the reader's best span of that fact
    by_network: bool


def answer_from_facts(question: str, asker: str | None, memory: EpisodicMemory, models: Models) -> Answer | None:
    """None if no fact has any of the question's words."""
    if len(memory.speakers) == 1 and (asker is None or None in memory.speakers):
        (asker,) = memory.speakers
    reasoned = reason(question, asker, memory, models)
    if reasoned is None:
        return None
    refusal = Answer(None, refusal="not_found", explanation=reasoned.answer.explanation, closest=_closest(reasoned))
    if not is_open(reasoned):
        return reasoned.answer if reasoned.answer.text and reasoned.probability >= LEAST_CLOSED else refusal
    answers, signals = proposals(question, asker, reasoned, memory, models)
    judge = once(Calibrator.load, weights_folder(models) / EVIDENCE)
    judged = zip(answers, judge.probabilities(signals).tolist() if answers else (), strict=True)
    distinct: list[Answer] = []
    for answer, confidence in sorted(judged, key=lambda pair: -pair[1]):
        if confidence >= LEAST_ALTERNATIVE and not any(map(answer.says_the_same, distinct)):
            distinct.append(replace(answer, confidence=confidence))
    if not distinct or distinct[0].confidence < judge.threshold[0]:
        return refusal
    return replace(distinct[0], alternatives=tuple(distinct[1 : 1 + MAX_ALTERNATIVES]))


def is_open(reasoned: Reasoned) -> bool:
    """Whether the reader may know better. It cannot say yes or no, count, or find a way."""
    is_unsure = reasoned.probability < NETWORK_SURE or reasoned.is_doubtful
    return (is_unsure and reasoned.outcome in ("mention", "unknown")) or reasoned.outcome == "read"


def _closest(reasoned: Reasoned) -> Citation:
    episode = max(reasoned.attention, key=reasoned.attention.__getitem__)
    return episode.cite(0, len(episode.text))


def proposals(
    question: str, asker: str | None, reasoned: Reasoned, memory: EpisodicMemory, models: Models
) -> tuple[list[Answer], np.ndarray]:
    """The network's mention and the reader's span in each likely fact, with a row of signals for each."""
    asked = {base for _, base in question_words(question, asker) if is_content(base)}
    coverage = {
        episode: len(asked & {word for trace in memory.traces(episode.id) for word in trace.lemmas}) / len(asked)
        for episode in reasoned.attention
    }
    likely = sorted(coverage, key=lambda each: (2 * reasoned.attention[each] + coverage[each], each.id))[-FACTS_READ:]
    language = question_language(question)
    reader, _ = readers(models, language)
    read = {episode: _read(reader, question, episode, memory) for episode in likely}
    made = [_Proposal(_span_answer(each, span, reasoned), each, span, False) for each, span in read.items() if span]
    if reasoned.outcome == "mention" and reasoned.source:
        made.append(_Proposal(reasoned.answer, reasoned.source, read.get(reasoned.source), True))
    shared = [
        *(reasoned.probability * (reasoned.outcome == outcome) for outcome in ("mention", "read", "unknown")),
        np.log(1.001 - reasoned.probability),
        len(reasoned.answer.explanation) > 1,
        language == "en",
        min(len(asked), 5),
        max(coverage.values()),
        *contrast(question, asker, {each.id for each in likely}, memory, models.vectors).signals(),
    ]
    rows = [
        shared
        + _signals(each, made, reasoned, coverage, set(terms(question)))
        + contrast(question, asker, {c.episode for c in each.answer.citations}, memory, models.vectors).signals()
        for each in made
    ]
    answers = [each.answer for each in made]
    if made and made[-1].by_network:  # where the two agree, the network's is the whole phrase
        agreeing = (each.episode == reasoned.source and _has_same_terms(each.answer, reasoned.answer) for each in made)
        answers = [reasoned.answer if agrees else answer for answer, agrees in zip(answers, agreeing, strict=True)]
    return answers, np.array(rows, np.float32)


def _has_same_terms(one: Answer, other: Answer) -> bool:
    return set(terms(one.text or "")) == set(terms(other.text or ""))


def _read(reader: Reader, question: str, episode: Episode, memory: EpisodicMemory) -> ScoredSpan | None:
    """Reads a fact after the end of the one before, which its pronouns may refer to."""
    before = memory.preceding(episode.id)
    context = "" if before is None else f"{memory.episodes[before].text[-CONTEXT_CHARS:].rstrip('.')}. "
    allowed = [(start + len(context), end + len(context)) for start, end in sentence_spans(episode.text)]
    for best in reader.read(question, context + episode.text, allowed):
        return replace(best, span=(best.span[0] - len(context), best.span[1] - len(context)))
    return None


def _span_answer(episode: Episode, read: ScoredSpan, reasoned: Reasoned) -> Answer:
    sentence = next(span for span in sentence_spans(episode.text) if read.span[1] <= span[1])
    citation, text = episode.cite(*sentence, read.span), episode.text[slice(*read.span)]
    chain = reasoned.answer.citations if episode == reasoned.source else ()
    citations = (*(each for each in chain if (each.episode, each.quote) != (episode.id, citation.quote)), citation)
    steps = (*reasoned.answer.explanation, f"the reader found {text!r} in fact {episode.id}")
    return Answer(text, citation.quote, 0.0, PIPELINE, citations, explanation=steps)


def _signals(
    proposal: _Proposal, made: Sequence[_Proposal], reasoned: Reasoned, coverage: dict[Episode, float], asked: set[str]
) -> list[float]:
    def margin(each: _Proposal) -> float:
        return max(each.read.margin, _NO_MARGIN) if each.read else _NO_MARGIN

    def shape(each: _Proposal) -> tuple[bool, bool]:
        return bool(re.search(r"\d", each.answer.text or "")), (each.answer.text or "").istitle()

    episode, said = proposal.episode, set(terms(proposal.answer.text or ""))
    later = [each for each in made if each.episode.id > episode.id]
    earlier = [each for each in made if each.episode.id < episode.id]
    row: list[float] = [
        proposal.by_network,
        episode == reasoned.source,
        any(each.by_network != proposal.by_network and each.answer.says_the_same(proposal.answer) for each in made),
        reasoned.attention[episode],
        np.log(reasoned.attention[episode] + 1e-4),
        margin(proposal),
        proposal.read.probability if proposal.read else 0.0,
        coverage[episode],
        len(said & asked) / (len(said) or 1),
        np.log(1 + len(said)),
        shape(proposal) == shape(max(made, key=margin)),
    ]
    for others in (later, earlier):
        alike = [each for each in others if shape(each) == shape(proposal)]
        row += [
            bool(others),
            *(max(map(margin, group), default=_NO_MARGIN) for group in (others, alike)),
            max((coverage[each.episode] for each in alike), default=0.0),
        ]
    return row
