"""Knowledgebot's answer from text: recall, then the layout or the reader."""

from collections.abc import Sequence

from knowqa_engine.answer import Answer
from knowqa_engine.calibration import ASSETS, Calibrator
from knowqa_engine.knowledgebot.reader import Reader
from knowqa_engine.knowledgebot.reading import Reading
from knowqa_engine.knowledgebot.structured import answer_from_structure
from knowqa_engine.models import Models, once
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.reranker import Reranker
from knowqa_engine.recall.search import recall, refusal
from knowqa_engine.transformer.spec import ModelSpec


def answer_from_text(question: str, indexes: Sequence[TextIndex], models: Models) -> Answer:
    recalled = recall(question, indexes)
    if not recalled.hits:
        return refusal(recalled)
    return answer_from_structure(question, recalled) or english_reading(models).answer(question, recalled)


def english_reading(models: Models) -> Reading:
    return Reading(
        Reader(models.transformer(ModelSpec(models.settings.reader_en, "spans"))),
        Reranker(models.transformer(ModelSpec(models.settings.reranker, "relevance"))),
        once(Calibrator.load, ASSETS / "confidence" / "en.safetensors"),
    )


def warm_up(models: Models) -> None:
    english_reading(models)
