"""Chooses the messages to read: the best hits, what they answer, and what may correct them."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from knowqa_engine.ask.question import Question
from knowqa_engine.conversation.transcript import Line, transcript
from knowqa_engine.language.standing import is_stated, supposes
from knowqa_engine.language.terms import terms, words
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.circumstances import is_anothers
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search
from knowqa_engine.recall.timeline import REPLY_REACH, Timeline
from knowqa_engine.records import Episode

MAX_CHARS = 1100
HITS = 8
LEADING = 3  # hits that are read with the messages beside them
GAP = 7.0  # logits behind the best hit, past which one is not worth reading
SHORT_CHARS = 100  # a longer message names its own topic, so it is recalled if it matters

_LABEL_CHARS = 12
_CORRECTION_REACH = 4  # messages, within which people put themselves right without naming the topic


def select(search: Search, hits: Sequence[Hit]) -> list[Line]:
    """In the order said. `hits` are those of one memory's messages, best first."""
    chosen: dict[int, Line] = {}
    for line in _by_priority(search, [hit for hit in hits[:HITS] if hit.score > hits[0].score - GAP]):
        if _is_confusable(line.message, search.question):
            continue
        id, held = line.message.id, chosen.get(line.message.id)
        others = sum(len(each.text) + _LABEL_CHARS for each in chosen.values() if each is not held)
        if len(line.text) > len(held.text if held else "") and (not others or others + len(line.text) <= MAX_CHARS):
            chosen[id] = line
    return sorted(_without_opinions([*chosen.values()], search.question), key=lambda line: line.message.order)


def _without_opinions(lines: Sequence[Line], question: Question) -> list[Line]:
    """An opinion or a wish is not read beside a statement that has as much of the question."""
    asked = {
        line.message.id: question.terms.intersection(terms(f"{line.message.speaker or ''} {line.text}"))
        for line in lines
    }
    stated = [asked[line.message.id] for line in lines if is_stated(line.text)]
    return [
        line
        for line in lines
        if not (supposes(line.text, question.terms) and any(each >= asked[line.message.id] > set() for each in stated))
    ]


def exchange(line: Line, lines: Sequence[Line], question: Question, timeline: Timeline) -> str:
    """The transcript of a line and two that it may answer or correct: those beside it, or with some of its words.

    Any other would lend it a topic, so that a correction of something else would seem to answer.
    """
    message, prompt, own = line.message, timeline.prompt(line.message), set(terms(line.text))
    beside = [*timeline.before(message, 1), *timeline.after(message, 1), *(prompt or ())[:1]]
    near = [each for each in timeline.before(message, _CORRECTION_REACH) if each.speaker == message.speaker]

    def bearing(other: Line) -> float:
        said, is_beside = terms(other.text), other.message in beside
        if not (is_beside or other.message in near or own.intersection(said)):
            return 0
        shared = len(question.terms.intersection(said)) / (len(question.terms) or 1)
        return shared + (is_beside and len(line.text) + len(other.text) < 2 * SHORT_CHARS) / 3

    others = nlargest(2, (each for each in reversed(lines) if each is not line and bearing(each) >= 1 / 3), bearing)
    return transcript([each for each in lines if each is line or each in others], question, timeline)[0]


def _by_priority(search: Search, hits: Sequence[Hit]) -> Iterator[Line]:
    timeline = hits[0].index.timeline
    for rank, hit in enumerate(hits):
        yield Line(hit.episode, hit.piece.span)
        if prompt := timeline.prompt(hit.episode):
            yield Line(*prompt)
        if not rank:  # of many versions of one message, the latest may not have been among the best
            yield from (Line(each.episode, each.piece.span) for each in search.restating(hit, hit.asked_terms))
            yield from _taking_up(hit)
        if rank == min(LEADING, len(hits)) - 1:
            for each in hits[:LEADING]:
                beside = [*timeline.after(each.episode, REPLY_REACH), *timeline.before(each.episode, 1)]
                yield from (Line.of(message) for message in beside if len(message.text) <= SHORT_CHARS)


def _taking_up(hit: Hit) -> list[Line]:
    """The later short messages that are most like it: "the library said no", after "we meet in the library"."""
    index = hit.index
    weights = {term: idf(index.frequency(term), hit.lookup.pieces) for term in terms(hit.piece.text)}
    alike = (piece.episode for piece, _ in index.by_words(weights, hit.piece.language, HITS))
    return [Line.of(each) for each in alike if each.order > hit.episode.order and len(each.text) <= SHORT_CHARS][:2]


def _is_confusable(message: Episode, question: Question) -> bool:
    """Whether a reader would take somebody else's "I" for the asker's, as it cannot tell their names apart."""
    names_differ = question.asker and set(words(question.asker)).isdisjoint(words(message.speaker or ""))
    return question.is_personal and not names_differ and is_anothers(message, question)
