"""Options that several commands share."""

import atexit
import gc
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from knowqa_engine import Engine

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
