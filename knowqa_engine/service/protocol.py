"""The HTTP API as client and server both see it: one operation for each method of `Engine` and `Memory`."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, create_model

from knowqa_engine import errors
from knowqa_engine.engine import Engine
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.memory import Memory

IDEMPOTENCY_KEY = "Idempotency-Key"
PROGRESS_LINES = "application/x-ndjson"
# These move or learn a whole document or memory.
LONG_OPERATIONS = {"add_bytes", "add_text", "restore", "export", "consolidate", "warm_up"}


@dataclass(frozen=True)
class Operation:
    """Arguments travel as a JSON object. If one of them is bytes, it is the body and the others are the query."""

    owner: type
    name: str

    @property
    def path(self) -> str:
        return f"/v1/{self.owner.__name__.lower()}/{self.name}"

    @property
    def description(self) -> str:
        return inspect.getdoc(getattr(self.owner, self.name)) or ""

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(getattr(self.owner, self.name))

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(getattr(self.owner, self.name), localns={"Triplet": Triplet})

    @cached_property
    def upload(self) -> str | None:
        """The name of the argument that is bytes."""
        return next((name for name in self.signature.parameters if self.types.get(name) is bytes), None)

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {"memory": (str, ...)} if self.owner is Memory else {}
        for name, parameter in self.signature.parameters.items():
            if name not in ("self", "progress", self.upload):
                fields[name] = (
                    Annotated[self.types[name], _no_booleans(self.types[name])],
                    ... if parameter.default is parameter.empty else parameter.default,
                )
        return create_model(f"{self.name}_arguments", __config__=ConfigDict(extra="forbid"), **fields)

    @property
    def downloads(self) -> bool:
        return self.types["return"] is bytes

    @cached_property
    def result(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.types["return"])


def _no_booleans(kind: object) -> BeforeValidator:
    """Pydantic would read `true` as the id 1."""

    def checked(value: object) -> object:
        if isinstance(value, bool) and bool not in (kind, *get_args(kind)):
            raise ValueError("it cannot be true or false")
        return value

    return BeforeValidator(checked)


OPERATIONS = [
    Operation(owner, name)
    for owner in (Memory, Engine)
    for name in vars(owner)
    if name in owner.__abstractmethods__ - {"memory", "close"}
]


class Failure(BaseModel):
    """The body of every error. `error` is the name of a subclass of `KnowqaError`."""

    error: str
    message: str

    @classmethod
    def of(cls, error: errors.KnowqaError) -> "Failure":
        return cls(error=type(error).__name__, message=str(error).encode(errors="backslashreplace").decode())

    def exception(self) -> errors.KnowqaError:
        known = {kind.__name__: kind for kind in errors.KnowqaError.__subclasses__()}
        return known.get(self.error, errors.KnowqaError)(self.message)


class Line(BaseModel):
    """A call that accepts `PROGRESS_LINES` gets any number of `progress`, then its `result` or `failure`."""

    progress: tuple[int, int] | None = None
    result: Any = None
    failure: Failure | None = None
