"""The settings of `knowqa serve` and `knowqa worker`."""

from pydantic import Field, SecretStr

from knowqa_engine.documents import MAX_FILE_BYTES
from knowqa_engine.errors import InvalidSettings
from knowqa_engine.settings import EnvironmentSettings


class ServiceSettings(EnvironmentSettings):
    max_questions: int = Field(default=64, gt=0)  # in progress or waiting, on one replica
    max_uploads: int = Field(default=8, gt=0)
    max_upload_mb: int = Field(default=MAX_FILE_BYTES >> 20, gt=0)
    worker_timeout: int = Field(default=30, ge=3, le=180)  # seconds of silence after which a worker counts as dead


def token_bytes(token: SecretStr) -> bytes:
    """The token as it stands in a header."""
    text = token.get_secret_value().strip()
    if not text or not text.isprintable():
        raise InvalidSettings("KNOWQA_TOKEN is blank or has a control character. Use letters and digits.")
    return text.encode()
