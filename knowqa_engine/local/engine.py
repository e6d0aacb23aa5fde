"""An engine that runs in this process."""

from typing import TYPE_CHECKING

from knowqa_engine import libraries, limits, pacing
from knowqa_engine.engine import Engine
from knowqa_engine.errors import InvalidInput, NotFound
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.local import preloading
from knowqa_engine.local.answering import Answering
from knowqa_engine.local.asking import Notes
from knowqa_engine.local.background import Background
from knowqa_engine.local.consolidation import Consolidation
from knowqa_engine.local.index_cache import IndexCache
from knowqa_engine.local.memory import LocalMemory
from knowqa_engine.models.registry import Models
from knowqa_engine.records import Admission, Chat
from knowqa_engine.settings import Settings
from knowqa_engine.store import chats, memories
from knowqa_engine.store.database import Database

if TYPE_CHECKING:
    from knowqa_engine.local.jobs import Jobs


class LocalEngine(Engine):
    def __init__(self, url: str, settings: Settings) -> None:
        pacing.switch_threads_often()
        self.database = Database(url, settings.timezone)
        self.models = Models(settings)
        self.indexes = IndexCache(self.database, self.models)
        self.consolidation = Consolidation(self.database, self.indexes, self.models)
        self.notes = Notes(self.database, self.indexes)
        self.background: Background | Jobs
        if self.database.is_sqlite:
            self.background = Background(self.consolidation)
        else:
            from knowqa_engine.local import jobs

            self.background = jobs.Jobs(self.database)

    def memory(self, name: str) -> LocalMemory:
        return LocalMemory(name, self)

    def answering(self, memory: str) -> Answering:
        """From the memory and its libraries as they are now."""
        return Answering(memory, self.indexes.visible(memory), self.indexes, self.consolidation, self.models)

    def memories(self) -> list[str]:
        with self.database.read() as connection:
            return sorted(memories.names(connection))  # databases differ in how they order text

    def all_libraries(self) -> list[str]:
        with self.database.read() as connection:
            return memories.libraries(connection)

    def add_library(self, name: str) -> str:
        name = " ".join(limits.filled(name, "library's name").split())
        if known := libraries.named(name, self.all_libraries()):
            return known
        if ":" in limits.filled(libraries.short_name(name), "library's name"):
            raise InvalidInput("A colon marks the name of a chat's memory. Name the library without one.")
        with self.database.write() as connection:
            memories.mark_library(connection, memories.lock(connection, name).id)
            if name not in memories.libraries(connection):
                raise InvalidInput(f"{name!r} is a chat's own memory. Choose another name.")
        return name

    def remove_library(self, name: str) -> None:
        if name not in self.all_libraries():
            raise NotFound(f"There is no library {name!r}. List the libraries to see their names.")
        self.memory(name).clear()
        with self.database.write() as connection:
            memories.mark_library(connection, memories.lock(connection, name).id, is_library=False)
            memories.detach_readers(connection, name)

    def triplets(self, text: str) -> list[Triplet]:
        return extract(self.models.parser.parse([limits.filled(text, "text", limits.MAX_PARSED_CHARS)])[0])

    def chats(self, id: str | None = None) -> list[Chat]:
        with self.database.read() as connection:
            return chats.find(connection, id and limits.checked(id, "chat's id"))

    def save_chat(self, chat: Chat) -> None:
        for what, text in vars(chat).items():
            limits.optional(text, f"chat's {what}")
        with self.database.write() as connection:
            chats.save(connection, chat)

    def describe_chat(self, id: str, title: str, admitted_as: Admission | None) -> None:
        with self.database.write() as connection:
            chats.describe(connection, limits.checked(id, "chat's id"), limits.checked(title, "title"), admitted_as)

    def warm_up(self) -> None:
        preloading.warm_up(self.models)

    def close(self) -> None:
        self.background.close()
        self.notes.close()
        self.database.close()
