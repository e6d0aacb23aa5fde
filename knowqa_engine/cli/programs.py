"""The commands that start a server or a long job. Each imports its code only when it runs."""

from importlib import import_module
from pathlib import Path

import click

from knowqa_engine import Engine

# In the order they depend on each other.
TRAINED_PARTS = ("vectors", "parser", "confidence")


@click.command()
def telegram() -> None:
    """Run the Telegram bot."""
    from bot import run

    run()


@click.command()
def fetch() -> None:
    """Download and convert the models now. After that, no network is needed."""
    with Engine.open() as engine:
        engine.warm_up()
    click.echo("The models are ready.")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(TRAINED_PARTS))
@click.option("--data", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="[default: the shipped weights' folder]")
def train(parts: tuple[str, ...], data: Path, out: Path | None) -> None:
    """Rebuild the shipped weights (all parts, unless some are named) from a folder of public data."""
    from knowqa_engine.calibration import ASSETS

    for part in parts or TRAINED_PARTS:
        import_module(f"knowqa_engine.training.{part}").train(data, (out or ASSETS) / part)


COMMANDS = [telegram, fetch, train]
