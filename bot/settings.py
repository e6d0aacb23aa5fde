"""The bot's `KNOWQA_TELEGRAM_*` settings."""

import re
from typing import Annotated, Self

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, field_validator, model_validator
from pydantic_settings import NoDecode, SettingsConfigDict

from knowqa_engine.settings import EnvironmentSettings


def _split(ids: object) -> object:
    return ids.replace(",", " ").split() if isinstance(ids, str) else ids


Ids = Annotated[frozenset[int], NoDecode, BeforeValidator(_split)]


class VoiceSettings(EnvironmentSettings):
    """Apart, since `knowqa fetch` reads them where there is no token."""

    model_config = SettingsConfigDict(env_prefix="KNOWQA_TELEGRAM_")

    whisper: str = "openai/whisper-base"
    voice_seconds: int = Field(default=300, gt=0)


class BotSettings(VoiceSettings):
    token: SecretStr = SecretStr("")
    api_url: str = Field(default="https://api.telegram.org", pattern=r"^https?://")
    database: str = Field(default_factory=lambda: f"sqlite:///{platformdirs.user_data_path('knowqa') / 'telegram.db'}")
    messages_per_second: int = Field(default=30, gt=0)

    allowed_chats: Ids = frozenset()
    admins: Ids = frozenset()
    open: bool = False
    guest_messages_per_minute: int = Field(default=20, gt=0)
    guest_memory_chars: int = Field(default=1_000_000, gt=0)
    guest_file_mb: int = Field(default=5, gt=0)

    webhook_url: str | None = Field(default=None, pattern=r"^https?://")
    webhook_secret: SecretStr = SecretStr("")
    webhook_host: str = "127.0.0.1"
    webhook_port: int = Field(default=8081, gt=0, lt=65536)

    @field_validator("token")
    @classmethod
    def _is_a_token(cls, token: SecretStr) -> SecretStr:
        if not re.fullmatch(r"[0-9]{1,18}:[\w-]+", token.get_secret_value(), re.ASCII):
            raise ValueError("it must be the token that @BotFather gave you, such as 123456:ABC-DEF")
        return token

    @model_validator(mode="after")
    def _webhook_has_a_secret(self) -> Self:
        if self.webhook_url and not re.fullmatch(r"[\w-]{16,256}", self.webhook_secret.get_secret_value(), re.ASCII):
            raise ValueError("a webhook needs KNOWQA_TELEGRAM_WEBHOOK_SECRET: 16 to 256 letters, digits, _ or -")
        return self
