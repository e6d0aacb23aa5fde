"""Remembers what a group says among itself, if an admin has asked for that, except from members who opt out."""

import re
from asyncio import to_thread

from bot import telling, welcome
from bot import wording as w
from bot.incoming import Words, speakers_of
from bot.turn import Declined, Turn
from knowqa_engine import Fact, MemoryFull

SWITCH = {"": True, "on": True, "вкл": True, "off": False, "stop": False, "выкл": False, "стоп": False}


async def listen_command(turn: Turn, choice: str) -> None:
    _require_group(turn)
    if (wanted := SWITCH.get(choice.lower())) is None:
        raise Declined(w.LISTEN_HOW, bot=turn.services.bot.username)
    if wanted and not await welcome.sees_all(turn.reply):
        raise Declined(w.CANNOT_LISTEN)
    await turn.require_moderator(w.ADMINS_SET)
    if wanted:  # the group is told first, so that it is never heard unawares
        await turn.reply.say(w.LISTENING, bot=turn.services.bot.username)
        await to_thread(turn.services.access.listen, turn.reply.chat_id, turn.memory.name)
    else:
        await _stop(turn, w.NOT_LISTENING)


async def optout_command(turn: Turn, _: str) -> None:
    """Deleting takes a second step, since a tap on the command in the announcement sends it."""
    _require_group(turn)
    await to_thread(turn.services.access.opt_out, turn.memory.name, turn.sender.id, True)
    await to_thread(turn.memory.opt_out, turn.sender.author, turn.sender.name)
    text = turn.reply.word(w.OPTED_OUT, name=turn.name, bot=turn.services.bot.username)
    await turn.reply.send(text, [[turn.button(w.FORGET_MINE, "mine")]])


async def optin_command(turn: Turn, _: str) -> None:
    _require_group(turn)
    await to_thread(turn.services.access.opt_out, turn.memory.name, turn.sender.id, False)
    await to_thread(turn.memory.opt_in, turn.sender.author)
    await turn.reply.say(w.OPTED_IN, name=turn.name)


async def overhear(turn: Turn, words: Words, is_edit: bool) -> None:
    """A group's message, or its edit, that is not meant for the bot. One kept by /learn is corrected aloud."""
    access, chat_id = turn.services.access, turn.reply.chat_id
    is_listening = await to_thread(access.listens, chat_id)
    try:
        if is_edit:
            old = await to_thread(telling.held_of, turn.message, turn.memory)
            if old and not (isinstance(old, Fact) and old.text == words.text):
                new = await telling.revise(turn, old, words.text)
                if not is_listening:
                    await telling.confirm(turn, w.CORRECTED, new)
        elif is_worth_hearing(words.text) and await to_thread(access.overhears, chat_id, speakers_of(turn.message)):
            await telling.keep(turn, words.text, turn.message)
    except (Declined, MemoryFull):
        if not is_listening:
            raise
        await _stop(turn, w.TOO_FULL_TO_LISTEN)


def is_worth_hearing(text: str) -> bool:
    """It has words, and is no command for another bot."""
    return bool(text) and not re.match(r"/\w+(@\w+)?(\s|$)", text)


async def _stop(turn: Turn, notice: w.Phrase) -> None:
    await to_thread(turn.services.access.listen, turn.reply.chat_id, None)
    await turn.reply.say(notice, bot=turn.services.bot.username)


def _require_group(turn: Turn) -> None:
    if turn.reply.chat_id > 0:
        raise Declined(w.GROUPS_ONLY)
