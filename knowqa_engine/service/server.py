"""`knowqa serve`."""

import logging
import signal
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from knowqa_engine.engine import Engine
from knowqa_engine.errors import InvalidSettings
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service.access import Access
from knowqa_engine.service.app import create_app
from knowqa_engine.service.settings import ServiceSettings
from knowqa_engine.store import service

# Longer than clients and load balancers keep an idle connection, so that they are the ones to close it.
KEEP_ALIVE_SECONDS = 75
SHUTDOWN_SECONDS = 30

log = logging.getLogger(__name__)


def serve(host: str, port: int) -> None:
    with _listen(host, port) as listener, _open() as engine:
        app = create_app(engine, ServiceSettings())
        log.info("The admin page is at http://%s:%d/", f"[{host}]" if ":" in host else host, port)
        if engine.models.settings.token is None:
            log.info("KNOWQA_TOKEN is not set, so a generated token is in use. See it with: knowqa serve --show-token")
        # Once it has stopped, uvicorn raises the signal again. That must not end the process before the engine closes.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            http_server(app, host, port).run([listener])


def http_server(app: FastAPI, host: str, port: int) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        host,
        port,
        ws="none",
        log_level="warning",
        access_log=False,  # queries hold the names of memories and files
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def current_token(renewed: bool = False) -> str:
    with _open() as engine:
        if renewed:
            if engine.models.settings.token:
                raise InvalidSettings("The token is KNOWQA_TOKEN, and not a generated one. Change that setting.")
            with engine.database.write() as connection:
                service.drop_secret(connection, "token")
        return Access(engine).token.decode()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidSettings(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from error
    # Connections inherit this. asyncio does not set it for a socket made here, and each reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open() -> LocalEngine:
    engine = Engine.open()
    if not isinstance(engine, LocalEngine):
        raise InvalidSettings("KNOWQA_URL names a remote engine, and `knowqa serve` needs a database. Change it.")
    return engine
