"""How results look in a terminal."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any

import click

from knowqa_engine import AddedDocument, Answer, Citation, Document, Fact

# Documents must not be able to send escape sequences to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, *, err: bool = False, **style: Any) -> None:
    click.secho(_CONTROL.sub("\ufffd", text), err=err, **style)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, default=_plain, ensure_ascii=False, indent=2))


def _plain(value: Any) -> object:
    if not is_dataclass(value):
        return value.isoformat()
    plain = {field.name: getattr(value, field.name) for field in fields(value)}
    return plain | {"page": value.page} if isinstance(value, Citation) else plain


def say_answer(answer: Answer, explain: bool = False) -> None:
    if answer.refusal == "empty_memory":
        say("I don't know: this memory is empty. Add a document or tell me a fact first.")
    else:
        say(answer.text or "I don't know.", bold=True)
    if answer.conflict:
        say(f"Another source says: {answer.conflict.text}")
    for citation in answer.citations:
        say(f'  "{citation.quote}"')
        say(f"  — {source(citation)}", dim=True)
    if explain:
        for line in _explanation(answer):
            say(f"  {line}", dim=True)


def _explanation(answer: Answer) -> Iterator[str]:
    if answer.text is not None:
        yield f"{answer.pipeline}, confidence {answer.confidence:.2f}"
    yield from answer.explanation
    yield from (f"or: {other.text} ({other.confidence:.2f})" for other in answer.alternatives)


def source(citation: Citation) -> str:
    origin = citation.document or f"told by {citation.speaker or 'you'} on {_day(citation.time)}"
    return ", ".join(filter(None, (origin, str(citation.place), citation.library and f"library {citation.library}")))


def say_added(document: AddedDocument) -> None:
    say(f"{'Already had' if document.already_stored else 'Learned'} {document.name} ({_size(document)}).")
    if document.earlier_versions:
        say("An earlier version is kept too. Add it with --replace to drop that one.", err=True)
    for warning in document.warnings:
        say(warning, err=True)


def say_documents(documents: list[Document]) -> None:
    lines = (f"{each.id}\t{_day(each.added_at)}\t{each.name} ({_size(each)})" for each in documents)
    say("\n".join(lines) or "No documents.")


def say_facts(facts: list[Fact]) -> None:
    lines = (f"{each.id}\t{_day(each.told_at)}\t{each.speaker or ''}\t{each.text}" for each in facts)
    say("\n".join(lines) or "No facts.")


def _size(document: Document) -> str:
    if document.pages:
        return f"{document.pages} page{'s' * (document.pages > 1)}"
    return f"{document.chars:,} characters"


def _day(time: datetime) -> str:
    return time.astimezone().date().isoformat()
