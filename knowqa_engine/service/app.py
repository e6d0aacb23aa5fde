"""Puts the service together around one engine."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from knowqa_engine.errors import EngineUnavailable, KnowqaError
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service import admin, api, failures, pages
from knowqa_engine.service.access import Access
from knowqa_engine.service.failures import Refused
from knowqa_engine.service.gate import Gate
from knowqa_engine.service.lanes import Lanes
from knowqa_engine.service.metrics import Metrics
from knowqa_engine.service.settings import ServiceSettings

RELOAD_SECONDS = 30

log = logging.getLogger(__name__)


def create_app(engine: LocalEngine, settings: ServiceSettings) -> FastAPI:
    access, lanes = Access(engine), Lanes(settings, engine.models.device)
    metrics = Metrics(engine, lanes)
    loaded, stopped = threading.Event(), threading.Event()

    def load_models() -> None:
        while not loaded.is_set() and not stopped.is_set():
            try:
                engine.warm_up()
                loaded.set()
                log.info("The models are loaded on %s.", engine.models.device)
            except KnowqaError as error:
                log.error("%s", error)
                stopped.wait(RELOAD_SECONDS)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Not a daemon: the process aborts if Python ends while a thread is inside a model.
        threading.Thread(target=load_models, name="knowqa-warm-up").start()
        try:
            yield
        finally:
            stopped.set()
            for lane in lanes:
                lane.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(title="knowqa", version=version("knowqa"), lifespan=lifespan, docs_url=None, redoc_url=None)
    for kind in failures.HANDLED:
        app.add_exception_handler(kind, pages.failure)
    app.add_middleware(Gate, access=access, metrics=metrics, max_upload_mb=settings.max_upload_mb)
    app.include_router(api.router(engine, lanes))
    app.include_router(admin.router(engine, access, lanes))

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """The process is alive."""
        return {"status": "ok"}

    @app.get("/health/ready", openapi_extra={"security": []})
    def ready() -> dict[str, str]:
        """The models are loaded and the database answers."""
        if not loaded.is_set():
            raise Refused(503, EngineUnavailable("The models are not loaded yet. See the engine's log."))
        try:
            engine.chats("")
        except KnowqaError:  # its message names the database, and this route needs no token
            raise Refused(503, EngineUnavailable("The database does not answer. Check that it runs.")) from None
        return {"status": "ready"}

    @app.get("/metrics", response_class=Response)
    def prometheus() -> Response:
        """Counts and timings of this replica, for Prometheus."""
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/docs", include_in_schema=False)
    def docs(request: Request) -> Response:
        return pages.render("api.html", session=access.session(request), api=app.openapi(), address=request.base_url)

    describe = app.openapi

    def openapi() -> dict:
        schema = describe()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return schema | {"security": [{"token": []}]}

    app.openapi = openapi  # type: ignore[method-assign]
    return app
