"""How errors become HTTP responses."""

from fastapi import HTTPException, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as RoutingError
from starlette.requests import ClientDisconnect

from knowqa_engine import errors
from knowqa_engine.service.protocol import Failure

_STATUSES = {
    errors.NotFound: 404,
    errors.AmbiguousName: 409,
    errors.MemoryFull: 409,
    errors.InvalidInput: 422,
    errors.UnreadableDocument: 422,
    errors.DatabaseUnavailable: 503,
    errors.ModelUnavailable: 503,
}


class Refused(HTTPException):
    """An error of the service's own, which has its own status."""

    def __init__(self, status: int, error: errors.KnowqaError, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, str(error), headers)
        self.error = error


def explain(error: BaseException) -> tuple[int, Failure]:
    match error:
        case Refused():
            return error.status_code, Failure.of(error.error)
        case errors.KnowqaError():
            return _STATUSES.get(type(error), 500), Failure.of(error)
        case RequestValidationError(body=bytes()):
            return explain(errors.InvalidInput("The body must be JSON, sent with Content-Type: application/json."))
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, each['loc'][1:])) or 'body'}: {each['msg']}" for each in error.errors())
            return explain(errors.InvalidInput(f"The request is not valid ({'; '.join(faults)}). See /docs."))
        case ClientDisconnect():
            return 400, Failure.of(errors.InvalidInput("The upload was cut short. Send it again."))
        case RoutingError():
            return error.status_code, Failure.of(errors.InvalidInput(f"{error.detail}. See /docs for the operations."))
    return explain(errors.KnowqaError("The engine failed on this request. Its log has the cause."))


def response(error: Exception) -> Response:
    status, failure = explain(error)
    return Response(failure.model_dump_json(), status, getattr(error, "headers", None), "application/json")


HANDLED = (errors.KnowqaError, RequestValidationError, RoutingError, ClientDisconnect, Exception)
