"""Answers a question from a memory and its libraries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.knowledgebot.texts import answer_from_text
from knowqa_engine.models import Models
from knowqa_engine.precedence import reconcile
from knowqa_engine.recall.shelves import Shelf


def answer(question: str, memory: str, shelves: Sequence[Shelf], models: Models) -> Answer:
    if not shelves:
        return Answer(None, refusal="empty_memory")
    libraries = [shelf for shelf in shelves if shelf.state.name != memory]
    answers = [answer_from_text(question, [shelf.documents for shelf in shelves], models)]
    answers += [answer_from_text(question, [shelf.facts], models) for shelf in shelves if shelf.facts.entries]
    return reduce(reconcile, (_with_libraries(each, libraries) for each in answers))


def _with_libraries(answer: Answer, libraries: Sequence[Shelf]) -> Answer:
    def named(citation: Citation) -> Citation:
        return replace(
            citation, library=next((each.state.name for each in libraries if citation.episode in each), None)
        )

    if not libraries:
        return answer
    return replace(
        answer,
        citations=tuple(map(named, answer.citations)),
        closest=answer.closest and named(answer.closest),
        alternatives=tuple(_with_libraries(each, libraries) for each in answer.alternatives),
    )
