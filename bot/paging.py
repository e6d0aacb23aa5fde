"""Shows a long list a page at a time, each item with a button."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot import wording as w
from bot.buttons import Button
from bot.turn import Turn

PAGE_SIZE = 8

Item = TypeVar("Item")


async def show_page(
    turn: Turn,
    title: w.Phrase,
    items: Sequence[Item],
    entry: Callable[[Item, int], tuple[str, Button]],
    page: int,
    turn_action: str | None,
    *,
    columns: int = 4,
) -> None:
    """`entry` gives an item's line and button on a page. Without `turn_action` there are no arrows."""
    pages = max(1, -(-len(items) // PAGE_SIZE))
    page = min(page, pages - 1)
    entries = [entry(item, page) for item in items[page * PAGE_SIZE :][:PAGE_SIZE]]
    lines, buttons = [line for line, _ in entries], [button for _, button in entries]
    heading = turn.reply.word(title, count=len(items)) + (f" · {page + 1}/{pages}" if pages > 1 else "")
    arrows = [
        turn.button(arrow, turn_action, to)
        for arrow, to in (("←", page - 1), ("→", page + 1))
        if turn_action and 0 <= to < pages
    ]
    rows = [buttons[start : start + columns] for start in range(0, len(buttons), columns)]
    await turn.reply.show("\n".join([heading, *lines]), [*rows, arrows])
