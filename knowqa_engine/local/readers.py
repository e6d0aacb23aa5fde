"""The models that read each language. The Russian ones are multilingual, and also read across the languages."""

from functools import partial

from knowqa_engine.knowledgebot.facts import weights_folder
from knowqa_engine.knowledgebot.transcript import reader_spec
from knowqa_engine.models.calibration import ASSETS
from knowqa_engine.models.reader import Reader
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.reading.judge import Judge
from knowqa_engine.reading.phrases import Reading
from knowqa_engine.reading.steps import Readers
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.settings import MULTILINGUAL, Settings

ADAPTER = ASSETS / "reader_ru" / "adapter.safetensors"


def specs(models: Models, language: str) -> list[ModelSpec]:
    """In the order of `Readers`."""
    settings, of_facts = models.settings, reader_spec(weights_folder(models), language)
    if language == "en":
        second = [ModelSpec(settings.second_reader_en, "spans")] if settings.second_reader_en != "off" else []
        return [ModelSpec(settings.reader_en, "spans"), ModelSpec(settings.reranker, "relevance"), of_facts, *second]
    adapted = ModelSpec(MULTILINGUAL, "spans", str(ADAPTER))
    reader = ModelSpec(settings.reader_ru, "spans") if settings.reader_ru else adapted
    return [reader, ModelSpec(settings.reranker_ru, "relevance"), of_facts]


def encoder_spec(settings: Settings) -> ModelSpec:
    return ModelSpec(settings.encoder, "meaning")


def readers(models: Models, language: str) -> Readers:
    """Each is loaded when a question first gets as far as it."""
    first, reranker, *others = (partial(models.transformer, spec) for spec in specs(models, language))
    return Readers(Reader(first), Reranker(reranker), *map(Reader, others))


def reading(models: Models, language: str) -> Reading:
    return Reading(readers(models, language), load_once(Judge.load, ASSETS / "confidence", language))
