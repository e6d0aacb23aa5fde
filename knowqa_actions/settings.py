"""The settings of the Rasa actions."""

from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator
from pydantic_settings import NoDecode

from knowqa_engine.libraries import RASA_PREFIX
from knowqa_engine.settings import EnvironmentSettings

RASA_WAITS_SECONDS = 300  # for an action's reply


def _split(value: object) -> object:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


Names = Annotated[frozenset[str], NoDecode, BeforeValidator(_split)]


class ActionSettings(EnvironmentSettings):
    rasa_libraries: Names = frozenset()
    rasa_authenticated_channels: Names = frozenset()
    rasa_max_upload_mb: int = Field(default=20, gt=0)
    rasa_upload_wait_seconds: float = Field(default=240, gt=0, lt=RASA_WAITS_SECONDS)

    @field_validator("rasa_libraries")
    @classmethod
    def _not_private(cls, names: frozenset[str]) -> frozenset[str]:
        if any(name.startswith(RASA_PREFIX) for name in names):
            raise ValueError(f"a name that starts with {RASA_PREFIX!r} is a sender's private memory, not a library")
        return names
