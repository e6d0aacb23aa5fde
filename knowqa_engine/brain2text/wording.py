"""An answer's phrase and its sentence, each worded to stand alone."""

import re
from dataclasses import replace

from knowqa_engine.answer import Citation
from knowqa_engine.ask.phrasing import with_dates
from knowqa_engine.ask.question import Question
from knowqa_engine.brain2text.clause import source_clause, sure_referent, with_referents
from knowqa_engine.brain2text.composition import Composer
from knowqa_engine.brain2text.filling import Filler
from knowqa_engine.brain2text.guard import changed_meaning
from knowqa_engine.brain2text.mlsu import Mlsu
from knowqa_engine.brain2text.referents import Said
from knowqa_engine.language.dates import dates_in
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.polarity import exception_in, qualified
from knowqa_engine.language.terms import terms
from knowqa_engine.language.tree import Tree, trimmed


def cited(filler: Filler, question: Question) -> Citation:
    """The phrase keeps its "up to" and its "except Monday". In a message, "11am" keeps its "tomorrow"."""
    episode, sentence = filler.chosen.episode, filler.chosen.statement.sentence
    span = sentence.start, sentence.end
    start, end = qualified(episode.text, span, (filler.start, _end_with_exception(filler)))
    for each in dates_in(sentence.text, episode.time.date()) if episode.is_message and question.wants_a_time else ():
        first, last = (sentence.start + offset for offset in each.span)
        between = episode.text[min(last, end) : max(first, start)]
        if not terms(between) and re.fullmatch(r" ?\w* ?", between):
            start, end = min(first, start), max(last, end)
    return episode.cite(*span, (start, end))


def _end_with_exception(filler: Filler) -> int:
    tree, rest = Tree(filler.chosen.statement.sentence), filler.chosen.episode.text[filler.end :]
    exception = exception_in(rest)
    if exception is None or rest[: exception[0]] not in (" ", ", "):
        return filler.end
    markers = (word for word in tree.words if word.start == filler.end + exception[0])
    excepted = trimmed(word for each in markers for word in tree.subtree(tree.parent(each) or each))
    return max([filler.end, *(word.end for word in excepted)])


def phrase(filler: Filler, said: Said, citation: Citation, question: Question, parser: Parser) -> str:
    if filler.text != filler.chosen.episode.text[filler.start : filler.end]:  # a pronoun's referent
        return sure_referent(filler.head, said) or filler.text
    return with_dates(citation, question, parser) if citation.is_message else citation.highlighted().quote


def sentence(said: Said, mlsu: Mlsu, composer: Composer, parser: Parser) -> tuple[str, str]:
    """And how it was made."""
    source, meant = source_clause(said.tree, mlsu), with_referents(said, mlsu)
    composed = composer.compose(meant)
    if fault := changed_meaning(composed, meant, source, parser):
        return source.text, f"the source clause, to avoid {fault}"
    return composed.text, "composed"


def corrected(fact: Citation, correction: Citation, question: Question, parser: Parser) -> tuple[str, str]:
    """The new phrase, whose weekday goes by the fact's tense and not by that of "I meant"; and both sentences."""
    both = f"{fact.quote} {correction.highlighted().quote}"
    said = replace(correction, quote=both, highlight=(len(fact.quote) + 1, len(both)))
    return with_dates(said, question, parser), f"{fact.quote} {correction.quote}"


def dated(text: str, source: Citation, question: Question, parser: Parser) -> str:
    """A message's "tomorrow" stays, since its grammar depends on it, and the date follows in brackets."""
    found = list(dates_in(text, source.time.date())) if source.is_message else []
    said = replace(source, quote=text)
    for start, end in (each.span for each in reversed(found)):
        if (day := with_dates(replace(said, highlight=(start, end)), question, parser)) != text[start:end]:
            text = f"{text[:end]} ({day.rpartition(', ')[2]}){text[end:]}"  # without the weekday again
    return text
