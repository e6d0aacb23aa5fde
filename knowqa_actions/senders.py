"""Decides which memory a sender gets."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal
from urllib.parse import quote

from knowqa_actions.settings import ActionSettings
from knowqa_engine import Engine, Memory
from knowqa_engine.libraries import RASA_PREFIX

SPEAKER = "User"  # a private memory has one speaker, and a sender's id would read badly in an answer
# Their sender is one person in every room. Only Google Chat's stock connector tells an action which room it is.
ROOMED_CHANNELS = ("botframework", "hangouts", "mattermost", "rocketchat")


@dataclass(frozen=True)
class Sender:
    memory: Memory
    # A group's members cannot be told apart. All anonymous senders share a memory that only leads to the libraries.
    kind: Literal["person", "group", "anonymous"]

    @property
    def name(self) -> str | None:
        """With no name there are no follow-ups, which would show one client what another had asked."""
        return SPEAKER if self.kind == "person" else None


class Senders:
    def __init__(self, engine: Engine, settings: ActionSettings) -> None:
        self.engine = engine
        self.settings = settings
        self._prepared = lru_cache(10_000)(self._prepare)

    def find(self, channel: str | None, sender_id: str | None, metadata: Any) -> Sender:
        # No channel is trusted for its name alone: a client of Rasa's stock REST channel can claim any name.
        if channel in self.settings.rasa_authenticated_channels and sender_id and sender_id != "default":
            room = _room(channel, metadata if isinstance(metadata, dict) else {})
            if room is not None:
                place = "/".join(quote(part, safe="") for part in (channel, room) if part)
                is_group = channel == "webexteams" or (channel == "telegram" and str(sender_id).startswith("-"))
                return Sender(self._prepared(f"{RASA_PREFIX}{place}:{sender_id}"), "group" if is_group else "person")
        # Named after the libraries, so that assistants with different ones can share an engine.
        digest = hashlib.sha256(repr(sorted(self.settings.rasa_libraries)).encode()).hexdigest()[:12]
        return Sender(self._prepared(f"{RASA_PREFIX}anonymous-{digest}"), "anonymous")

    def _prepare(self, name: str) -> Memory:
        """Makes the memory's libraries those of the setting, so that dropping one there revokes it."""
        memory = self.engine.memory(name)
        attached = set(memory.libraries())
        for library in attached - self.settings.rasa_libraries:
            memory.detach(library)
        for library in self.settings.rasa_libraries - attached:
            memory.attach(library)
        return memory


def _room(channel: str, metadata: dict[str, Any]) -> str | None:
    """Where others read the reply: "" if it goes to the sender alone, and None if that cannot be known."""
    if channel == "slack":
        room = str(metadata.get("out_channel") or "")
        return "" if room.startswith("D") else room  # a direct message
    if channel in ROOMED_CHANNELS:
        return str(metadata["room"] or "") if "room" in metadata else None
    return ""


_senders: Senders | None = None
_opening = threading.Lock()


def senders() -> Senders:
    """Opened on first use, since the action server copies its actions into other processes."""
    global _senders
    with _opening:
        if _senders is None:
            settings = ActionSettings()
            _senders = Senders(Engine.open(), settings)
        return _senders
