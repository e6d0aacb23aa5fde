"""Applies a write once, however often its request is repeated and whichever replica gets it."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa

from knowqa_engine.errors import InvalidInput, NotFound
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.records import AddedDocument
from knowqa_engine.store import documents, memories, messages, service
from knowqa_engine.store.database import in_next_write

WRITES = set(
    "add_bytes add_text tell correct forget forget_speaker remove clear attach detach restore save_chat "
    "describe_chat supply dismiss report_wrong add_library remove_library set_timezone opt_out opt_in".split()
)


class _Repeated(Exception):
    pass


def apply(engine: LocalEngine, operation: str, memory: str | None, arguments: dict[str, Any], key: str | None) -> Any:
    """Calls a method of a memory, or of the engine. With a `key`, a write's receipt commits along with it."""
    method = getattr(engine if memory is None else engine.memory(memory), operation)
    if not key or operation not in WRITES:
        return method(**arguments)
    request = [key, operation, memory, {name: value for name, value in arguments.items() if name != "progress"}]
    receipt = _digest(json.dumps(request, default=lambda each: _digest(each) if type(each) is bytes else repr(each)))

    def claim(connection: sa.Connection) -> None:
        if (earlier := service.claim(connection, _digest(json.dumps([key, memory])), receipt)) == receipt:
            raise _Repeated
        if earlier:
            raise InvalidInput("This Idempotency-Key was used for another write, so nothing was done. Use a new key.")

    try:
        with in_next_write(claim):
            return method(**arguments)
    except _Repeated:
        with engine.database.read() as connection:
            return _earlier_result(connection, operation, memory or "", arguments)


def _earlier_result(connection: sa.Connection, operation: str, memory: str, arguments: dict[str, Any]) -> Any:
    """Looked up and not kept with the receipt, where it would outlive a removal."""
    found: list[Any]
    match operation:
        case "tell" if arguments["key"]:
            found = messages.facts(connection, memory, key=arguments["key"])
        case "tell":
            told = (arguments["text"].strip(), arguments["speaker"] or None)
            found = [fact for fact in messages.facts(connection, memory) if (fact.text, fact.speaker) == told]
        case "correct":
            found = messages.facts(connection, memory, id=arguments["fact_id"])
        case "add_bytes" | "add_text":
            stored = documents.find(connection, memory, digest=_digest(arguments.get("data") or arguments["text"]))
            found = [AddedDocument(**vars(each), already_stored=True, earlier_versions=()) for each in stored]
        case "add_library":  # one that is still there is found without a write
            found = []
        case "set_timezone":
            return memories.zone(connection, memory).key
        case "forget_speaker":
            return 0
        case _:
            return None
    if not found:
        raise NotFound("This write was applied earlier, and has since been changed or removed. Send it with a new key.")
    return found[-1]


def _digest(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
