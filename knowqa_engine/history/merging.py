"""Finds the stored history that an export continues, and what is new in it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from knowqa_engine.history.chat import History, Said
from knowqa_engine.pacing import paced

_TELLING_CHARS = 20  # a text this long that each side has once is the same message
_ZONE_STEP, _ZONES_APART = 15, 26 * 60  # minutes


@dataclass(frozen=True)
class Stored:
    """The `number` of each message is its id."""

    id: int
    chat: str
    messages: Sequence[Said]
    gaps: Collection[int]  # the minutes of the messages that were removed from it


@dataclass(frozen=True)
class Addition:
    document_id: int | None  # None for a chat that is new
    messages: Sequence[Said]
    known: dict[int, int]  # the ids of the export's other messages, by their numbers


def minute_of(time: datetime) -> int:
    """Android's WhatsApp gives no seconds."""
    return int(time.timestamp()) // 60


def addition(history: History, stored: Iterable[Stored]) -> Addition:
    """Messages are told by time and text: their numbers and the speakers' names depend on whose phone exported them."""
    for earlier in stored:
        shifts = _shifts(history.messages, earlier.messages)
        twins = _twins(history.messages, earlier.messages, shifts)
        if (history.chat and history.chat == earlier.chat) or _overlap(history.messages, earlier.messages, twins):
            pairs = ((history.messages[place].number, twin.number) for place, twin in twins.items())
            known = {number: id for number, id in pairs if number is not None and id is not None}
            others = [each for place, each in enumerate(history.messages) if place not in twins]
            return Addition(earlier.id, _new(others, earlier, shifts), known)
    return Addition(None, history.messages, {})


def _shifts(ours: Sequence[Said], theirs: Sequence[Said]) -> list[int]:
    """By how many minutes the two clocks differ, as when the exports were made in different zones."""

    def once(messages: Sequence[Said]) -> dict[str, datetime]:
        counts = Counter(each.text for each in messages)
        return {
            each.text: each.time for each in messages if counts[each.text] == 1 and len(each.text) >= _TELLING_CHARS
        }

    one, other = once(ours), once(theirs)
    found = Counter(minute_of(other[text]) - minute_of(one[text]) for text in one.keys() & other.keys())
    likely = (shift for shift, count in found.most_common() if count > 1)
    return list(dict.fromkeys([*(each for each in likely if each % _ZONE_STEP == 0 and abs(each) <= _ZONES_APART), 0]))


def _twins(ours: Sequence[Said], theirs: Sequence[Said], shifts: Sequence[int]) -> dict[int, Said]:
    """The stored message for each place in the export that has one."""
    free: defaultdict[tuple[int, str], list[Said]] = defaultdict(list)
    for each in paced(reversed(theirs)):
        free[minute_of(each.time), each.text].append(each)
    twins = {}
    for place, each in enumerate(paced(ours)):
        keys = ((minute_of(each.time) + shift, each.text) for shift in shifts)
        if same := next(filter(None, map(free.get, keys)), None):
            twins[place] = same.pop()
    return twins


def _overlap(ours: Sequence[Said], theirs: Sequence[Said], twins: dict[int, Said]) -> bool:
    """Whether most messages are the same for as long as both run. Two chats may share a few, as forwards."""

    def within(these: Sequence[Said], those: Sequence[Said]) -> int:
        first, last = min(each.time for each in those), max(each.time for each in those)
        return sum(first <= each.time <= last for each in these)

    return bool(twins) and 2 * len(twins) > min(within(ours, theirs), within(theirs, ours))


def _new(others: Sequence[Said], earlier: Stored, shifts: Sequence[int]) -> list[Said]:
    """What was removed stays away. A message that was edited since is said anew, at the time of the edit."""
    sent = {(each.time, each.author) for each in earlier.messages if each.author}
    said = {(each.author, each.text) for each in earlier.messages}
    new = []
    for each in others:
        if any(minute_of(each.time) + shift in earlier.gaps for shift in shifts):
            continue
        if (each.time, each.author) not in sent:
            new.append(each)
        elif each.edited and (each.author, each.text) not in said:
            new.append(replace(each, time=each.edited))
    return new
