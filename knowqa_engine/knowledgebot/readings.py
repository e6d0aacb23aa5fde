"""The models that read each language. The Russian ones are multilingual, and also read across the languages."""

from knowqa_engine.calibration import ASSETS, Calibrator
from knowqa_engine.knowledgebot.reader import Reader
from knowqa_engine.knowledgebot.reading import SURE, Reading
from knowqa_engine.models import Models, once
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.settings import Settings
from knowqa_engine.transformer.spec import ModelSpec

# It is the reranker as it is, and the reader with the adapter.
MULTILINGUAL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ADAPTER = ASSETS / "reader_ru" / "adapter.safetensors"
# The Russian reader is less often sure, and reading on takes it longer.
SURE_BY_LANGUAGE = {"en": SURE, "ru": 0.65}


def specs(settings: Settings, language: str) -> tuple[ModelSpec, ModelSpec]:
    """The reader and the reranker."""
    if language == "en":
        return ModelSpec(settings.reader_en, "spans"), ModelSpec(settings.reranker, "relevance")
    adapted = ModelSpec(MULTILINGUAL, "spans", str(ADAPTER))
    return ModelSpec(settings.reader_ru, "spans") if settings.reader_ru else adapted, ModelSpec(
        MULTILINGUAL, "relevance"
    )


def encoder_spec(settings: Settings) -> ModelSpec:
    return ModelSpec(settings.encoder, "meaning")


def readers(models: Models, language: str) -> tuple[Reader, Reranker]:
    reader, reranker = map(models.transformer, specs(models.settings, language))
    return Reader(reader), Reranker(reranker)


def reading(models: Models, language: str) -> Reading:
    calibrator = once(Calibrator.load, ASSETS / "confidence" / f"{language}.safetensors")
    return Reading(*readers(models, language), calibrator, SURE_BY_LANGUAGE[language])
