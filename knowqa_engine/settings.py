"""Settings, read from `KNOWQA_*` environment variables or a `.env` file."""

from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from knowqa_engine import zones
from knowqa_engine.errors import InvalidInput, InvalidSettings

# The base of the Russian reranker and readers.
MULTILINGUAL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
# Each has a shipped adapter.
ENCODERS = {"en": "intfloat/e5-small-v2", "ru": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
RERANKERS = {"en": "cross-encoder/ms-marco-MiniLM-L6-v2", "ru": MULTILINGUAL}


class EnvironmentSettings(BaseSettings):
    """How the engine and each front end read their settings."""

    model_config = SettingsConfigDict(
        env_prefix="KNOWQA_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            # Pydantic's own message repeats the values, and some of them are secrets.
            prefix = self.model_config["env_prefix"]
            faults = [
                (f"{prefix}{str(fault['loc'][0]).upper()}: " if fault["loc"] else "")
                + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            ]
            raise InvalidSettings(f"{'; '.join(faults)}. Set it in the environment or in .env.") from None


class Settings(EnvironmentSettings):
    url: str = Field(default_factory=lambda: f"sqlite:///{platformdirs.user_data_path('knowqa') / 'knowqa.db'}")
    token: SecretStr | None = None  # of the HTTP service
    timezone: str = "UTC"  # of memories that have not set their own
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("knowqa"))
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int = Field(default=0, ge=0)  # 0: one for each core
    reader_en: str = "deepset/tinyroberta-squad2"
    second_reader_en: str = "deepset/roberta-base-squad2"  # or "off"
    reader_ru: str | None = None  # an extractive QA model in place of the encoder with the shipped adapter
    encoder_en: str = ENCODERS["en"]
    encoder: str = ENCODERS["ru"]  # of Russian text, and of questions about it in either language
    reranker: str = RERANKERS["en"]
    reranker_ru: str = RERANKERS["ru"]
    parser: str = "compact"  # or "official", or a folder
    vectors: Path | None = None  # a word2vec file in place of the shipped vectors
    knowledgebot: Path | None = None  # folders in place of the shipped weights
    brain2text: Path | None = None
    brain2text_training: Literal["consecutive", "parallel"] = "consecutive"
    max_memory_chars: int = Field(default=50_000_000, gt=0)
    max_memory_items: int = Field(default=600_000, gt=0)  # passages and rows, and messages three times over
    cache_chars: int = Field(default=32_000_000, gt=0)  # about 16 bytes each

    @field_validator("timezone")
    @classmethod
    def _iana_name(cls, name: str) -> str:
        try:
            return zones.named(name)
        except InvalidInput as error:
            raise ValueError(str(error).rstrip(".")) from None
