"""Decides which memory a sender gets."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from knowqa_actions.settings import PREFIX, ActionSettings
from knowqa_engine import Engine, Memory

SPEAKER = "User"  # a private memory has one speaker, and a sender's id would read badly in an answer


@dataclass(frozen=True)
class Sender:
    memory: Memory
    private: bool  # if not, the memory only leads to the libraries, and all such senders share it

    @property
    def name(self) -> str | None:
        """With no name there are no follow-ups, which would show one client what another had asked."""
        return SPEAKER if self.private else None


class Senders:
    def __init__(self, engine: Engine, settings: ActionSettings) -> None:
        self.engine = engine
        self.settings = settings
        self._prepared = lru_cache(10_000)(self._prepare)

    def find(self, channel: str | None, sender_id: str | None) -> Sender:
        # No channel is trusted for its name alone: a client of Rasa's stock REST channel can claim any name.
        if channel in self.settings.rasa_authenticated_channels and sender_id and sender_id != "default":
            return Sender(self._prepared(f"{PREFIX}{quote(channel, safe='')}:{sender_id}"), private=True)
        # Named after the libraries, so that assistants with different ones can share an engine.
        digest = hashlib.sha256(repr(sorted(self.settings.rasa_libraries)).encode()).hexdigest()[:12]
        return Sender(self._prepared(f"{PREFIX}anonymous-{digest}"), private=False)

    def _prepare(self, name: str) -> Memory:
        """Makes the memory's libraries those of the setting, so that dropping one there revokes it."""
        memory = self.engine.memory(name)
        attached = set(memory.libraries())
        for library in attached - self.settings.rasa_libraries:
            memory.detach(library)
        for library in self.settings.rasa_libraries - attached:
            memory.attach(library)
        return memory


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
