"""`knowqa actions`: rasa-sdk's action server with safe defaults."""

import logging

from rasa_sdk.constants import DEFAULT_KEEP_ALIVE_TIMEOUT
from rasa_sdk.endpoint import create_app
from rasa_sdk.executor import ActionExecutor
from sanic import HTTPResponse, Request, json

from knowqa_actions.senders import senders
from knowqa_engine import EngineUnavailable, InvalidSettings

log = logging.getLogger(__name__)


def serve(host: str, port: int) -> None:
    log.setLevel(logging.INFO)
    with senders().engine as engine:
        try:
            engine.warm_up()
        except EngineUnavailable as error:  # it may start after us
            log.warning("%s", error)
        if not senders().settings.rasa_authenticated_channels:
            log.info("No sender has a private memory until KNOWQA_RASA_AUTHENTICATED_CHANNELS names their channel.")
        executor = ActionExecutor()
        executor.register_package("knowqa_actions")
        app = create_app(executor, cors_origins=[])
        app.config.KEEP_ALIVE_TIMEOUT = DEFAULT_KEEP_ALIVE_TIMEOUT
        app.on_request(_refuse_browsers)
        log.info("Rasa's action endpoint is http://%s:%d/webhook", host, port)
        try:
            app.run(host, port, single_process=True, motd=False, access_log=False)
        except OSError as error:
            raise InvalidSettings(f"Cannot listen on {host}:{port}: {error}. Choose another --port.") from error


def _refuse_browsers(request: Request) -> HTTPResponse | None:
    """Any web page can post to loopback, and the protocol has no token. Rasa sends no Origin."""
    return json({"error": "Only Rasa may call this server."}, 403) if "Origin" in request.headers else None
