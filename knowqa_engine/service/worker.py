"""`knowqa worker`: runs the consolidation jobs of a PostgreSQL database."""

import asyncio
import logging

import procrastinate
from psycopg.conninfo import make_conninfo

from knowqa_engine.engine import Engine
from knowqa_engine.errors import DatabaseUnavailable, InvalidSettings
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.local.jobs import CONSOLIDATE
from knowqa_engine.service.settings import ServiceSettings

RETRY = procrastinate.RetryStrategy(max_attempts=5, exponential_wait=2)  # after 2, 4, ... 32 seconds

log = logging.getLogger(__name__)


def work() -> None:
    timeout = ServiceSettings().worker_timeout
    with Engine.open() as engine:
        if not isinstance(engine, LocalEngine) or engine.database.is_sqlite:
            raise InvalidSettings(
                "A worker needs a PostgreSQL KNOWQA_URL. On SQLite the engine consolidates by itself, and needs none."
            )
        log.info("The worker is waiting for jobs.")
        try:
            queue(engine, timeout).run_worker()
        except procrastinate.exceptions.ConnectorException as error:
            raise DatabaseUnavailable("The worker lost its database. Start it again once that is back.") from error


def queue(engine: LocalEngine, timeout: int) -> procrastinate.App:
    address = make_conninfo(**engine.database.connection_arguments)
    beat = timeout // 3
    app = procrastinate.App(
        connector=procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=4),
        # The episodes say what is left to learn, so the queue needs no history.
        worker_defaults={"delete_jobs": "always", "update_heartbeat_interval": beat, "stalled_worker_timeout": timeout},
    )

    @app.task(name=CONSOLIDATE, retry=RETRY)
    def consolidate(memory: str) -> None:
        # One batch a job, so that a long document does not hold up other memories.
        if engine.consolidation.step(memory):
            engine.background.schedule(memory)

    @app.periodic(cron=f"* * * * * */{min(beat, 30)}")
    @app.task(name="knowqa.sweep", queueing_lock="sweep", priority=1)
    async def sweep(timestamp: int) -> None:
        """Takes up the jobs of dead workers, and work that has no job, as after a crash or a new model."""
        for job in await app.job_manager.get_stalled_jobs(task_name=CONSOLIDATE, seconds_since_heartbeat=timeout):
            log.warning("Job %s lost its worker, and is queued again.", job.id)
            await app.job_manager.retry_job(job)
        for memory in await asyncio.to_thread(engine.consolidation.behind):
            await asyncio.to_thread(engine.background.schedule, memory)

    return app
