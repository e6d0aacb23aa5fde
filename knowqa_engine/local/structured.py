"""Answers that a document's layout gives away."""

from knowqa_engine.answer import Answer
from knowqa_engine.language.labels import task_of
from knowqa_engine.reading.sections import answer_from_sections
from knowqa_engine.recall.search import Recalled
from knowqa_engine.tables.cells import answer_from_cells


def answer_from_structure(question: str, recalled: Recalled) -> Answer | None:
    """None leaves the question to the reader; an answer without text means that a table was asked and lacks the row."""
    if not recalled.hits or recalled.hits[0].episode.document is None:  # told facts supersede one another in any form
        return None
    section = answer_from_sections(question, recalled)
    return section if section or task_of(question) is not None else answer_from_cells(question, recalled)
