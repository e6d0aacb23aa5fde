"""Lets long work give way to questions. Both need the same cores and interpreter, so the state is the process's."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

# Under questions that never pause, long work runs for a slice, then rests this many times as long.
_REST = 6
_SLICE_SECONDS = 0.002
_MAX_REST_SECONDS = 0.3
# Questions often come in runs, so a shorter gap than this is not taken for their end.
_QUIET_SECONDS = 0.01
_SWITCH_SECONDS = 0.0003

Item = TypeVar("Item")


class _Thread(threading.local):
    rested = 0.0  # by the thread's own processor time


_thread = _Thread()
_urgent: set[int] = set()
_last_urgent = 0.0


def switch_threads_often() -> None:
    """A question lets go of the interpreter hundreds of times, and beside other work waits 5 ms for it each time."""
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))


@contextmanager
def urgent() -> Iterator[None]:
    """Marks a short call that somebody is waiting for. It gives way to nothing."""
    global _last_urgent
    _urgent.add(threading.get_ident())
    try:
        yield
    finally:
        _last_urgent, _thread.rested = time.monotonic(), time.thread_time()
        _urgent.discard(threading.get_ident())


def quiet_for(seconds: float) -> bool:
    return not _urgent and time.monotonic() - _last_urgent >= seconds


def give_way() -> None:
    """Long work calls this every few milliseconds, where it holds no lock that a question could need."""
    worked = time.thread_time() - _thread.rested
    if worked < _SLICE_SECONDS or threading.get_ident() in _urgent:
        return
    deadline = time.monotonic() + min(_REST * worked, _MAX_REST_SECONDS)
    while not quiet_for(_QUIET_SECONDS) and (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, _QUIET_SECONDS))
    _thread.rested = time.thread_time()


def paced(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        give_way()
        yield item
