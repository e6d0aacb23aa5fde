"""The commands that start the HTTP service, its worker and the Rasa action server."""

from importlib import import_module
from types import ModuleType

import click


def _load(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'This command needs the package {error.name}. In the knowqa folder, run: pip install ".[all]"'
        ) from error


host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")


@click.command()
@host_option
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--show-token", is_flag=True, help="Print the token that clients and the admin page need, and exit.")
@click.option("--new-token", is_flag=True, help="Replace the generated token, print it, and exit. Then restart.")
def serve(host: str, port: int, show_token: bool, new_token: bool) -> None:
    """Run the HTTP API and the admin page."""
    server = _load("knowqa_engine.service.server")
    if show_token or new_token:
        click.echo(server.current_token(renewed=new_token))
    else:
        server.serve(host, port)


@click.command()
def worker() -> None:
    """Do the slow learning of a PostgreSQL database. Any number may run."""
    _load("knowqa_engine.service.worker").work()


@click.command()
@host_option
@click.option("--port", type=click.IntRange(1, 65535), default=5055, show_default=True)
def actions(host: str, port: int) -> None:
    """Run the Rasa action server. It has no authentication: keep it on loopback or a private network."""
    _load("knowqa_actions.server").serve(host, port)


COMMANDS = [serve, worker, actions]
