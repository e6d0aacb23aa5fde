"""What the benchmarks share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from knowqa_engine import Engine

data_option = click.option(
    "--data", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path), help="The public data."
)
every_option = click.option("--every", default=1, help="Ask only every n-th question.")


@contextmanager
def scratch_engine() -> Iterator[Engine]:
    """An engine with default settings on a new SQLite file."""
    with tempfile.TemporaryDirectory() as folder, Engine.open(f"sqlite:///{folder}/knowqa.db") as engine:
        yield engine
