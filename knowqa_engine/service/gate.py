"""What every request passes before it reaches a route: the token check and the cap on its size."""

import asyncio
import time

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knowqa_engine.errors import InvalidInput, KnowqaError, UnreadableDocument
from knowqa_engine.service import pages
from knowqa_engine.service.access import Access
from knowqa_engine.service.failures import Refused
from knowqa_engine.service.metrics import Metrics
from knowqa_engine.service.protocol import LONG_OPERATIONS, OPERATIONS

OPEN_PATHS = {"/health", "/health/ready", "/sign-in"}
MAX_BODY_MB = 2  # of a request that carries no document
SILENCE_SECONDS = 30  # after which a body that has not ended is given up
_UPLOAD_PATHS = {operation.path for operation in OPERATIONS if operation.name in LONG_OPERATIONS}
_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]


class Gate:
    """As middleware it covers every route, those added later too."""

    def __init__(self, app: ASGIApp, access: Access, metrics: Metrics, max_upload_mb: int) -> None:
        self._app = app
        self._access = access
        self._metrics = metrics
        self._max_upload_mb = max_upload_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, status, received = Request(scope), time.perf_counter(), 500, 0
        is_whole = False

        async def receive_capped() -> Message:
            nonlocal received, is_whole
            try:
                async with asyncio.timeout(None if is_whole else SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                stalled = InvalidInput(f"Nothing of the request came for {SILENCE_SECONDS} seconds. Send it again.")
                raise Refused(408, stalled, {"Connection": "close"}) from None
            is_whole = not message.get("more_body")
            received += len(message.get("body", b""))
            self._require_within_cap(scope["path"], received)
            return message

        async def send_noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            # A session is looked up in the database.
            app = await run_in_threadpool(self._admit, request) if request.cookies else self._admit(request)
            await app(scope, receive_capped, send_noted)
        finally:
            # The route's own path, since each distinct label is kept for ever.
            self._metrics.observe(getattr(scope.get("route"), "path", "none"), status, time.perf_counter() - started)
        return None

    def _admit(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        try:
            if path not in OPEN_PATHS:
                self._access.check(request)
            _require_no_form(request)
            self._require_within_cap(path, int(request.headers.get("Content-Length", 0)))
        except (Refused, KnowqaError) as refusal:
            return pages.failure(request, refusal)
        return self._app

    def _require_within_cap(self, path: str, size: int) -> None:
        if path in _UPLOAD_PATHS:
            if size > self._max_upload_mb << 20:
                advice = "Split it, or raise KNOWQA_MAX_UPLOAD_MB."
                raise Refused(413, UnreadableDocument(f"It is over the limit of {self._max_upload_mb} MB. {advice}"))
        elif size > MAX_BODY_MB << 20:
            raise Refused(413, InvalidInput(f"The request is over the limit of {MAX_BODY_MB} MB. Shorten it."))


def _require_no_form(request: Request) -> None:
    if request.headers.get("Content-Type", "").lower().startswith("multipart/form-data"):
        advice = (
            "Send the file itself as the body (curl --data-binary @FILE), and the arguments as the query. See /docs."
        )
        raise Refused(415, InvalidInput(f"The content type multipart/form-data is not read. {advice}"))
