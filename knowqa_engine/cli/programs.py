"""The commands that start a server or a long job. Each imports its code only when it runs."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

LANGUAGES = ("en", "ru")
# In the order they depend on each other.
TRAINED_PARTS = (
    "vectors",
    "parser",
    "intent",
    "reader_ru",
    "knowledgebot",
    "brain2text",
    "encoders",
    "tables",
    "rerankers",
    "judge",
    "message_readers",
    "fusion",
    "confidence",
)


@click.command()
def telegram() -> None:
    """Run the Telegram bot."""
    from bot import run

    run()


@click.command()
@click.option("--language", type=click.Choice(LANGUAGES), help="Only what text in this language needs, without speech.")
def fetch(language: str | None) -> None:
    """Download and convert the models now. After that, no network is needed."""
    from bot import voice
    from bot.settings import VoiceSettings
    from knowqa_engine.local.preloading import fetch as fetch_models
    from knowqa_engine.models.registry import Models
    from knowqa_engine.settings import Settings

    fetch_models(Models(Settings()), [language] if language else LANGUAGES)
    if not language and voice.is_installed():
        voice.load_whisper(VoiceSettings().whisper)
    click.echo("The models are ready.")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(TRAINED_PARTS))
@click.option("--data", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="[default: the shipped weights' folder]")
@click.option("--quick", is_flag=True, help="Try every step on a little data. The weights are kept only with --out.")
def train(parts: tuple[str, ...], data: Path, out: Path | None, quick: bool) -> None:
    """Rebuild the shipped weights (all parts, unless some are named) from a folder of public data."""
    from knowqa_engine.models.calibration import ASSETS
    from knowqa_engine.training.size import make_quick

    with TemporaryDirectory() as scratch:
        if quick:
            make_quick()
        folder = out or (Path(scratch) if quick else ASSETS)
        for part in parts or TRAINED_PARTS:
            click.echo(f"Training {part} into {folder / part}", err=True)
            try:
                import_module(f"knowqa_engine.training.{part}").train(data, folder / part)
            except FileNotFoundError as error:
                raise click.ClickException(f"Cannot train {part}: {error}. See docs/training.md for --data.") from error


COMMANDS = [telegram, fetch, train]
