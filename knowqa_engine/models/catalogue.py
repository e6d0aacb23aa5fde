"""Which model does each job in each language. The Russian ones are multilingual, and work across the languages too."""

from functools import cache
from pathlib import Path

from knowqa_engine.models.calibration import ASSETS
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.settings import ENCODERS, MULTILINGUAL, RERANKERS, Settings

READER_RU = ASSETS / "reader_ru" / "adapter.safetensors"
JUDGE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
MESSAGE_READERS = {"en": "deepset/roberta-base-squad2", "ru": JUDGE}
JUDGE_ADAPTER = ASSETS / "judge" / "adapter.safetensors"


def encoder_spec(settings: Settings, language: str) -> ModelSpec:
    name = settings.encoder_en if language == "en" else settings.encoder
    return ModelSpec(name, "meaning", _adapter("encoders", language) if name == ENCODERS[language] else None)


def reranker_spec(settings: Settings, language: str) -> ModelSpec:
    name = settings.reranker if language == "en" else settings.reranker_ru
    return ModelSpec(name, "relevance", _adapter("rerankers", language) if name == RERANKERS[language] else None)


def reader_specs(settings: Settings, language: str) -> list[ModelSpec]:
    """The reader, and maybe a slower second one."""
    if language == "en":
        return [ModelSpec(name, "spans") for name in (settings.reader_en, settings.second_reader_en) if name != "off"]
    adapted = ModelSpec(MULTILINGUAL, "spans", str(READER_RU))
    return [ModelSpec(settings.reader_ru, "spans") if settings.reader_ru else adapted]


def knowledgebot_folder(settings: Settings) -> Path:
    return settings.knowledgebot or ASSETS / "knowledgebot"


def message_reader_spec(language: str) -> ModelSpec:
    return ModelSpec(MESSAGE_READERS[language], "spans", _adapter("message_readers", language))


def judge_spec() -> ModelSpec:
    """One for both languages. It can tell another word for a thing from another thing."""
    return ModelSpec(JUDGE, "spans", str(JUDGE_ADAPTER), first_token_only=True)


def specs(settings: Settings, language: str) -> list[ModelSpec]:
    recall = encoder_spec(settings, language), reranker_spec(settings, language)
    return [*recall, *reader_specs(settings, language), message_reader_spec(language), judge_spec()]


@cache
def _adapter(part: str, language: str) -> str:
    return str(ASSETS / part / f"{language}.safetensors")
