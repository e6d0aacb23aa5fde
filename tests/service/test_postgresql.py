"""The job queue, the worker, and a database that goes away."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from knowqa_engine import DatabaseUnavailable, Engine, InvalidSettings
from knowqa_engine.service import worker
from tests.contract.samples import DRAWER, FEES, SHED, texts
from tests.service import servers


@pytest.fixture
def url(postgresql):
    return postgresql.new_database()


@pytest.fixture
def sql(url):
    with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
        yield connection.execute


def jobs(sql, columns="lock, status"):
    return sql(f"SELECT {columns} FROM procrastinate_jobs WHERE lock IS NOT NULL ORDER BY id").fetchall()


def test_engines_that_start_together_migrate_once(url):
    programs = [servers.running("documents", settings={"url": url}) for _ in range(2)]
    with programs[0] as first, programs[1] as second:
        assert (first.wait(), second.wait()) == (0, 0)


def test_a_memory_has_one_waiting_job_under_its_own_lock(engine, sql):
    for name, text in (("a", FEES), ("a", DRAWER), ("b", FEES)):
        engine.memory(name).add_text(text, "notes")
    assert jobs(sql) == [("memory:a", "todo"), ("memory:b", "todo")]


def test_a_failed_job_is_retried(engine, sql):
    engine.memory("a").add_text(FEES, "fees")
    sql("ALTER TABLE triplets RENAME TO hidden")
    worker.queue(engine, 30).run_worker(wait=False)
    assert jobs(sql, "status, attempts") == [("todo", 1)]
    sql("ALTER TABLE hidden RENAME TO triplets; UPDATE procrastinate_jobs SET scheduled_at = NULL")
    worker.queue(engine, 30).run_worker(wait=False)
    assert engine.consolidation.behind() == []


def test_a_worker_takes_up_a_dead_workers_job_and_work_that_has_no_job(engine, url, sql):
    for name in ("abandoned", "never queued"):
        engine.memory(name).add_text(FEES, "fees")
    sql("DELETE FROM procrastinate_jobs WHERE lock = 'memory:never queued'")
    sql("UPDATE procrastinate_jobs SET status = 'doing'")
    engine.memory("abandoned").add_text(DRAWER, "notes")  # this job waits for the dead one's lock
    with servers.running("worker", settings={"url": url, "worker_timeout": 3}) as process:
        servers.wait_until(lambda: process.poll() is not None or not (engine.consolidation.behind() or jobs(sql)))
        assert sql("SELECT count(DISTINCT episode_id) FROM mlsus").fetchone() == (3,)
        process.terminate()
        assert process.wait() == 0


def test_a_worker_takes_a_url_with_options_and_a_space_in_the_password(url, sql):
    sql("CREATE SCHEMA kq")
    with Engine.open(f"{url.replace('knowqa@', 'knowqa:a%20b@')}&options=-c%20search_path%3Dkq") as engine:
        engine.memory("a").add_text(FEES, "fees")
        worker.queue(engine, 30).run_worker(wait=False)
    assert sql("SELECT count(*) FROM kq.vectors").fetchone() == (1,)


def test_a_worker_refuses_sqlite():
    with pytest.raises(InvalidSettings, match="PostgreSQL"):
        worker.work()


def test_one_request_sent_to_two_replicas_at_once_is_applied_once(url):
    def tell(address):
        headers = servers.BEARER | {"Idempotency-Key": "k"}
        body = {"memory": "m", "text": DRAWER}
        return httpx.post(f"{address}/v1/memory/tell", json=body, headers=headers, timeout=120, trust_env=False).json()

    with servers.serving(url) as (first, engine), servers.serving(url) as (second, _), ThreadPoolExecutor(6) as pool:
        assert len({fact["id"] for fact in pool.map(tell, [first, second] * 3)}) == 1
        assert texts(engine.memory("m")) == [DRAWER]


def test_the_service_outlives_a_crash_of_its_database(postgresql, url):
    with servers.serving(url) as (address, _), servers.remote(address) as engine:
        memory = engine.memory("m")
        memory.tell(DRAWER)
        postgresql.stop()
        try:
            assert servers.answers(f"{address}/health")
            assert not servers.answers(f"{address}/health/ready")
            with pytest.raises(DatabaseUnavailable):
                memory.facts()
        finally:
            postgresql.start()
        memory.tell(SHED)
        assert texts(memory) == [DRAWER, SHED]


def test_a_password_is_not_shown(url):
    with pytest.raises(DatabaseUnavailable, match="does not exist") as caught:
        Engine.open(url.replace("knowqa@/", "knowqa:hush@/absent"))
    assert "hush" not in str(caught.value)
