"""Clears what a removal leaves in a SQLite file: the log, and copies of rows in the unused space of pages."""

import logging
import threading
import time

import sqlalchemy as sa

PROMPT_BYTES = 16 * 2**20  # a file up to this size is rewritten in about a tenth of a second
DELAY_SECONDS = 3.0
CHECKPOINT_SECONDS = 10.0
REST = 20  # after a vacuum, this many times its length passes before the next

log = logging.getLogger(__name__)


class Scrubber:
    """`secure_delete` zeroes a deleted row, but not the copies it left when it moved between pages. VACUUM does.

    The file's `user_version` is 1 while a vacuum is owed, so that a killed process leaves the debt to the next.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._timer: threading.Timer | None = None
        self._rested = 0.0
        self._scheduling, self._vacuuming = threading.Lock(), threading.Lock()

    def after_removal(self) -> None:
        self._run("PRAGMA user_version=1")
        if self._run("PRAGMA page_count") * self._run("PRAGMA page_size") <= PROMPT_BYTES:
            self._vacuum()
            return
        self.empty_log()
        with self._scheduling:
            if self._timer is None:
                self._timer = threading.Timer(max(DELAY_SECONDS, self._rested - time.monotonic()), self._vacuum_late)
                self._timer.daemon = True
                self._timer.start()

    def after_opening(self) -> None:
        (self.after_removal if self._run("PRAGMA user_version") else self.empty_log)()

    def empty_log(self) -> None:
        # SQLite waits for readers and writers, but gives up at once if another connection is making a checkpoint.
        deadline = time.monotonic() + CHECKPOINT_SECONDS
        while self._run("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                log.warning("Another program holds the database open; its log is emptied when that one ends.")
                return
            time.sleep(0.005)

    def close(self) -> None:
        with self._scheduling:
            timer, self._timer = self._timer, None
        if timer:
            timer.cancel()
            self._vacuum()
        with self._vacuuming:  # waits for one that is under way
            pass

    def _vacuum_late(self) -> None:
        with self._scheduling:
            self._timer = None
        self._vacuum()

    def _vacuum(self) -> None:
        with self._vacuuming:
            started = time.monotonic()
            try:
                self._run("VACUUM")
                self._run("PRAGMA user_version=0")
                self.empty_log()
            except sa.exc.OperationalError as error:  # the removal itself has happened, so its caller is not failed
                log.warning(
                    "The database could not be vacuumed (%s); the next removal or start tries again.", error.orig
                )
            self._rested = started + REST * (time.monotonic() - started)

    def _run(self, statement: str) -> int:
        with self._engine.connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar_one() if result.returns_rows else 0
