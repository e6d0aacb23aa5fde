"""What a chat export is turned into: messages, each with its speaker and time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from knowqa_engine.documents.limits import MAX_ROWS, MAX_TEXT_CHARS, Refusal, require_within
from knowqa_engine.limits import MAX_FACT_CHARS, MAX_NAME_CHARS
from knowqa_engine.pacing import paced

ELSEWHERE = -1  # the number of no message

# Control characters, and the marks of writing direction that messengers put around names.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_SPACES = re.compile(r"[^\S\n]+")
_PART = re.compile(rf"(?s)\S.{{0,{MAX_FACT_CHARS - 1}}}(?!\S)|\S{{{MAX_FACT_CHARS}}}")


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    speaker: str
    time: datetime
    author: str | None = None
    number: int | None = None  # in its export
    reply_to: int | None = None  # a number, which may be that of no message here
    edited: datetime | None = None
    is_forwarded: bool = False  # by `author`, and first said by `speaker`


@dataclass(frozen=True)
class History:
    chat: str  # the same in each export of one chat, or "" if the export does not tell
    messages: tuple[Said, ...]
    warnings: tuple[str, ...] = ()


def tidied(messages: Iterable[Said]) -> tuple[Said, ...]:
    """Those that have text, with none longer than a fact may be."""
    kept: list[Said] = []
    chars = 0
    for each in paced(messages):
        require_within(chars := chars + len(each.text), MAX_TEXT_CHARS, "characters of text")
        kept += _parts(each)
        require_within(len(kept), MAX_ROWS, "messages")
    if not kept:
        raise Refusal("this chat export has no text messages. Check that it is the right chat and period.")
    return tuple(kept)


def without(history: History, opted_out: Mapping[str, str]) -> History:
    """Leaves out these authors, each given with a name. Only a name tells their words in a forward, or in WhatsApp."""
    as_exported = {each.speaker for each in history.messages if each.author in opted_out and not each.is_forwarded}
    names = {name.casefold() for name in (*opted_out.values(), *as_exported)}
    kept, follows_gap = [], False
    for each in paced(history.messages):
        is_named = (each.is_forwarded or not each.author) and each.speaker.casefold() in names
        if not (is_withheld := each.author in opted_out or is_named):
            kept.append(replace(each, reply_to=ELSEWHERE) if follows_gap and each.reply_to is None else each)
        follows_gap = is_withheld
    if not kept:
        raise Refusal("all its messages are from members who have opted out.")
    if left_out := len(history.messages) - len(kept):
        warning = f"Messages left out because their writers have opted out: {left_out:,}."
        return History(history.chat, tuple(kept), (*history.warnings, warning))
    return history


def _parts(message: Said) -> Iterator[Said]:
    speaker = " ".join(_plain(message.speaker).split())[:MAX_NAME_CHARS] or "?"
    for part in _PART.findall(_plain(message.text)):
        yield replace(message, text=part.rstrip(), speaker=speaker)


def _plain(text: str) -> str:
    return _SPACES.sub(" ", _UNSEEN.sub("", text))
