"""Clears what a removal leaves in a SQLite file: the log, and copies of rows in the unused space of pages."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa

PROMPT_BYTES = 16 * 2**20  # a file up to this size is rewritten in about a tenth of a second
DELAY_SECONDS = 3.0
REST = 20  # after a vacuum, this many times its length passes before the next
# A checkpoint keeps all writers out while it waits for a reader, and a backup may read for minutes.
ATTEMPT_MS = 50
PATIENCE_SECONDS = 0.4
RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


class _Later:
    """Runs a job once, however often that is asked for in the meantime."""

    def __init__(self, job: Callable[[], object]) -> None:
        self._job = job
        self._timer: threading.Timer | None = None
        self._closed = False
        self._scheduling, self._running = threading.Lock(), threading.Lock()

    @property
    def is_due(self) -> bool:
        return self._timer is not None

    def schedule(self, seconds: float) -> None:
        with self._scheduling:
            if self._timer is None and not self._closed:
                self._timer = threading.Timer(seconds, self._run)
                self._timer.daemon = True
                self._timer.start()

    def close(self) -> None:
        """Runs it now if it is due, and waits if it is under way."""
        self._closed = True
        self._run()

    def _run(self) -> None:
        with self._running:
            with self._scheduling:
                timer, self._timer = self._timer, None
            if timer:
                timer.cancel()
                self._job()


class Scrubber:
    """`secure_delete` zeroes a deleted row, but not the copies it left when it moved between pages. VACUUM does.

    The file's `user_version` is 1 while a vacuum is owed, so that a killed process leaves the debt to the next.
    Nothing here raises: the removal itself has happened.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._rested = 0.0
        self._vacuuming = threading.Lock()
        self._late_vacuum, self._late_checkpoint = _Later(self._vacuum), _Later(lambda: self.empty_log(0))

    def after_removal(self) -> None:
        is_small = False
        with suppress(sa.exc.OperationalError):
            self._run("PRAGMA user_version=1")
            is_small = self._run("PRAGMA page_count") * self._run("PRAGMA page_size") <= PROMPT_BYTES
        if is_small:
            self._vacuum()
        else:
            self.empty_log()
            self._late_vacuum.schedule(max(DELAY_SECONDS, self._rested - time.monotonic()))

    def after_opening(self) -> None:
        self.empty_log(0)
        if self._run("PRAGMA user_version"):
            self.after_removal()

    def empty_log(self, patience: float = PATIENCE_SECONDS) -> None:
        """While a reader or a writer is in the way for longer, it is tried again in the background."""
        if self._late_checkpoint.is_due:
            patience = 0
        deadline = time.monotonic() + patience
        while not self._checkpoint(ATTEMPT_MS if patience else 0):
            if time.monotonic() > deadline:
                self._late_checkpoint.schedule(RETRY_SECONDS)
                return
            time.sleep(ATTEMPT_MS / 2000)

    def close(self) -> None:
        self._late_vacuum.close()
        self._late_checkpoint.close()

    def _checkpoint(self, milliseconds: int) -> bool:
        with suppress(sa.exc.OperationalError), self._engine.connect() as connection:
            usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
            connection.exec_driver_sql(f"PRAGMA busy_timeout={milliseconds}")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={usual}")
        return False

    def _vacuum(self) -> None:
        with self._vacuuming:
            started = time.monotonic()
            try:
                self._run("VACUUM")
                self._run("PRAGMA user_version=0")
            except sa.exc.OperationalError as error:
                log.warning(
                    "The database could not be vacuumed (%s); the next removal or start tries again.", error.orig
                )
            self._rested = started + REST * (time.monotonic() - started)
        self.empty_log()

    def _run(self, statement: str) -> int:
        with self._engine.connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar_one() if result.returns_rows else 0
