"""Chooses what Brain2Text knows of a memory for a question: all of it, or what the question's words recall."""

from collections.abc import Iterator
from dataclasses import replace

from knowqa_engine.ask.question import Question
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.lookup import look_up
from knowqa_engine.recall.messages import of_the_period
from knowqa_engine.recall.search import RERANKED
from knowqa_engine.recall.timeline import REPLY_REACH
from knowqa_engine.records import Episode

_LATEST = 4  # messages with the question's rarest words


def recalled_passages(question: Question, documents: TextIndex, models: Models) -> list[Episode]:
    weights = look_up(question, question.language, [documents], models).searched
    return [piece.episode for piece, _ in documents.by_words(weights, question.language, RERANKED)]


def recalled_knowledge(question: Question, documents: TextIndex, facts: TextIndex, models: Models) -> Knowledge:
    """Learned for this one question."""
    found = {each.id: each for each in recalled_passages(question, documents, models)}
    found |= {each.id: each for each in _recalled_messages(question, facts, models)}
    for message in [each for each in found.values() if each.is_message]:
        # With the message before it left out, it would be read against an earlier one.
        if (earlier := facts.timeline.followed(message)) and earlier.id not in found:
            found[message.id] = replace(message, after_gap=True)
    return Knowledge.of(found.values(), models.parser)


def _recalled_messages(question: Question, facts: TextIndex, models: Models) -> Iterator[Episode]:
    """Each with the one that its pronouns point into, and those that may go on about it."""
    language, lookup = question.language, look_up(question, question.language, [facts], models)
    best = [piece for piece, _ in facts.by_words(lookup.searched, language, RERANKED)]
    known = sorted(question.terms - lookup.unknown, key=lambda term: (facts.frequency(term), term))
    latest = [piece for count in {2, len(known)} for piece in facts.latest(known[:count], language, _LATEST)]
    for piece in (*best, *latest, *of_the_period(question, facts, best, RERANKED)):
        yield from filter(None, (facts.timeline.followed(piece.episode), piece.episode))
        yield from facts.timeline.after(piece.episode, REPLY_REACH)
