"""The `knowqa` command line."""

import logging
import sys
from io import TextIOWrapper
from typing import Any

import click

from knowqa_engine.cli import chat, display, memory, programs, servers
from knowqa_engine.errors import KnowqaError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KnowqaError as error:
            raise click.ClickException(display.harmless(str(error))) from error


@click.group(cls=_Commands, commands=[*memory.COMMANDS, chat.chat, *programs.COMMANDS, *servers.COMMANDS])
@click.version_option(package_name="knowqa")
def main() -> None:
    """Short, cited answers from your documents and from what you tell it.

    Settings are KNOWQA_* environment variables or a .env file. KNOWQA_URL names the database.
    """
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows a pipe's own encoding cannot hold every document's letters
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(stream=sys.stderr, format="%(message)s")
    logging.getLogger("knowqa_engine").setLevel(logging.INFO)
