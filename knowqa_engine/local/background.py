"""Consolidates in a thread, in the gaps between calls."""

import atexit
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from knowqa_engine.consolidation import Consolidation

QUIET_SECONDS = 0.5
# Under calls that never pause, a small batch still runs this often.
PATIENCE_SECONDS = 5.0
BATCH_CHARS = 3000
RETRY_SECONDS = 60.0

log = logging.getLogger(__name__)


class Background:
    """SQL says what is left to learn, so work that a kill cut short is taken up by the next engine to open."""

    def __init__(self, consolidation: Consolidation) -> None:
        self._consolidation = consolidation
        self._calls: set[object] = set()
        self._last_call = time.monotonic()
        self._wanted = threading.Event()
        self._wanted.set()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="knowqa-consolidation", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # torch aborts the process if Python ends while a thread is inside it

    def schedule(self, memory: str) -> None:
        self._wanted.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Marks a call that somebody is waiting for."""
        self._calls.add(call := object())
        try:
            yield
        finally:
            self._last_call = time.monotonic()
            self._calls.remove(call)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stopped.set()
        self._wanted.set()
        self._thread.join()

    def _work(self) -> None:
        while self._wanted.wait() and self._wait_for_gap():
            self._wanted.clear()
            try:
                behind = self._consolidation.behind()
                while behind:  # in turns, so that one long document does not hold up other memories
                    behind = [name for name in behind if self._wait_for_gap() and self._step(name)]
            except Exception:
                log.exception("Consolidation failed, and will be tried again.")
                self._stopped.wait(RETRY_SECONDS)
                self._wanted.set()
            if self._stopped.is_set():
                return

    def _step(self, memory: str) -> bool:
        return self._consolidation.step(memory, BATCH_CHARS)

    def _wait_for_gap(self) -> bool:
        """False once the engine is closing."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (now := time.monotonic()) < deadline and (self._calls or now - self._last_call < QUIET_SECONDS):
            if self._stopped.wait(QUIET_SECONDS / 5):
                break
        return not self._stopped.is_set()
