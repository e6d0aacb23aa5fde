"""The public interface: an engine, which holds any number of memories."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Self

from knowqa_engine.memory import Memory
from knowqa_engine.records import Chat

if TYPE_CHECKING:
    from knowqa_engine.knowledgebot.triplet import Triplet
    from knowqa_engine.settings import Settings


class Engine(ABC):
    """Safe to share between threads. Several processes may open the same database."""

    @staticmethod
    def open(url: str | None = None, settings: "Settings | None" = None) -> "Engine":
        """Opens a database (`KNOWQA_URL` by default) and brings its schema up to date. Models load on first use.

        An http(s) address is a `knowqa serve`, which is first contacted by the first call.
        """
        from knowqa_engine.settings import Settings

        settings = settings or Settings()
        url = settings.url if url is None else url
        if url.lower().startswith(("http://", "https://")):
            from knowqa_engine.service.client import RemoteEngine

            return RemoteEngine(url, settings.token)  # type: ignore[abstract]
        from knowqa_engine.local.engine import LocalEngine

        return LocalEngine(url, settings)

    @abstractmethod
    def memory(self, name: str) -> Memory:
        """Any string names a memory. It exists once something is written to it."""

    @abstractmethod
    def memories(self) -> list[str]:
        """The names of all memories, libraries included."""

    @abstractmethod
    def triplets(self, text: str) -> "list[Triplet]":
        """What open information extraction finds in a text. Nothing is stored."""

    @abstractmethod
    def chats(self, id: str | None = None) -> list[Chat]:
        """The chats that front ends have saved; only the one with `id`, if given."""

    @abstractmethod
    def save_chat(self, chat: Chat) -> None: ...

    @abstractmethod
    def warm_up(self) -> None:
        """Fetches and loads the models now, so that the first question does not wait for them."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
