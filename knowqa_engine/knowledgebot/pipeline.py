"""Puts a question to the documents and to the told facts."""

from collections.abc import Sequence

from knowqa_engine.answer import Answer
from knowqa_engine.knowledgebot.structured import answer_from_structure
from knowqa_engine.models import Models
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search import recall, refusal


def answer_from_text(question: str, indexes: Sequence[TextIndex], models: Models) -> Answer:
    recalled = recall(question, indexes)
    if not recalled.hits:
        return refusal(recalled)
    return answer_from_structure(question, recalled) or models.reading.answer(question, recalled)
