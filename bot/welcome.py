"""Meets chats: explains the bot, turns strangers away, asks the owner about them, and takes the owner's claim."""

import logging
from asyncio import sleep, to_thread
from contextlib import suppress

from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot import wording as w
from bot.access import telegram_id
from bot.buttons import Button
from bot.reply import Reply
from bot.turn import Services, Turn, is_group_admin
from knowqa_engine import Chat, KnowqaError

OWNER_LANGUAGE = "owner's language"
APPROVAL_SECONDS = 5.0

log = logging.getLogger(__name__)


async def introduction(services: Services, reply: Reply) -> str:
    if reply.chat_id > 0:
        return reply.word(w.INTRO)
    heard = w.LISTENING if await to_thread(services.access.listens, reply.chat_id) else w.GROUP_UNHEARD
    how = w.GROUP_SEES_ALL if await sees_all(reply) else w.GROUP_PRIVACY
    return "\n\n".join(reply.word(phrase, bot=reply.bot.username) for phrase in (w.GROUP_INTRO, heard, how))


async def sees_all(reply: Reply) -> bool:
    """Whether privacy mode lets a group's plain messages reach the bot."""
    bot = reply.bot
    return bool(bot.can_read_all_group_messages or await is_group_admin(bot, reply.chat_id, bot.id))


async def help_command(turn: Turn, _: str) -> None:
    reply = turn.reply
    is_admin = reply.chat_id in await to_thread(turn.services.access.admins)
    menu = w.MENU | (w.GROUP_MENU if reply.chat_id < 0 else {}) | (w.ADMIN_MENU if is_admin else {})
    commands = "\n".join(f"/{command} — {reply.word(phrase)}" for command, phrase in menu.items())
    notes = [reply.word(w.REACHES_ADMIN)] if await to_thread(turn.memory.libraries) else []
    await reply.send("\n\n".join([await introduction(turn.services, reply), *notes, commands]))


async def claim(services: Services, reply: Reply, chat: Chat, code: str) -> bool:
    if reply.chat_id < 0 or not await to_thread(services.access.claim, reply.chat_id, code):
        return False
    await to_thread(services.store.put, OWNER_LANGUAGE, reply.language)
    await to_thread(services.access.decide, await to_thread(services.access.describe, chat), True)
    await reply.send(f"{reply.word(w.CLAIMED)}\n\n{reply.word(w.INTRO)}")
    return True


async def let_in(services: Services, chat: Chat, language: str) -> None:
    reply = Reply(services.bot, telegram_id(chat), language)
    with suppress(Forbidden, BadRequest, ChatMigrated):  # the bot was blocked or removed meanwhile
        await reply.send(f"{reply.word(w.LET_IN)}\n\n{await introduction(services, reply)}")


async def watch_approvals(services: Services) -> None:
    """The admin page cannot write to a chat."""
    while True:
        await sleep(APPROVAL_SECONDS)
        try:
            for chat, language in await to_thread(services.access.newly_approved):
                await let_in(services, chat, language)
        except (KnowqaError, TelegramError) as error:
            log.warning("Cannot tell chats that they are approved: %s", error)


async def ask_owner(services: Services, chat: Chat, language: str) -> None:
    """Once for each chat. A request that reached nobody is made again at the chat's next message."""
    store, asked = services.store, f"asked about {chat.memory}"
    if chat.access != "requested" or await to_thread(store.get, asked) is not None:
        return
    owner, chat_id = await to_thread(services.access.owner), telegram_id(chat)
    owners_language = await to_thread(store.get, OWNER_LANGUAGE)
    for admin in [owner] if owner else services.settings.admins:
        reply = Reply(services.bot, admin, owners_language or "en")
        buttons = [
            Button(reply.word(label), "decide", (chat_id, approve, language))
            for label, approve in ((w.APPROVE, 1), (w.DENY, 0))
        ]
        try:
            await reply.send(reply.word(w.REQUEST, title=chat.title, id=chat_id), [buttons])
        except (Forbidden, BadRequest) as error:
            log.warning("Cannot ask admin %s about chat %s: %s", admin, chat_id, error)
        else:
            await to_thread(store.put, asked, "yes")
