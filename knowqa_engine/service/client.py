"""An engine that is a `knowqa serve` somewhere else. It loads no model."""

import json
import time
import uuid
from abc import update_abstractmethods
from collections.abc import Callable
from typing import Any

import httpx
from pydantic import SecretStr, ValidationError
from pydantic_core import to_jsonable_python

from knowqa_engine import limits
from knowqa_engine.documents import Progress
from knowqa_engine.engine import Engine
from knowqa_engine.errors import EngineUnavailable, InvalidSettings, KnowqaError
from knowqa_engine.memory import Memory
from knowqa_engine.service.protocol import (
    IDEMPOTENCY_KEY,
    LONG_OPERATIONS,
    OPERATIONS,
    PROGRESS_LINES,
    Failure,
    Line,
    Operation,
)
from knowqa_engine.service.settings import token_bytes

# Enough to get past a restarted replica or a burst, and short enough to tell a waiting user that the engine is down.
RETRY_SECONDS = (0.1, 0.4, 1.0)
MAX_RETRY_AFTER_SECONDS = 2
TIMEOUT = httpx.Timeout(120, connect=3)
LONG_TIMEOUT = httpx.Timeout(3600, connect=3)
_TRANSIENT_STATUSES = {429, 502, 503, 504}


def _over_http(cls: type) -> type:
    """Implements the methods of the class's interface, each as a call of its operation."""

    def method(operation: Operation) -> Callable[..., Any]:
        def call(self: Any, *args: Any, **kwargs: Any) -> Any:
            _, *arguments = operation.signature.bind(self, *args, **kwargs).arguments.items()
            return self._call(operation, dict(arguments))

        return call

    for operation in OPERATIONS:
        if issubclass(cls, operation.owner):
            setattr(cls, operation.name, method(operation))
    return update_abstractmethods(cls)


@_over_http
class RemoteMemory(Memory):
    def __init__(self, name: str, engine: "RemoteEngine") -> None:
        self.name = limits.checked(name, "memory's name")
        self._engine = engine

    def _call(self, operation: Operation, arguments: dict[str, Any]) -> Any:
        return self._engine._call(operation, {"memory": self.name} | arguments)


@_over_http
class RemoteEngine(Engine):
    def __init__(self, url: str, token: SecretStr | None) -> None:
        try:
            address = httpx.URL(url)
            if not address.host or address.userinfo:
                raise httpx.InvalidURL("it needs a host, and no user or password")
        except httpx.InvalidURL as error:
            raise InvalidSettings(f"KNOWQA_URL is not valid: {error}. Write it as http://host:8000.") from None
        self._http = httpx.Client(
            base_url=address,
            headers={b"Authorization": b"Bearer " + token_bytes(token)} if token else {},
            # Naming the transport turns off HTTP_PROXY, which would be sent the token.
            transport=httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=64)),
        )

    def memory(self, name: str) -> Memory:
        return RemoteMemory(name, self)  # type: ignore[abstract]

    def close(self) -> None:
        self._http.close()

    def _call(self, operation: Operation, arguments: dict[str, Any]) -> Any:
        progress = arguments.pop("progress", None)
        request = self._request(operation, arguments, with_progress=progress is not None)
        for pause in RETRY_SECONDS:
            try:
                return self._send(request, operation, progress)
            except _Transient as transient:
                time.sleep(max(pause, min(transient.retry_after, MAX_RETRY_AFTER_SECONDS)))
        try:
            return self._send(request, operation, progress)
        except _Transient as transient:
            raise transient.error from None

    def _request(self, operation: Operation, arguments: dict[str, Any], with_progress: bool) -> httpx.Request:
        headers = {IDEMPOTENCY_KEY: uuid.uuid4().hex, "Accept": PROGRESS_LINES if with_progress else "application/json"}
        query = {}
        if operation.upload:
            body = bytes(arguments.pop(operation.upload))
            for name, value in arguments.items():
                if value is not None:  # checked here, since a query cannot carry every string
                    query[name] = limits.checked(value, name) if isinstance(value, str) else value
        else:
            body = json.dumps(arguments, default=to_jsonable_python).encode()
            headers["Content-Type"] = "application/json"
        timeout = LONG_TIMEOUT if operation.name in LONG_OPERATIONS else TIMEOUT
        return self._http.build_request(
            "POST", operation.path, content=body, params=query, headers=headers, timeout=timeout
        )

    def _send(self, request: httpx.Request, operation: Operation, progress: Progress | None) -> Any:
        try:
            response = self._http.send(request, stream=True)
            try:
                if not response.is_success:
                    raise self._refusal(response)
                if progress is not None:
                    return operation.result.validate_python(_follow(response, progress))
                return response.read() if operation.downloads else operation.result.validate_json(response.read())
            finally:
                response.close()
        except httpx.TimeoutException as error:
            raise self._unavailable("it does not answer in time") from error  # another try would double the wait
        except httpx.RequestError as error:
            raise _Transient(self._unavailable(str(error).rstrip(".") or "the connection broke")) from error
        except ValidationError as error:
            raise self._unavailable("its reply is not that of this version of knowqa") from error

    def _refusal(self, response: httpx.Response) -> Exception:
        try:
            error = Failure.model_validate_json(response.read()).exception()
        except ValidationError:  # a proxy's page, or another program's
            error = self._unavailable(f"the reply was {response.status_code} {response.reason_phrase}")
        if response.status_code not in _TRANSIENT_STATUSES:
            return error
        retry_after = response.headers.get("Retry-After", "")
        return _Transient(error, int(retry_after) if retry_after.isdecimal() else 0)

    def _unavailable(self, cause: str) -> EngineUnavailable:
        return EngineUnavailable(
            f"Cannot use the engine at {self._http.base_url}: {cause}. Check KNOWQA_URL, and that `knowqa serve` runs."
        )


class _Transient(Exception):
    def __init__(self, error: KnowqaError, retry_after: int = 0) -> None:
        self.error = error
        self.retry_after = retry_after


def _follow(response: httpx.Response, progress: Progress) -> Any:
    for line in map(Line.model_validate_json, response.iter_lines()):
        if line.failure:
            raise line.failure.exception()
        if line.progress is None:
            return line.result
        progress(*line.progress)
    raise httpx.ReadError("the reply ended early")
