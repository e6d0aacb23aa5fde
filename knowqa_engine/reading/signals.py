"""The signals from which a candidate's chance of being right is estimated."""

import math
import re

import numpy as np

from knowqa_engine.language.terms import terms
from knowqa_engine.reading.steps import Candidate, Inquiry
from knowqa_engine.recall.search import relevance

_NO_MARGIN = -20.0
_NAME_OR_NUMBER = re.compile(r"(?<=\W)[A-ZА-ЯЁ]\w*|\b\d\w*")


def signals(inquiry: Inquiry) -> np.ndarray:
    """A row for each candidate."""
    names = frozenset(terms(" ".join(_NAME_OR_NUMBER.findall(inquiry.question))))
    shared = _question_signals(inquiry, names)
    rows = [
        shared + _reading_signals(inquiry, each) + _recall_signals(inquiry, each) + _cover_signals(inquiry, each, names)
        for each in inquiry.candidates
    ]
    return np.array(rows, np.float32)


def _question_signals(inquiry: Inquiry, names: frozenset[str]) -> list[float]:
    recalled = inquiry.recalled
    return [
        math.log(len(recalled.weights)),
        math.log(min(recalled.passages, 1000)),  # the largest memories in training are about this size
        recalled.coverage(recalled.unknown),
        min(len(recalled.unknown), 4),
        min(len(names & recalled.unknown), 2),
        bool(names),
        inquiry.readings,
        bool(inquiry.relevance),
        inquiry.seconded is not None,
    ]


def _reading_signals(inquiry: Inquiry, candidate: Candidate) -> list[float]:
    others = [other for other in inquiry.proposed if other is not candidate]
    allies = [other.scored.margin for other in others if candidate.agrees_with(other)]
    rivals = [other.scored.margin for other in others if not candidate.agrees_with(other)]
    # A glance that a reading of the whole passage does not confirm was probably misled.
    rereading = [other for other in others if other.rank == candidate.rank and other.reading > candidate.reading]
    return [
        max(candidate.scored.margin, _NO_MARGIN),
        candidate.scored.probability,
        math.log(1.001 - candidate.scored.probability),
        candidate.scored.exactness,
        candidate.excerpt.is_whole,
        candidate.rank == inquiry.seconded,
        min(len(allies), 2),
        max([*allies, _NO_MARGIN]),
        max([*rivals, _NO_MARGIN]),
        candidate.quote in inquiry.checks,
        max(inquiry.checks.get(candidate.quote, 0.0), _NO_MARGIN),
        min(inquiry.checks.values(), default=0.0) if candidate.quote not in inquiry.checks else 0.0,
        bool(rereading),
        sum(other.scored.probability for other in rereading if candidate.agrees_with(other)),
        math.log(1 + len(candidate.text.split())),
        len(inquiry.recalled.as_asked(candidate.words) & inquiry.recalled.weights.keys()) / (len(candidate.words) or 1),
    ]


def _recall_signals(inquiry: Inquiry, candidate: Candidate) -> list[float]:
    hit, hits = candidate.hit, inquiry.recalled.hits
    unread = [score for number, score in enumerate(hit.sentence_scores) if number not in candidate.excerpt.numbers]
    own_logit, weighed = inquiry.relevance.get(candidate.rank, 0.0), inquiry.sentence_relevance
    return [
        math.log(1 + candidate.rank),
        relevance(hit) / sum(inquiry.recalled.weights.values()),
        max((relevance(other) for other in hits if other is not hit), default=0.0) / relevance(hit),
        hit.sentence_scores[candidate.sentence] / (max(hit.sentence_scores) or 1),
        sum(hit.sentence_scores) / (max(hit.sentence_scores) or 1),
        max(unread, default=0.0) / (max(hit.sentence_scores) or 1),
        own_logit,
        own_logit - max(inquiry.relevance.values(), default=0.0),
        candidate.quote in weighed,
        weighed.get(candidate.quote, 0.0),
        weighed[candidate.quote] - max(weighed.values()) if candidate.quote in weighed else 0.0,
    ]


def _cover_signals(inquiry: Inquiry, candidate: Candidate, names: frozenset[str]) -> list[float]:
    recalled, hit = inquiry.recalled, candidate.hit
    asked = recalled.weights.keys()
    sentence = recalled.as_asked(candidate.quote_terms)
    nearby = recalled.as_asked(candidate.nearby_terms)
    passage = recalled.as_asked(hit.terms)
    return [
        *(recalled.coverage(found) for found in (sentence, nearby, passage)),
        *(len(asked & found) / len(asked) for found in (sentence, passage)),
        *(min(len(asked & found), 6) for found in (sentence, passage)),
        *(min(len(names - found), 2) for found in (nearby, passage)),
        max((recalled.weights[term] for term in asked - passage), default=0.0) / max(recalled.weights.values()),
        len(sentence & (asked | candidate.words)) / (len(sentence) or 1),
    ]
