"""How a message fits a question apart from its words: who said it, when, and in answer to what."""

import math
from typing import NamedTuple

from knowqa_engine.ask.question import Question
from knowqa_engine.language.dates import Period, dates_in
from knowqa_engine.language.persons import is_personal
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.standing import asks
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.lookup import Lookup
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode


class Circumstances(NamedTuple):
    by_named: bool  # the question names its speaker
    by_other: bool  # it names only other speakers
    by_asker: bool  # the question says "I", and the asker said this
    is_anothers: bool  # both say "I", and mean different people
    in_period: bool
    out_of_period: bool
    only_asks: bool
    length: float
    prompt_lead: float = 0.0  # by how many logits the question that it answers fits better than it does


def circumstances(message: Episode, lookup: Lookup, timeline: Timeline) -> Circumstances:
    question, text = lookup.question, message.text
    by_named = bool(lookup.as_asked(terms(message.speaker or "")))
    names_any = any(term in timeline.names for term in (*question.terms, *lookup.aliases))
    in_period = bool(time_words(message, question))
    return Circumstances(
        by_named,
        names_any and not by_named,
        question.is_personal and message.speaker == question.asker,
        question.is_personal and is_anothers(message, question),
        in_period,
        question.period is not None and not in_period,
        all(asks(text[slice(*span)]) for span in sentence_spans(text)),
        math.log(min(len(text), 600) / 60),
    )


def is_anothers(message: Episode, question: Question) -> bool:
    """Whether somebody else said it of themselves. The words of names cannot tell Anna from Anna Lee; speakers can."""
    asker, text = question.asker, message.text
    return message.speaker != asker and is_personal(text) and not (asker and asker.lower() in text.lower())


def is_about(message: Episode, period: Period) -> bool:
    """Whether any sentence is: by the days that it names, or else by the day of saying."""
    said_on = message.time.date()

    def periods(sentence: str) -> list[Period]:
        named = [each.period for is_past in (False, True) for each in dates_in(sentence, said_on, is_past)]
        return named or [Period(said_on, said_on)]

    return any(
        period.overlaps(each) for span in sentence_spans(message.text) for each in periods(message.text[slice(*span)])
    )


def time_words(message: Episode, question: Question) -> str:
    """The question's words for a time, if the message is of that time: it then as good as has them."""
    asked = question.period
    return question.asking[slice(*asked.span)] if asked and is_about(message, asked.period) else ""
