"""Knowledgebot's answer from text: recall, then the layout or the reader, then the other language's passages."""

from collections.abc import Sequence
from dataclasses import replace

from knowqa_engine.answer import Answer
from knowqa_engine.language.detection import question_language
from knowqa_engine.local.readers import encoder_spec, reading
from knowqa_engine.local.structured import answer_from_structure
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.cross_language import recall_across
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search import recall, recall_in, refusal

SETTLED = 0.8
_OTHER_LANGUAGE = {"en": "ru", "ru": "en"}


def answer_from_text(question: str, indexes: Sequence[TextIndex], models: Models) -> Answer:
    recalled = recall(question, indexes)
    if structured := answer_from_structure(question, recalled):
        return structured
    language = question_language(question)
    other = _OTHER_LANGUAGE[language]
    has_other = any(index.languages[other] for index in indexes)
    if language != "en" or has_other:
        recalled = recall_in(language, question, indexes)
    answer = reading(models, language).answer(question, recalled) if recalled.hits else refusal(recalled)
    # An unsure answer that leaves a word of the question unexplained may be about something else.
    is_settled = answer.text is not None and (answer.confidence >= SETTLED or not recalled.unknown)
    if is_settled or not has_other or not recalled.weights:
        return answer
    foreign = _answer_across(question, indexes, other, models)
    better = max(answer, foreign, key=lambda each: (each.confidence, each.closest is not None))
    steps = (*answer.explanation, "turned to the passages in the other language", *foreign.explanation)
    return replace(better, explanation=steps)


def _answer_across(question: str, indexes: Sequence[TextIndex], language: str, models: Models) -> Answer:
    encoder = models.transformer(encoder_spec(models.settings))
    recalled = recall_across(question, indexes, language, models.vectors, encoder)
    # Translated words match more loosely than a question's own.
    return replace(reading(models, "ru"), translated=True).answer(question, recalled)
