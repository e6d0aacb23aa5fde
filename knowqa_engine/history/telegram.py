"""Reads the `result.json` that Telegram Desktop exports for one chat."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from io import BytesIO
from typing import Any

import ijson

from knowqa_engine import zones
from knowqa_engine.documents.limits import Refusal
from knowqa_engine.errors import InvalidInput
from knowqa_engine.history.chat import ELSEWHERE, History, Said, tidied

_ACCOUNT = re.compile(rb'\s*\{\s*"about":\s*"[^"]*Telegram')
_MESSAGES = re.compile(rb'"messages"\s*:\s*\[')
_PEER = re.compile(r"(user|chat|channel)?(\d{1,20})")
_CHANNEL_IDS = -(10**12)  # the Bot API counts channels and supergroups down from here


def read(data: bytes, zone: tzinfo) -> History | None:
    if _ACCOUNT.match(data):
        raise Refusal("it is the export of a whole Telegram account. In one chat's menu, choose Export chat history.")
    if not _is_chat(data):
        return None
    try:
        messages = tidied(_messages(data, zone))
        kind, id = (next(ijson.items(BytesIO(data), name), "") for name in ("type", "id"))
    except (ijson.JSONError, InvalidInput, LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError):
        raise Refusal("this Telegram export is damaged or cut short. Export the chat again, as JSON.") from None
    # A private chat has the other person's id, which all who write to that person share.
    people = sorted({each.author or "" for each in messages}) if kind in ("personal_chat", "bot_chat") else []
    return History(" ".join([f"telegram:{id}", *people]) if isinstance(id, int) else "", messages)


def _is_chat(data: bytes) -> bool:
    first = None
    if data[:100].lstrip().startswith(b"{") and _MESSAGES.search(data, 0, 4096):
        with suppress(ijson.JSONError, ValueError):
            first = next(ijson.items(BytesIO(data), "messages.item"), None)
    return isinstance(first, dict) and first.get("type") in ("message", "service") and {"id", "date"} <= first.keys()


def _messages(data: bytes, zone: tzinfo) -> Iterator[Said]:
    """As a stream: parsed whole, the file takes ten times its size, and stops every other thread meanwhile."""
    topics = set()
    for item in ijson.items(BytesIO(data), "messages.item"):
        if item["type"] != "message":
            topics.add(item["id"])  # each message of a topic looks like a reply to the notice that opened it
            continue
        target = ELSEWHERE if "reply_to_peer_id" in item else item.get("reply_to_message_id")
        yield Said(
            _text(item.get("text") or item.get("text_entities", "")),
            item.get("forwarded_from" if "forwarded_from" in item else "from") or "Deleted Account",
            _time(item, "date", zone),
            _author(str(item.get("from_id"))),
            int(item["id"]),
            None if target is None or target in topics else int(target),
            _time(item, "edited", zone) if item.get("edited") else None,
            "forwarded_from" in item,
        )


def _text(parts: str | list[Any] | dict[str, str]) -> str:
    match parts:
        case str():
            return parts
        case list():
            return "".join(map(_text, parts))
        case {"type": "strikethrough"}:
            return ""
        case {"text": text, "href": address} if address != text:
            return f"{text} ({address})"
    return parts["text"]


def _time(item: dict[str, Any], name: str, zone: tzinfo) -> datetime:
    """Older exports have only the time on the exporter's clock."""
    seconds = item.get(f"{name}_unixtime")
    return zones.checked(
        datetime.fromtimestamp(int(seconds), UTC) if seconds else datetime.fromisoformat(item[name]), zone
    )


def _author(peer: str) -> str | None:
    """As the bot names authors."""
    if not (found := _PEER.fullmatch(peer)):
        return None
    number = int(found[2])
    return f"telegram:{ {'chat': -number, 'channel': _CHANNEL_IDS - number}.get(found[1], number) }"
