"""Reads a file in a child process, so that a library that hangs or crashes on it takes only that process down.

The child gets the file on its standard input and answers in lines of JSON. It is a fresh interpreter: forking is
unsafe beside threads, and `multiprocessing` would import the user's script again.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from knowqa_engine.documents import limits
from knowqa_engine.documents.limits import Refusal
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress

_RESAVE = "Open it, save a new copy and add that."


def read_isolated(data: bytes, suffix: str, progress: Progress | None) -> Contents:
    # The child needs none of the tokens and passwords in the settings.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KNOWQA_")}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "knowqa_engine.documents.child", suffix],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
    )
    replies: SimpleQueue[bytes] = SimpleQueue()
    exchange = Thread(target=_exchange, args=(child, data, replies), daemon=True)
    exchange.start()
    try:
        return _receive(replies, progress)
    finally:
        if sys.platform == "win32":
            child.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)  # Tesseract too
        exchange.join()
        child.wait()


def _exchange(child: subprocess.Popen[bytes], data: bytes, replies: SimpleQueue[bytes]) -> None:
    assert child.stdin and child.stdout
    with suppress(OSError), child.stdin:
        child.stdin.write(data)
    with child.stdout:
        for line in child.stdout:
            replies.put(line)
    replies.put(b"")


def _receive(replies: SimpleQueue[bytes], progress: Progress | None) -> Contents:
    passages: list[Passage] = []
    while True:
        try:
            line = replies.get(timeout=limits.MAX_STALL_SECONDS)
        except Empty:
            raise Refusal(f"reading it made no progress for {limits.MAX_STALL_SECONDS} seconds. {_RESAVE}") from None
        if not line.endswith(b"\n"):
            raise Refusal(f"it crashed the program that reads it, or needed too much memory. {_RESAVE}")
        match json.loads(line):
            case ["progress", done, total] if progress:
                progress(done, total)
            case ["passages", runs]:
                for texts, at, page_breaks, kind, cues in runs:
                    rest = Place(*at), tuple(page_breaks), kind, tuple(map(tuple, cues))
                    passages += [Passage(text, *rest) for text in texts]
            case ["refusal", reason]:
                raise Refusal(reason)
            case ["end", pages, warnings]:
                return Contents(tuple(passages), pages, tuple(warnings))
