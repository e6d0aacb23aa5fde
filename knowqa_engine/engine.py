"""The public interface: an engine, which holds any number of memories."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

from knowqa_engine.memory import Memory
from knowqa_engine.records import Admission, Chat

if TYPE_CHECKING:
    from knowqa_engine.knowledgebot.triplet import Triplet
    from knowqa_engine.settings import Settings


class Opener(Protocol):
    def __call__(self, url: str | None = None, settings: "Settings | None" = None) -> "Engine": ...


class Engine(ABC):
    """Safe to share between threads. Several processes may open the same database."""

    open: ClassVar[Opener]  # `opening.open_engine`, set by the package: the interface imports no implementation

    @abstractmethod
    def memory(self, name: str) -> Memory:
        """Any string names a memory. It exists once something is written to it."""

    @abstractmethod
    def memories(self) -> list[str]:
        """The names of all memories, libraries included."""

    @abstractmethod
    def all_libraries(self) -> list[str]:
        """The memories that may be shared: those added as libraries, and those attached as one, but no chat's."""

    @abstractmethod
    def add_library(self, name: str) -> str:
        """Returns the name of its memory, which is that of the library that has this name already, if one has."""

    @abstractmethod
    def remove_library(self, name: str) -> None:
        """Clears a library and detaches it from every memory."""

    @abstractmethod
    def triplets(self, text: str) -> "list[Triplet]":
        """What open information extraction finds in a text. Nothing is stored."""

    @abstractmethod
    def chats(self, id: str | None = None) -> list[Chat]:
        """The chats that front ends have saved; only the one with `id`, if given."""

    @abstractmethod
    def save_chat(self, chat: Chat) -> None: ...

    @abstractmethod
    def describe_chat(self, id: str, title: str, admitted_as: Admission | None) -> None:
        """Unlike `save_chat`, it cannot undo a decision that was made meanwhile."""

    @abstractmethod
    def warm_up(self) -> None:
        """Fetches and loads the models now, so that the first question does not wait for them."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
