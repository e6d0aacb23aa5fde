"""Consolidates in a thread."""

import atexit
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from knowqa_engine import pacing
from knowqa_engine.errors import KnowqaError
from knowqa_engine.local.consolidation import Consolidation

# Work starts after a pause, so that a process that makes one call and ends does none. It does not wait for ever.
QUIET_SECONDS = 0.5
PATIENCE_SECONDS = 3.0
BATCH_CHARS = 10_000  # closing waits for a batch
RETRY_SECONDS = 60.0

log = logging.getLogger(__name__)


class Background:
    """SQL says what is left to learn, so work that a kill cut short is taken up by the next engine to open."""

    def __init__(self, consolidation: Consolidation) -> None:
        self._consolidation = consolidation
        self._pauses: set[object] = set()
        self._failed = False
        self._wanted = threading.Event()
        self._wanted.set()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="knowqa-consolidation", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # the process aborts if Python ends while a thread is inside a model

    def schedule(self, memory: str) -> None:
        self._wanted.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a caller that consolidates by itself, so that no batch is learned twice."""
        self._pauses.add(pause := object())
        try:
            yield
        finally:
            self._pauses.remove(pause)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stopped.set()
        self._wanted.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopped.is_set():
            self._wanted.wait()
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not self._stopped.wait(QUIET_SECONDS):
                if pacing.quiet_for(QUIET_SECONDS) or time.monotonic() > deadline:
                    self._catch_up()
                    break
            if self._failed:
                self._stopped.wait(RETRY_SECONDS)
                self._wanted.set()

    def _catch_up(self) -> None:
        """In turns, so that neither a long document nor one that fails holds up other memories."""
        self._failed = False
        behind = self._behind()
        while behind:
            behind = [name for name in behind if self._step(name)]
            if behind and self._wanted.is_set():
                behind = self._behind()

    def _behind(self) -> list[str]:
        self._wanted.clear()
        with self._retried_later():
            return self._consolidation.behind()
        return []

    def _step(self, memory: str) -> bool:
        while self._pauses and not self._stopped.wait(QUIET_SECONDS):
            pass
        with self._retried_later():
            return not self._stopped.is_set() and self._consolidation.step(memory, BATCH_CHARS)
        return False

    @contextmanager
    def _retried_later(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._failed:
                is_bug = not isinstance(error, KnowqaError)
                log.error("Consolidation failed, and will be tried again: %s", error, exc_info=is_bug)
            self._failed = True
