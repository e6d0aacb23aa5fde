"""Chooses an engine's implementation by its address, and imports only that one."""

from typing import TYPE_CHECKING

from knowqa_engine.engine import Engine

if TYPE_CHECKING:
    from knowqa_engine.settings import Settings


def open_engine(url: str | None = None, settings: "Settings | None" = None) -> Engine:
    """Opens a database (`KNOWQA_URL` by default) and brings its schema up to date. Models load on first use.

    An http(s) address is a `knowqa serve`, which is first contacted by the first call.
    """
    from knowqa_engine.settings import Settings

    settings = settings or Settings()
    url = settings.url if url is None else url
    if url.lower().startswith(("http://", "https://")):
        from knowqa_engine.service.client import RemoteEngine

        return RemoteEngine(url, settings.token)  # type: ignore[abstract]
    from knowqa_engine.local.engine import LocalEngine

    return LocalEngine(url, settings)
