"""A message's content as plain text: with its links' addresses, and without what is struck out."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from telegram import Checklist, Message, MessageEntity

_STRUCK = "\0"  # stands for struck-out text until the gap is closed; no message has it


def text_of(message: Message) -> str:
    if message.checklist:
        text = "\n".join(_checklist(message.checklist))
    elif rich := _rich_blocks(message):
        text = "\n".join(_blocks(rich))
    else:
        text = _styled(message.text or message.caption or "", message.entities or message.caption_entities)
    return re.sub(f"[ {_STRUCK}]+", _closed_gap, text).strip()


def is_typed(message: Message) -> bool:
    """Whether it is words alone, and not a file or a sticker."""
    return bool(message.text or is_structured(message))


def is_structured(message: Message) -> bool:
    return bool(message.checklist or _rich_blocks(message))


def _rich_blocks(message: Message) -> list[dict[str, Any]]:
    # python-telegram-bot does not know this field yet.
    return message.api_kwargs.get("rich_message", {}).get("blocks", [])


def _closed_gap(gap: re.Match[str]) -> str:
    if _STRUCK not in gap[0]:
        return gap[0]
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    return " " if " " in gap[0] and before not in "\n(" and after not in "\n.,;:!?)" else ""


def _styled(text: str, entities: Sequence[MessageEntity]) -> str:
    units = [unit for char in text for unit in ([char, ""] if ord(char) > 0xFFFF else [char])]  # offsets are UTF-16's
    for entity in entities:
        if entity.type == MessageEntity.STRIKETHROUGH:
            units[entity.offset : entity.offset + entity.length] = [_STRUCK] * entity.length
    for entity in entities:
        if entity.type == MessageEntity.TEXT_LINK and entity.url:
            span = slice(entity.offset, entity.offset + entity.length)
            units[span] = [_linked("".join(units[span]), entity.url), *[""] * (entity.length - 1)]
    return "".join(units)


def _linked(label: str, address: str) -> str:
    words = label.rstrip()
    if not words.strip(f" {_STRUCK}") or words == address:
        return label
    return f"{words} ({address}){label[len(words) :]}"


def _checklist(checklist: Checklist) -> Iterator[str]:
    yield _styled(checklist.title, checklist.title_entities)
    for task in checklist.tasks:
        is_done = bool(task.completed_by_user or task.completed_by_chat)
        yield f"- {_box(is_done)} {_styled(task.text, task.text_entities)}"


def _box(is_done: bool) -> str:
    return "[x]" if is_done else "[ ]"


def _blocks(blocks: list[dict[str, Any]]) -> Iterator[str]:
    """Goes by fields and not by types, so that a kind of block added later keeps its words."""
    for block in blocks:
        lines = [_inline(block.get(field)) for field in ("summary", "text", "expression", "caption")]
        lines += [*_blocks(block.get("blocks", [])), *_rows(block.get("cells", []))]
        lines += [*map(_item, block.get("items", [])), _inline(block.get("credit"))]
        yield from filter(_has_words, lines)


def _item(item: dict[str, Any]) -> str:
    if not (text := "\n".join(_blocks(item.get("blocks", [])))):
        return ""
    box = _box(item.get("is_checked", False)) if item.get("has_checkbox") else ""
    return " ".join(filter(None, (item.get("label") or "-", box, text)))


def _rows(cells: list[list[dict[str, Any]]]) -> Iterator[str]:
    """Each value follows its column's name, so that a row can be read alone."""
    rows = [[_inline(cell.get("text")) for cell in row] for row in cells]
    has_names = len(rows) > 1 and all(cell.get("is_header") for cell in cells[0])
    names = rows.pop(0) if has_names and all(len(row) == len(rows[0]) for row in rows) else []
    for row in rows:
        named = zip(names or [""] * len(row), row, strict=True)
        yield "; ".join(f"{name}: {value}" if name else value for name, value in named if _has_words(value))


def _inline(text: Any) -> str:
    match text:
        case str():
            return text
        case list():
            return "".join(map(_inline, text))
        case {"type": "strikethrough"}:
            return _STRUCK
        case {"type": "url", "url": str(address)}:
            return _linked(_inline(text.get("text")), address)
        case dict():
            return _inline(text.get("text") or text.get("alternative_text") or text.get("expression"))
    return ""


def _has_words(line: str) -> bool:
    return bool(line.replace(_STRUCK, "").strip())
