"""Slow steps, with a progress bar on standard error if that is a terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from knowqa_engine import AddedDocument, KnowqaError, Memory
from knowqa_engine.cli import display
from knowqa_engine.documents import Progress

_STORED = "The files are stored, and the rest of the learning continues on next use."
_SHARE_DONE = "{l_bar}{bar}| [{elapsed}<{remaining}]"  # the number of steps would mean nothing to a person


def add_with_progress(memory: Memory, path: Path, name: str | None = None, **options: Any) -> AddedDocument:
    with _bar(desc=display.harmless(path.name), unit="page", delay=0.5) as progress:
        return memory.add_file(path, name, progress=progress, **options)


def consolidate_with_progress(memory: Memory) -> None:
    """Ends a command that stored files. Otherwise the next question would find them only half learned."""
    try:
        # With no delay, since the first step may wait for a model to load.
        with _bar(desc="Learning", bar_format=_SHARE_DONE) as progress:
            memory.consolidate(progress=progress)
    except KeyboardInterrupt:
        display.say(f"Stopped. {_STORED}", err=True)
        raise SystemExit(128 + signal.SIGINT) from None
    except KnowqaError as error:
        raise KnowqaError(f"{error}\n{_STORED}") from error


@contextmanager
def _bar(**options: Any) -> Iterator[Progress]:
    from tqdm import tqdm

    with tqdm(leave=False, disable=None, **options) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
