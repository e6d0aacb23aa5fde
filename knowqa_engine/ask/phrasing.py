"""Words a phrase of a message so that it stands alone: with its denial, and with a date for "tomorrow"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from types import ModuleType

from knowqa_engine.answer import Citation
from knowqa_engine.ask.question import Question
from knowqa_engine.language.dates import CALENDARS, Dated, dates_in
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.polarity import affirmed
from knowqa_engine.language.ud import Sentence, Word


def phrase_of(citation: Citation, question: Question, parser: Parser) -> str:
    """Its highlight, unless that is denied."""
    if citation.highlight and not question.is_negated:
        citation = replace(citation, highlight=affirmed(citation.quote, (0, len(citation.quote)), citation.highlight))
    return with_dates(citation, question, parser)


def with_dates(citation: Citation, question: Question, parser: Parser) -> str:
    quote, said_on, calendar = citation.quote, citation.time.date(), CALENDARS[question.language]
    start, end = citation.highlight or (0, len(quote))
    verbs: list[Word] = []
    asking: list[Word] = []
    found = dates_in(quote[start:end], said_on)
    if any(each.form != "stated" and (each.names_weekday or each.shift > 0) for each in found):
        verbs, asking = map(_finite_verbs, parser.parse([quote, question.asking]))
    is_past = any(verb.feature("Tense") == "Past" for verb in verbs)
    # "The bins go out on Friday" is about every week, unless the question is "when did they?".
    is_once = question.says_date or any(verb.feature("Tense") == "Past" for verb in asking)
    is_habit = bool(re.search(calendar.HABITUAL, quote, re.IGNORECASE)) or (
        not is_once and any(verb.upos == "VERB" and verb.feature("Tense") == "Pres" for verb in verbs)
    )
    text, at = "", start
    for each in dates_in(quote, said_on, is_past):
        first, last = max(each.span[0], start), min(each.span[1], end)
        stays = {
            "stated": True,
            "vague": not question.wants_a_time,
            "weekday": is_habit or (not question.says_date and 0 <= (each.period.first - question.today).days < 7),
            "counted": each.shift > 0 and (is_habit or not question.wants_a_time),  # "refunds come in three days"
        }
        if first < last and not stays.get(each.form):
            text += quote[at:first] + _worded(each, quote[slice(*each.span)], said_on, calendar)
            at = last
    return text + quote[at:end]


def day_in_words(day: date, language: str) -> str:
    return _day(day, CALENDARS[language])


def _finite_verbs(sentences: Sequence[Sentence]) -> list[Word]:
    return [word for sentence in sentences for word in sentence.words if word.feature("VerbForm") == "Fin"]


def _day(day: date, calendar: ModuleType) -> str:
    return f"{day.day} {calendar.MONTHS_OF_A_DAY[day.month - 1]} {day.year}"


def _worded(dated: Dated, said: str, said_on: date, calendar: ModuleType) -> str:
    first = dated.period.first
    day = _day(first, calendar)
    if dated.form == "vague":
        return str(calendar.AS_OF.format(said, _day(said_on, calendar)))
    if dated.names_weekday:
        return f"{calendar.WEEKDAYS[first.weekday()]}, {day}"
    if dated.unit == "week" and dated.form == "shifted" and dated.shift in calendar.WEEKS:
        return str(calendar.WEEKS[dated.shift].format(_day(said_on, calendar)))
    return {
        "day": day,
        "week": calendar.AROUND.format(day),
        "weekend": calendar.WEEKEND.format(day),
        "month": f"{calendar.MONTHS[first.month - 1]} {first.year}",
        "year": str(first.year),
    }[dated.unit]
