"""How results look in a terminal."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from textwrap import indent
from typing import Any

import click

from knowqa_engine import AddedDocument, Answer, Citation, Document, Fact
from knowqa_engine.wording import (
    CLOSEST,
    CONFLICT,
    ELSEWHERE,
    NOT_SURE,
    NOTHING_FOUND,
    Claim,
    Quote,
    day,
    found_by,
    source,
)

# Documents must not be able to send escape sequences to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, *, err: bool = False, **style: Any) -> None:
    click.secho(harmless(text), err=err, **style)


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say_json(value: object) -> None:
    say_json_text(json.dumps(value, default=_plain, ensure_ascii=False, indent=2) + "\n")


def say_json_text(text: str) -> None:
    click.echo(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text), nl=False)


def _plain(value: Any) -> object:
    if not is_dataclass(value):
        return value.isoformat()
    plain = {field.name: getattr(value, field.name) for field in fields(value)}
    return plain | {"page": value.page, "is_message": value.is_message} if isinstance(value, Citation) else plain


def say_answer(answer: Answer, explain: bool = False) -> None:
    if answer.text is None:
        _say_refusal(answer)
    else:
        _say_claim(answer, dated=bool(answer.conflict))
    if answer.conflict:
        say(CONFLICT.en)
        _say_claim(answer.conflict, dated=True)
    if explain:
        for line in _explanation(answer):
            say(f"  {line}", dim=True)


def _say_refusal(answer: Answer) -> None:
    if answer.refusal == "empty_memory":
        say("I don't know: this memory is empty. Add a document or tell me a fact first.")
    else:
        say("I don't know.", bold=True)
    if answer.closest:
        say(CLOSEST.en)
        _say_quote(Quote(answer.closest.quote, (answer.closest,)))


def _say_claim(answer: Answer, dated: bool) -> None:
    claim = Claim.of(answer)
    if answer.unsure:
        say(NOT_SURE.en)
    if claim.text is None:
        first, *quotes = claim.quotes
        click.echo(_marked(first))
        _say_sources(first, dated)
    else:
        quotes = list(claim.quotes)
        say(claim.text, bold=True)
    for quote in quotes:
        _say_quote(quote, dated)
    if claim.elsewhere:
        say(ELSEWHERE.en)
    for quote in claim.elsewhere:
        _say_quote(quote, dated)


def _say_quote(quote: Quote, dated: bool = False) -> None:
    click.echo(indent(f'"{_marked(quote)}"', "  "))
    _say_sources(quote, dated)


def _say_sources(quote: Quote, dated: bool) -> None:
    for each in quote.sources("en", dated):
        say(f"  — {each}", dim=True)


def _marked(quote: Quote) -> str:
    before, marked, after = map(harmless, quote.parts)
    return before + (marked and click.style(marked, bold=True)) + after


def _explanation(answer: Answer) -> Iterator[str]:
    if answer.text is not None:
        yield found_by(answer, "en")
    yield from answer.explanation
    yield from (f"or: {other.text} ({other.confidence:.2f})" for other in answer.alternatives)


def say_found(found: list[Citation]) -> None:
    if not found:
        say(NOTHING_FOUND.en)
    for number, citation in enumerate(found, 1):
        say(f"{number}. {source(citation, 'en')}", bold=True)
        say(indent(citation.quote, "   "))


def say_added(document: AddedDocument) -> None:
    size = f"{document.messages:,} new message{'s' * (document.messages > 1)}" if document.messages else _size(document)
    say(f"{'Already had' if document.already_stored else 'Learned'} {document.name} ({size}).")
    if document.replaced:
        say(f"Earlier versions replaced: {document.replaced}.", err=True)
    if document.earlier_versions:
        say("An earlier version is kept too. Add it with --replace to drop that one.", err=True)
    for warning in document.warnings:
        say(warning, err=True)


def say_documents(documents: list[Document]) -> None:
    lines = (f"{each.id}\t{day(each.added_at)}\t{each.name} ({_size(each)})" for each in documents)
    say("\n".join(lines) or "No documents.")


def say_facts(facts: list[Fact]) -> None:
    lines = (f"{each.id}\t{day(each.told_at)}\t{each.speaker or ''}\t{each.text}" for each in facts)
    say("\n".join(lines) or "No facts.")


def _size(document: Document) -> str:
    if document.pages:
        return f"{document.pages} page{'s' * (document.pages > 1)}"
    return f"{document.chars:,} characters"
