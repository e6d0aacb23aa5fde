"""Options and steps that several commands share."""

import atexit
import gc
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from knowqa_engine import AddedDocument, Engine, Memory

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def with_memory(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--memory`, and passes that memory of an open engine as the first argument."""

    @click.option("--memory", "-m", "name", default="default", show_default=True, help="The memory's name.")
    @wraps(command)
    def opened(name: str, **options: Any) -> None:
        # Searching the libraries' many objects for garbage, as they load and at exit, is a fifth of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        with Engine.open() as engine:
            command(engine.memory(name), **options)

    return opened


def add_with_progress(memory: Memory, path: Path, name: str | None = None, **options: Any) -> AddedDocument:
    from tqdm import tqdm

    with tqdm(desc=path.name, unit="page", delay=0.5, leave=False, disable=None) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return memory.add_file(path, name, progress=progress, **options)
