"""The commands that mirror `Memory`."""

from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, get_args

import click

from knowqa_engine import InvalidInput, Memory, NotFound, Pipeline, UnreadableDocument
from knowqa_engine.cli import display, files
from knowqa_engine.cli.options import json_option, with_memory
from knowqa_engine.cli.progress import add_with_progress, consolidate_with_progress
from knowqa_engine.limits import MAX_SEARCH_RESULTS


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Drop your earlier version of a file with the same name.")
@click.option("--uploader", help="Who adds it.")
@json_option
@with_memory
def add(memory: Memory, paths: tuple[Path, ...], replace: bool, uploader: str | None, as_json: bool) -> None:
    """Learn files, and the files in folders. Those that have not changed are skipped."""
    added, failed = [], False
    for path, name in files.named(paths, {each.name for each in memory.documents()}).items():
        try:
            added.append(add_with_progress(memory, path, name, uploader=uploader, replace=replace))
        except UnreadableDocument as error:
            display.say(f"Error: {error}", err=True)
            failed = True
        else:
            if not as_json:
                display.say_added(added[-1])
    if as_json:
        display.say_json(added)
    if added:
        consolidate_with_progress(memory)
    if failed:
        raise SystemExit(1)


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"{text!r} is not a time like 2026-03-14, 2026-03-14 09:30 or 2026-03-14T09:30Z.") from None


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--speaker", help='Who says it, and so who "I" is.')
@click.option("--key", help="Makes a retry safe: a repeated key stores nothing.")
@click.option("--time", type=_time, metavar="TIME", help="When it was said, as in 2026-03-14 09:30. Default: now.")
@click.option("--reply-to", type=int, metavar="FACT_ID", help="The fact that it answers.")
@json_option
@with_memory
def tell(memory: Memory, words: tuple[str, ...], speaker: str | None, as_json: bool, **details: Any) -> None:
    """Remember a statement."""
    text = " ".join(words).strip()
    fact = memory.tell(text, speaker, **details)
    if fact.text != text:
        raise InvalidInput(f"Nothing was stored: fact {fact.id} has that key, and other words. Choose another key.")
    if as_json:
        display.say_json(fact)
    else:
        display.say(f"{'Already had it' if fact.already_stored else 'Remembered'} as fact {fact.id}.")


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--pipeline", type=click.Choice(get_args(Pipeline)), default="auto", show_default=True)
@click.option("--asker", help='Who asks, and so who "I" is.')
@click.option("--explain", is_flag=True, help="Show how the answer was found.")
@json_option
@with_memory
def ask(
    memory: Memory, words: tuple[str, ...], pipeline: Pipeline, asker: str | None, explain: bool, as_json: bool
) -> None:
    """Answer a question."""
    answer = memory.ask(" ".join(words), pipeline, asker=asker)
    if as_json:
        display.say_json(answer)
    else:
        display.say_answer(answer, explain)


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", default=5, show_default=True, help=f"How many to list, up to {MAX_SEARCH_RESULTS}.")
@json_option
@with_memory
def search(memory: Memory, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the passages and facts nearest to some words, best first."""
    (display.say_json if as_json else display.say_found)(memory.search(" ".join(words), limit))


@click.command()
@json_option
@with_memory
def documents(memory: Memory, as_json: bool) -> None:
    """List the documents."""
    (display.say_json if as_json else display.say_documents)(memory.documents())


@click.command()
@click.argument("words", nargs=-1)
@json_option
@with_memory
def facts(memory: Memory, words: tuple[str, ...], as_json: bool) -> None:
    """List the told facts, or those that have WORDS."""
    (display.say_json if as_json else display.say_facts)(memory.facts(containing=" ".join(words)))


@click.command()
@click.argument("zone", required=False)
@with_memory
def timezone(memory: Memory, zone: str | None) -> None:
    """Show the memory's time zone, or set it to ZONE, such as Europe/Moscow."""
    display.say(memory.set_timezone(zone) if zone else memory.timezone())


@click.command()
@click.argument("document", required=False)
@click.option("--id", "document_id", type=int, help="Remove the document with this id.")
@click.option("--fact", "fact_id", type=int, help="Forget the fact with this id.")
@click.option("--speaker", help="Forget all that this speaker said.")
@click.option("--all", "everything", is_flag=True, help="Remove every document and fact.")
@json_option
@with_memory
def remove(
    memory: Memory,
    document: str | None,
    document_id: int | None,
    fact_id: int | None,
    speaker: str | None,
    everything: bool,
    as_json: bool,
) -> None:
    """Remove a document by its name, or a fact."""
    targets = [each for each in (document, document_id, fact_id, speaker, everything or None) if each is not None]
    if len(targets) != 1:
        raise click.UsageError("Give exactly one of: a document's name, --id, --fact, --speaker, --all.")
    if everything:
        memory.clear()
    elif fact_id is not None:
        memory.forget(fact_id)
    elif speaker is not None:
        if not memory.forget_speaker(speaker):
            raise NotFound(f"This memory has nothing that {speaker!r} said. List its facts to see the speakers.")
    else:
        memory.remove(targets[0])
    if as_json:
        display.say_json({"removed": "all" if everything else targets[0]})
    else:
        display.say("Removed.")


@click.command()
@click.argument("library")
@click.option("--detach", is_flag=True, help="Stop answering from it.")
@with_memory
def attach(memory: Memory, library: str, detach: bool) -> None:
    """Let a memory answer from another one, a shared library."""
    (memory.detach if detach else memory.attach)(library)
    display.say(f"Libraries of {memory.name}: {', '.join(memory.libraries()) or 'none'}.")
    if not detach:
        display.say("Questions that get no answer are shown to the library's admin, as they were typed.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@with_memory
def export(memory: Memory, file: str) -> None:
    """Write a whole memory as JSON, to FILE, which only you can read, or to standard output."""
    if file == "-":
        display.say_json_text(memory.export().decode())
    else:
        files.write_privately(Path(file), memory.export())


@click.command("import")
@click.argument("file", type=click.File("rb"))
@with_memory
def restore(memory: Memory, file: BinaryIO) -> None:
    """Fill an empty memory from an export."""
    memory.restore(file.read())
    display.say(f"Imported {len(memory.documents())} documents and {len(memory.facts())} facts.")
    consolidate_with_progress(memory)


COMMANDS = [add, tell, ask, search, documents, facts, remove, timezone, attach, export, restore]
