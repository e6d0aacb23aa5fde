import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from knowqa_engine import pacing


@pytest.fixture
def rests(monkeypatch):
    """The threads that have slept."""
    slept, sleep = set(), time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: (slept.add(threading.get_ident()), sleep(seconds)))
    return slept


def long_work():
    for _ in range(3):
        end = time.thread_time() + 0.003
        while time.thread_time() < end:
            pass
        pacing.give_way()
    return threading.get_ident()


def test_long_work_rests_during_a_question_and_still_ends(rests):
    with pacing.urgent(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(long_work).result() in rests


def test_work_that_a_question_needs_does_not_rest(rests):
    with pacing.urgent():
        assert long_work() not in rests


def test_consolidation_ends_during_a_question_that_does_not(engine, memory):
    memory.add_text("The zeppelin belongs to Marguerite.", "notes")
    with pacing.urgent(), ThreadPoolExecutor(1) as pool:
        pool.submit(memory.consolidate).result()
    assert engine.consolidation.behind() == []
