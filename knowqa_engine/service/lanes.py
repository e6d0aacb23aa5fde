"""Bounds the work in progress. Questions, uploads and other calls each have a lane, so none starves another."""

import asyncio
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from knowqa_engine.errors import EngineUnavailable
from knowqa_engine.service.failures import Refused
from knowqa_engine.service.protocol import LONG_OPERATIONS
from knowqa_engine.service.settings import ServiceSettings

RETRY_AFTER_SECONDS = 1
MAX_OTHER_CALLS = 256
GPU_ASKERS = 32
ARRIVALS = 8  # files on their way, for each place of an upload: slow senders must not keep others out

Result = TypeVar("Result")


class Places:
    """Used from the event loop only."""

    def __init__(self, name: str, places: int) -> None:
        self.name = name
        self.taken = 0
        self._places = places

    def require_room(self) -> None:
        if self.taken >= self._places:
            busy = EngineUnavailable(f"The engine is busy with other {self.name}. Try again in a moment.")
            raise Refused(429, busy, {"Retry-After": str(RETRY_AFTER_SECONDS)})

    @contextmanager
    def place(self) -> Iterator[None]:
        self.require_room()
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


class Lane(Places):
    def __init__(self, name: str, threads: int, places: int) -> None:
        super().__init__(name, places)
        self._threads = ThreadPoolExecutor(threads, f"knowqa-{name}")

    def start(self, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        return asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def run(self, work: Callable[[], Result]) -> Result:
        with self.place():
            return await self.start(work)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


class Lanes:
    def __init__(self, settings: ServiceSettings, device: str) -> None:
        cores = max(2, os.cpu_count() or 1)
        # A GPU batch fills only if that many questions are under way at once.
        self.questions = Lane("questions", GPU_ASKERS if device == "cuda" else cores, settings.max_questions)
        self.uploads = Lane("uploads", min(cores, 4), settings.max_uploads)
        self.arrivals = Places("uploads", ARRIVALS * settings.max_uploads)
        self.calls = Lane("calls", 8, MAX_OTHER_CALLS)

    def __iter__(self) -> Iterator[Lane]:
        return iter((self.questions, self.uploads, self.calls))

    def of(self, operation: str) -> Lane:
        if operation in LONG_OPERATIONS:
            return self.uploads
        return self.questions if operation in ("ask", "search", "triplets") else self.calls
