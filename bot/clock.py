"""A chat's time zone."""

from asyncio import to_thread
from datetime import datetime
from zoneinfo import ZoneInfo

from bot import wording as w
from bot.turn import Declined, Turn
from knowqa_engine import InvalidInput


async def timezone_command(turn: Turn, name: str) -> None:
    if name:
        await turn.require_moderator(w.ADMINS_SET)
    try:
        zone = await (to_thread(turn.memory.set_timezone, name) if name else to_thread(turn.memory.timezone))
    except InvalidInput:
        raise Declined(w.NO_TIMEZONE) from None
    await turn.reply.say(w.TIMEZONE, zone=zone, now=datetime.now(ZoneInfo(zone)))
