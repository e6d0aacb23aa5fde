"""Reads the user's message from Rasa's tracker."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from rasa_sdk import Tracker

SAVE_INTENT = "remember"

_INTENT = re.compile(r"^/\w+(@[\d.]+)?(\{.*\})?\s*", re.DOTALL)  # Rasa's "/intent{entities}", as buttons send it


@dataclass(frozen=True)
class Message:
    text: str
    id: str | None
    metadata: Any
    time: datetime | None

    @property
    def save_payload(self) -> str:
        """Names the message and does not repeat it, since a Telegram button holds 64 bytes."""
        tag = hashlib.sha256(str(self.id).encode()).hexdigest()[:16]
        return f'/{SAVE_INTENT}{{"knowqa_message":"{tag}"}}'


def latest_message(tracker: Tracker) -> Message:
    """After a press of Save, it is the message that was offered, if the conversation still has it."""
    latest, events = tracker.latest_message or {}, [each for each in tracker.events if each.get("event") == "user"]
    typed, metadata = (latest.get("text") or "").strip(), latest.get("metadata")
    if text := _words(typed) or next(tracker.get_latest_entity_values("text"), ""):
        return Message(str(text), latest.get("message_id"), metadata, _time(events[-1]) if events else None)
    earlier = (Message(_words(each.get("text")), each.get("message_id"), metadata, _time(each)) for each in events)
    return next((each for each in earlier if each.save_payload == typed), Message("", None, metadata, None))


def _words(typed: str | None) -> str:
    return _INTENT.sub("", (typed or "").strip())


def _time(event: dict[str, Any]) -> datetime | None:
    return datetime.fromtimestamp(event["timestamp"], UTC) if event.get("timestamp") else None
