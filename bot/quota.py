"""The size limit of a guest's memory."""

from asyncio import to_thread

from bot import wording as w
from bot.turn import Declined, Turn


async def require_room(turn: Turn, chars: int = 0) -> None:
    """Declines if a guest's memory, with `chars` more, is over its quota."""

    def used() -> int:
        memory = turn.memory
        return sum(each.chars for each in memory.documents()) + sum(len(each.text) for each in memory.facts())

    limit = turn.services.settings.guest_memory_chars
    if turn.is_guest and await to_thread(used) + chars > limit:
        raise Declined(w.OVER_QUOTA, limit=limit)
