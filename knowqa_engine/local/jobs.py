"""Hands consolidation to `knowqa worker`, through Procrastinate's queue in PostgreSQL."""

import logging
from contextlib import AbstractContextManager, nullcontext

import procrastinate

from knowqa_engine.errors import DatabaseUnavailable
from knowqa_engine.store import service
from knowqa_engine.store.database import Database

CONSOLIDATE = "knowqa.consolidate"

log = logging.getLogger(__name__)


class Jobs:
    """What `Background` is on SQLite."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue = procrastinate.App(connector=procrastinate.SyncPsycopgConnector())  # borrows our connections

    def schedule(self, memory: str) -> None:
        lock = f"memory:{memory}"
        try:
            with self._database.write() as connection:
                # Procrastinate's `queueing_lock` would do this too, but a job cannot be retried while its twin waits.
                if not service.job_is_waiting(connection, lock):
                    driver = connection.connection.driver_connection
                    self._queue.configure_task(CONSOLIDATE, lock=lock, connection=driver).defer(memory=memory)
        except (DatabaseUnavailable, procrastinate.exceptions.ConnectorException) as error:
            # The caller's write is stored, so its call must not fail.
            log.warning("Consolidation was not queued, and waits for the workers' next sweep: %s", error)

    def paused(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        pass
