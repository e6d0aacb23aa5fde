"""A question in its conversation: reads it against the asker's last one, and notes what was asked."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from knowqa_engine.answer import Answer, Pipeline
from knowqa_engine.ask import follow_up
from knowqa_engine.store import memories, questions

if TYPE_CHECKING:
    from knowqa_engine.local.engine import LocalEngine


def ask(engine: "LocalEngine", memory: str, question: str, pipeline: Pipeline, asker: str | None) -> Answer:
    answering, now = engine.answering(memory), datetime.now(UTC)
    states = [index.state for index in answering.visible]
    last = None
    if asker and states:
        with engine.database.read() as connection:
            last = questions.last(connection, memory, asker, since=now - follow_up.LASTS)
    readings = follow_up.readings(question, *last, engine.models.parser) if last else []
    understood = [answering.understand(each, asker) for each in readings or [question]]
    meant, answer = follow_up.likeliest(question, ((each, answering.answer(each, pipeline)) for each in understood))
    if meant.text != question:
        answer = replace(answer, explanation=(f"read as: {meant.text}", *answer.explanation))
    question = meant.text if readings else question
    failed = [state for state in states if state.name != memory and answer.text is None]
    if failed or (asker and states):
        with engine.database.write() as connection:
            if not memories.removed_from_since(connection, states):
                for library in failed:
                    questions.log_unanswered(connection, memory, library, question, now)
                if asker:
                    questions.save_last(connection, memory, asker, question, answer.text or "", now)
    return answer
