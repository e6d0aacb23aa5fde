"""The routes under /v1: the server's side of each operation."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from knowqa_engine.errors import EngineUnavailable, KnowqaError
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service import failures, idempotency
from knowqa_engine.service.failures import Refused
from knowqa_engine.service.lanes import Lane, Lanes, Places
from knowqa_engine.service.protocol import OPERATIONS, PROGRESS_LINES, Failure, Line, Operation

SPOOL_BYTES = 2**20  # a larger upload waits on disk
_BINARY_BODY = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}

Key = Annotated[str | None, Header(description="A write that is sent again with the same key is applied once.")]

log = logging.getLogger(__name__)


def router(engine: LocalEngine, lanes: Lanes) -> APIRouter:
    routes = APIRouter(responses={"default": {"model": Failure}})
    for operation in OPERATIONS:
        routes.post(
            operation.path,
            operation_id=operation.name,
            summary=f"{operation.owner.__name__}.{operation.name}",
            description=operation.description,
            response_model=dict if operation.downloads else operation.types["return"],
            openapi_extra={"requestBody": _BINARY_BODY} if operation.upload else None,
        )(_endpoint(engine, operation, lanes.of(operation.name), lanes.arrivals))
    return routes


def _endpoint(engine: LocalEngine, operation: Operation, lane: Lane, arrivals: Places) -> Callable[..., Any]:
    async def call(request: Request, arguments: BaseModel, idempotency_key: Key = None) -> Response:
        loop = asyncio.get_running_loop()
        steps: asyncio.Queue[tuple[int, int] | None] = asyncio.Queue()
        with_progress = PROGRESS_LINES in request.headers.get("Accept", "")

        def work() -> bytes:
            values = dict(arguments)
            if operation.upload:
                spool.seek(0)
                values[operation.upload] = spool.read()
            if with_progress and "progress" in operation.types:
                values["progress"] = lambda done, total: loop.call_soon_threadsafe(steps.put_nowait, (done, total))
            result = idempotency.apply(engine, operation.name, values.pop("memory", None), values, idempotency_key)
            return result if operation.downloads else operation.result.dump_json(result)

        with ExitStack() as stack:
            if operation.upload:
                lane.require_room()
                spool = stack.enter_context(SpooledTemporaryFile(SPOOL_BYTES))
                with arrivals.place():
                    await _receive(request, spool)
            stack.enter_context(lane.place())
            result = lane.start(work)
            held = stack.pop_all()  # until the work ends, even if the client has left by then
        held.callback(steps.put_nowait, None)
        result.add_done_callback(lambda _: held.close())
        if with_progress:
            return StreamingResponse(_lines(steps, result), media_type=PROGRESS_LINES)
        return Response(await result, media_type="application/json")

    # FastAPI validates, and describes in OpenAPI, what the annotations name.
    model = operation.arguments
    call.__annotations__["arguments"] = Annotated[model, Query()] if operation.upload else model
    return call


async def _receive(request: Request, spool: IO[bytes]) -> None:
    try:
        async for chunk in request.stream():
            spool.write(chunk)
    except OSError as error:
        raise Refused(
            507, EngineUnavailable(f"Cannot hold the upload: {error.strerror}. Free space in TMPDIR.")
        ) from error


async def _lines(steps: "asyncio.Queue[tuple[int, int] | None]", result: "asyncio.Future[bytes]") -> AsyncIterator[str]:
    def text(line: Line) -> str:
        # As ASCII, since readers split lines at U+2028 too.
        return json.dumps(line.model_dump(exclude_unset=True)) + "\n"

    while step := await steps.get():
        yield text(Line(progress=step))
    if error := result.exception():
        if not isinstance(error, KnowqaError):
            log.error("A call failed.", exc_info=error)
        yield text(Line(failure=failures.explain(error)[1]))
    else:
        yield text(Line(result=json.loads(result.result())))
