"""Messages in the order in which they were said, and which answers which."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, time, timedelta
from operator import attrgetter

from knowqa_engine.language.dates import Period
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.language.standing import asks
from knowqa_engine.language.terms import terms
from knowqa_engine.records import Episode

REPLY_REACH = 2  # messages; an answer that is not marked as one comes this soon after its question
REPLY_TIME = timedelta(hours=24)
MESSAGE_CHARS = 50  # what a message counts for besides its text

_ORDER = attrgetter("order")


class Timeline:
    """An update replaces what readers walk through, so they need no lock."""

    def __init__(self) -> None:
        self.speakers: Counter[str | None] = Counter()
        self.names: set[str] = set()  # the terms of the speakers' names
        self._messages: list[Episode] = []
        self._chars = 0
        self._by_id: dict[int, Episode] = {}
        self._replies: dict[int, list[int]] = {}

    def update(self, removed: Collection[int], added: Iterable[Episode]) -> None:
        gone = [self._by_id.pop(id) for id in removed if id in self._by_id]
        messages = [each for each in self._messages if each.id in self._by_id] if gone else self._messages.copy()
        speakers = self.speakers - Counter(each.speaker for each in gone)
        self._chars -= sum(map(_size, gone))
        for message in added:
            self._chars += _size(message)
            insort(messages, message, key=_ORDER)
            self._by_id[message.id] = message
            speakers[message.speaker] += 1
            if message.reply_to:
                self._replies.setdefault(message.reply_to, []).append(message.id)
        if speakers.keys() != self.speakers.keys():
            self.names = {term for name in speakers for term in terms(name or "")}
        self._messages, self.speakers = messages, speakers

    def latest(self, chars: int) -> set[int] | None:
        """The ids of the last messages of this size in all, or None if that is all of them.

        Those after a gap reach further back, since only their triplets show that a pronoun has lost its person.
        """
        if self._chars <= chars:
            return None
        after_gaps = filter(attrgetter("after_gap"), reversed(self._messages))
        return {*_first(reversed(self._messages), chars), *_first(after_gaps, chars // 2)}

    def before(self, message: Episode, count: int) -> list[Episode]:
        """The nearest first. None is reached across a removed one."""
        at = bisect_left(messages := self._messages, message.order, key=_ORDER)
        run = [message, *reversed(messages[max(at - count, 0) : at])]
        return run[1 : 1 + next((number for number, each in enumerate(run) if each.after_gap), count)]

    def after(self, message: Episode, count: int) -> list[Episode]:
        at = bisect_right(messages := self._messages, message.order, key=_ORDER)
        run = messages[at : at + count]
        return run[: next((number for number, each in enumerate(run) if each.after_gap), count)]

    def followed(self, message: Episode) -> Episode | None:
        """What its pronouns may point into: the message that it is marked as a reply to, or else the one before."""
        if message.reply_to:
            return self._by_id.get(message.reply_to)
        return next(iter(self.before(message, 1)), None)

    def followers(self, message: Episode) -> list[Episode]:
        """Those that may have it as `followed`, whether or not it is held yet."""
        marked = [self._by_id[id] for id in self._replies.get(message.id, ()) if id in self._by_id]
        return marked + self.after(message, 1)

    def replies(self, message: Episode) -> list[Episode]:
        """The messages that may answer it."""
        marked = filter(None, map(self._by_id.get, self._replies.get(message.id, ())[:REPLY_REACH]))
        candidates = {each.id: each for each in (*marked, *self.after(message, REPLY_REACH))}.values()
        return [each for each in candidates if (prompt := self.prompt(each)) and prompt[0].id == message.id]

    def prompt(self, message: Episode) -> tuple[Episode, Span] | None:
        """What it answers: the message that it is marked as a reply to, or else somebody's question just before."""
        if marked := self._by_id.get(message.reply_to or 0):
            return marked, question_in(marked) or sentence_spans(marked.text)[-1]
        for earlier in self.before(message, REPLY_REACH):
            is_anothers = earlier.speaker is None or earlier.speaker != message.speaker
            if is_anothers and message.time - earlier.time < REPLY_TIME and (asked := question_in(earlier)):
                return earlier, asked
        return None

    def during(self, period: Period) -> list[Episode]:
        messages = self._messages
        if not messages:
            return []
        years = range(messages[0].time.year, messages[-1].time.year + 1) if period.is_of_any_year else [0]
        found = []
        for each in map(period.in_year, years):
            zone = messages[-1].time.tzinfo
            first, last = datetime.combine(each.first, time.min, zone), datetime.combine(each.last, time.max, zone)
            found += messages[bisect_left(messages, (first,), key=_ORDER) : bisect_left(messages, (last,), key=_ORDER)]
        return found


def _size(message: Episode) -> int:
    return MESSAGE_CHARS + len(message.text)


def _first(messages: Iterable[Episode], chars: int) -> Iterator[int]:
    for message in messages:
        if (chars := chars - _size(message)) < 0:
            return
        yield message.id


def question_in(message: Episode) -> Span | None:
    """Its last sentence that asks."""
    return next((span for span in reversed(sentence_spans(message.text)) if asks(message.text[slice(*span)])), None)
