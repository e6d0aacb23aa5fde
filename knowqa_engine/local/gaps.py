"""What a library could not answer: groups like questions, and drops those that it now can."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import sqlalchemy as sa

from knowqa_engine.ask.question import Question
from knowqa_engine.language.terms import words
from knowqa_engine.local import asking
from knowqa_engine.records import UnansweredQuestion
from knowqa_engine.store import memories, questions
from knowqa_engine.zones import in_zone

if TYPE_CHECKING:
    from knowqa_engine.local.engine import LocalEngine

_OPEN_KINDS = {"what", "which", "list", "polar", "topic"}  # "wifi password?" is "What is the wifi password?"


def listed(connection: sa.Connection, library: str) -> list[UnansweredQuestion]:
    groups = defaultdict(list)
    for row in questions.unanswered_by(connection, library):
        groups[_gist(row.text)].append(row)
    zone, found = memories.zone(connection, library), []
    for rows in groups.values():
        text, *others = (text for text, _ in Counter(row.text for row in rows).most_common())
        latest, wrong = in_zone(max(row.time for row in rows), zone), sum(row.is_wrong for row in rows)
        found.append(UnansweredQuestion(text, len(rows), latest, tuple(others), wrong))
    return sorted(found, key=lambda each: (each.times, each.last_asked), reverse=True)


def like(connection: sa.Connection, library: str, question: str) -> list[sa.Row]:
    gist = _gist(question)
    return [row for row in questions.unanswered_by(connection, library) if _gist(row.text) == gist]


def retry(engine: "LocalEngine", library: str, gaps: Iterable[UnansweredQuestion]) -> None:
    """Asks these again if a document has come since, and drops those with a sure answer.

    Only the admin can tell whether a wrong answer is mended, so those stay.
    """
    now = datetime.now(UTC)
    with engine.database.read() as connection:
        texts = questions.before_last_document(connection, library) & {each.text for each in gaps if not each.wrong}
    for text in texts:
        answer = asking.trial(engine, library, text, as_reader=True)
        with engine.database.write() as connection:
            ids = [row.id for row in like(connection, library, text) if not row.is_wrong]
            if answer.text is None or answer.unsure:
                questions.note_retry(connection, ids, now)
            else:
                questions.delete_unanswered(connection, ids)


def _gist(text: str) -> Hashable:
    question = Question(text, text)
    return question.terms or tuple(words(text)), question.kind not in _OPEN_KINDS and question.kind
