"""Chooses between the network and the reader on told facts, by the evidence for each one's answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.knowledgebot.contrast import contrast
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.facts import Reasoned, reason, weights_folder
from knowqa_engine.knowledgebot.question import kind_of
from knowqa_engine.knowledgebot.transcript import Finding, read_facts
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.tree import GRAMMARS
from knowqa_engine.local.readers import readers
from knowqa_engine.models.calibration import Calibrator
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.reading.phrases import LEAST_ALTERNATIVE, MAX_ALTERNATIVES, PIPELINE
from knowqa_engine.records import Episode

EVIDENCE = "evidence.safetensors"
NETWORK_SURE = 0.99  # from here on, the reader is asked only if there is a cause for doubt
LEAST_CLOSED = 0.4
FACTS_READ = 4
_NO_MARGIN = -15.0
_TIME_WORDS = frozenset().union(*(grammar.time_words for grammar in GRAMMARS.values()))


@dataclass(frozen=True)
class _Proposal:
    answer: Answer
    episode: Episode
    by_network: bool
    finding: Finding | None  # the reader's, with the same answer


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
    judge = load_once(Calibrator.load, weights_folder(models) / EVIDENCE)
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
    is_doubtful = reasoned.differs or (reasoned.may_be_corrected and reasoned.hops == 1)
    is_unsure = reasoned.probability < NETWORK_SURE or is_doubtful
    return (is_unsure and reasoned.outcome in ("mention", "unknown")) or reasoned.outcome == "read"


def _closest(reasoned: Reasoned) -> Citation:
    episode = max(reasoned.attention, key=reasoned.attention.__getitem__)
    return episode.cite(0, len(episode.text))


def proposals(
    question: str, asker: str | None, reasoned: Reasoned, memory: EpisodicMemory, models: Models
) -> tuple[list[Answer], np.ndarray]:
    """The network's mention and the reader's best spans, with a row of signals for each."""
    language, facts = question_language(question), _worth_reading(question, reasoned, memory)
    findings = read_facts(readers(models, language).of_facts, question, asker, facts)
    made = [_Proposal(_span_answer(each, question, reasoned), each.episode, False, each) for each in findings]
    if reasoned.outcome == "mention" and reasoned.source:
        agreeing = next((each for each in made if each.answer.says_the_same(reasoned.answer)), None)
        answer = _fuller(reasoned.answer, agreeing.answer, question) if agreeing else reasoned.answer
        made = [each for each in made if each is not agreeing]
        made.append(_Proposal(answer, reasoned.source, True, agreeing.finding if agreeing else None))
    shared = [
        *(reasoned.probability * (reasoned.outcome == outcome) for outcome in ("mention", "read", "unknown")),
        np.log(1.001 - reasoned.probability),
        min(reasoned.hops, 3),
        language == "en",
        kind_of(question) is None,
        reasoned.differs,
        reasoned.may_be_corrected,
        np.log(len(reasoned.attention)),
        _margin(next(iter(findings), None)),
    ]
    rows = []
    for each in made:
        differs = contrast(question, asker, {c.episode for c in each.answer.citations}, memory, models.vectors)
        # The reader may fail to follow a chain. That it finds nothing tells more where the facts lack an asked word.
        silence = min(_margin(each.finding), 0) * bool(differs.missing_words)
        rows.append([*shared, *_signals(each, question, findings, reasoned), *differs.signals(), silence])
    return [each.answer for each in made], np.array(rows, np.float32)


def _fuller(mention: Answer, span: Answer, question: str) -> Answer:
    """Of two that agree. The network's is a whole phrase, but a parse may cut "O negative" in two."""
    more = set(terms(span.text or "")).difference(terms(mention.text or ""))
    return span if more and more.isdisjoint(terms(question)) else mention


def _worth_reading(question: str, reasoned: Reasoned, memory: EpisodicMemory) -> list[Episode]:
    """The likeliest facts, the network's chain, and the facts on either side of the likeliest, in order."""
    asked, attention = set(terms(question)), reasoned.attention

    def promise(fact: Episode) -> tuple[float, int]:
        return 2 * attention[fact] + len(asked.intersection(terms(fact.text))) / (len(asked) or 1), fact.id

    likely = sorted(attention, key=promise)[-FACTS_READ:]
    centre = (reasoned.source or likely[-1]).id
    cited = (citation.episode for citation in reasoned.answer.citations[-FACTS_READ:])
    wanted = {*(fact.id for fact in likely), *cited, memory.preceding(centre), memory.following(centre)}
    return sorted((fact for fact in attention if fact.id in wanted), key=lambda fact: fact.id)


def _span_answer(finding: Finding, question: str, reasoned: Reasoned) -> Answer:
    episode, span = finding.episode, finding.read.span
    sentence = next(each for each in sentence_spans(episode.text) if span[1] <= each[1])
    citation, text = episode.cite(*sentence, span), episode.text[slice(*span)]
    # A correction that does not name its topic is cited after the fact that does.
    is_later = reasoned.source is not None and reasoned.source.id < episode.id
    leans = is_later and set(terms(question)).isdisjoint(terms(episode.text))
    chain = reasoned.answer.citations if leans or episode == reasoned.source else ()
    citations = (*(each for each in chain if (each.episode, each.quote) != (episode.id, citation.quote)), citation)
    steps = (*reasoned.answer.explanation, f"the reader found {text!r} in fact {episode.id}")
    return Answer(text, citation.quote, 0.0, PIPELINE, citations, explanation=steps)


def _margin(finding: Finding | None) -> float:
    return max(finding.read.margin, _NO_MARGIN) if finding else _NO_MARGIN


def _signals(proposal: _Proposal, question: str, findings: Sequence[Finding], reasoned: Reasoned) -> list[float]:
    episode, finding, said = proposal.episode, proposal.finding, set(terms(proposal.answer.text or ""))
    attention = reasoned.attention.get(episode, 0.0)
    rival = next((each for each in findings if each is not finding), None)
    kind = kind_of(question)
    is_value = any(word[0].isdigit() or lemma(word) in _TIME_WORDS for word in words(proposal.answer.text or ""))
    return [
        proposal.by_network,
        finding is not None,
        episode == reasoned.source,
        reasoned.source is not None and episode.id > reasoned.source.id,
        attention,
        np.log(attention + 1e-4),
        _margin(finding),
        _margin(finding) - _margin(rival),
        finding.read.probability if finding else 0.0,
        rival is not None and rival.episode.id > episode.id,
        len(said.intersection(terms(question))) / (len(said) or 1),
        np.log(1 + len(said)),
        kind in ("count", "extent", "when") and not is_value,
        kind in ("who", "whose", "where", "why") and is_value,
    ]
