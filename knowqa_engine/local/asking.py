"""A question in its conversation: reads it against the asker's last one, and notes what was asked."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.ask import follow_up
from knowqa_engine.local.answering import Answering
from knowqa_engine.recall.search import recall
from knowqa_engine.store import memories, questions

if TYPE_CHECKING:
    from knowqa_engine.local.engine import LocalEngine


def search(engine: "LocalEngine", memory: str, query: str, limit: int) -> list[Citation]:
    indexes = [part for index in engine.indexes.visible(memory) for part in (index.documents, index.facts)]
    return [hit.episode.cite(0, len(hit.episode.text)) for hit in recall(query, indexes, limit=limit).hits]


def ask(engine: "LocalEngine", memory: str, question: str, pipeline: Pipeline, asker: str | None) -> Answer:
    visible, now = engine.indexes.visible(memory), datetime.now(UTC)
    states = [index.state for index in visible]
    answering = Answering(memory, visible, asker, engine.indexes, engine.consolidation, engine.models)
    last = None
    if asker and visible:
        with engine.database.read() as connection:
            last = questions.last(connection, memory, asker, since=now - follow_up.LASTS)
    readings = follow_up.readings(question, *last, engine.models.parser) if last else []
    answers = [(each, answering.answer(each, pipeline)) for each in readings]
    # A later reading must be clearly better than an earlier one, and an answer must not just repeat the question.
    answered = [
        (answer.confidence - 0.1 * rank, meant, answer)
        for rank, (meant, answer) in enumerate(answers)
        if answer.text and (answer.text not in meant or answer.text in question)
    ]
    if answered:
        _, question, answer = max(answered, key=lambda each: each[0])
        answer = replace(answer, explanation=(f"read as: {question}", *answer.explanation))
    elif readings:
        # Without its subject, the question would find an answer about something else.
        question, answer = readings[0], Answer(None, refusal="not_found", closest=answers[0][1].closest)
    else:
        answer = answering.answer(question, pipeline)
    failed = [state for state in states if state.name != memory and answer.text is None]
    if failed or (asker and visible):
        with engine.database.write() as connection:
            if not memories.removed_from_since(connection, states):
                for library in failed:
                    questions.log_unanswered(connection, memory, library, question, now)
                if asker:
                    questions.save_last(connection, memory, asker, question, answer.text or "", now)
    return replace(answer, unsure=answer.text is not None and answer.confidence < 0.6)
