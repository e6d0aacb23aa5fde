"""Reads the user's message from Rasa's tracker."""

import hashlib
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from rasa_sdk import Tracker

SAVE_INTENT, WRONG_INTENT = "remember", "wrong"

_INTENT = re.compile(r"^/\w+(@[\d.]+)?(\{.*\})?\s*", re.DOTALL)  # Rasa's "/intent{entities}", as buttons send it


@dataclass(frozen=True)
class Message:
    text: str
    id: str | None
    metadata: Any
    time: datetime | None
    is_wrong: bool = False  # it is a question, and Wrong was pressed under its answer
    corrects: "Message | None" = None  # it comes right after such a press
    previous_id: str | None = None  # of the message before, or of the one that a press before it named

    def payload(self, intent: str) -> str:
        """Names the message and does not repeat it, since a Telegram button holds 64 bytes."""
        tag = hashlib.sha256(str(self.id).encode()).hexdigest()[:16]
        return f'/{intent}{{"knowqa_message":"{tag}"}}'


def latest_message(tracker: Tracker) -> Message:
    """After a press of a button, it is the message that the button names, if the conversation still has it."""
    latest, events = tracker.latest_message or {}, [each for each in tracker.events if each.get("event") == "user"]
    if text := _words(latest.get("text")) or next(tracker.get_latest_entity_values("text"), ""):
        time, before = _time(events[-1]) if events else None, _named_by(events[-2], events) if events[1:] else None
        corrects = before if before and before.is_wrong else None
        previous_id = before.id if before else events[-2].get("message_id") if events[1:] else None
        message = Message(str(text), latest.get("message_id"), latest.get("metadata"), time)
        return replace(message, corrects=corrects, previous_id=previous_id)
    return _named_by(latest, events) or Message("", None, latest.get("metadata"), None)


def _named_by(press: dict[str, Any], events: list[dict[str, Any]]) -> Message | None:
    typed = (press.get("text") or "").strip()
    for each in events if _INTENT.match(typed) else ():
        message = Message(_words(each.get("text")), each.get("message_id"), press.get("metadata"), _time(each))
        if typed in map(message.payload, (SAVE_INTENT, WRONG_INTENT)):
            return replace(message, is_wrong=typed == message.payload(WRONG_INTENT))
    return None


def _words(typed: str | None) -> str:
    return _INTENT.sub("", (typed or "").strip())


def _time(event: dict[str, Any]) -> datetime | None:
    return datetime.fromtimestamp(event["timestamp"], UTC) if event.get("timestamp") else None
