"""Takes an update to its handler, if its chat is served, and tells the user when that fails."""

import logging
from asyncio import sleep, to_thread
from collections.abc import Awaitable, Callable
from dataclasses import replace

from telegram import Bot, ChatMember, Message, Update
from telegram.error import Forbidden, InvalidToken

from bot import admin, buttons, clock, contents, correcting, files, listening, questions, talk, welcome
from bot import wording as w
from bot.access import RateLimit, Standing
from bot.incoming import Sender, Words, is_for_another_bot, is_from, lead_of, replied_to, sender_of, words_of
from bot.outage import OUTAGES, wait_until_up
from bot.plain import is_typed
from bot.reply import Reply
from bot.turn import Declined, Services, Turn
from knowqa_engine import Chat, KnowqaError
from knowqa_engine.language.detection import message_language
from knowqa_engine.store.telegram import Member

OUTAGE_TRIES = 5  # each after the engine has answered again, so by then the update itself is the cause
UPGRADE_SECONDS = 0.5  # an upgrade can look like joining, until the old group's update about it is applied
NOTICES_A_MINUTE = 3  # refusals to one chat

Handler = Callable[..., Awaitable[None]]

COMMANDS: dict[str, Handler] = {
    "start": welcome.help_command,
    "help": welcome.help_command,
    "ask": talk.ask_command,
    "search": talk.search_command,
    "remember": talk.remember_command,
    "learn": talk.learn_command,
    "docs": contents.docs_command,
    "facts": contents.facts_command,
    "forget": contents.forget_command,
    "export": contents.export_command,
    "pipeline": questions.pipeline_command,
    "timezone": clock.timezone_command,
    "listen": listening.listen_command,
    "optout": listening.optout_command,
    "optin": listening.optin_command,
    "chats": admin.chats_command,
    "library": admin.library_command,
    "attach": admin.attach_command,
    "detach": admin.detach_command,
}
ADMIN_PRESSES: dict[str, Handler] = {
    "decide": admin.press_decide,
    "chats": admin.press_chats,
    "switch": admin.press_switch,
}
PRESSES: dict[str, Handler] = ADMIN_PRESSES | {
    "why": questions.press_why,
    "others": questions.press_others,
    "pipeline": questions.pipeline_command,
    "wrong": correcting.press_wrong,
    "save": talk.press_save,
    "mine": contents.press_mine,
    "replace": files.press_replace,
    "undo": contents.press_undo,
    "docs": contents.press_docs,
    "remove": contents.press_remove,
    "facts": contents.press_facts,
    "forget": contents.press_forget,
    "wipe": contents.press_wipe,
    "clear": contents.press_clear,
    "cancel": contents.press_cancel,
}

log = logging.getLogger(__name__)


class Router:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._guests = RateLimit(services.settings.guest_messages_per_minute)
        self._notices = RateLimit(NOTICES_A_MINUTE)

    async def apply(self, updates: list[Update], repeated: bool) -> None:
        """Applies one update or one album. When it returns, they are done with. Only a revoked token is raised."""
        reply = self._reply_to(updates)
        try:
            await self._apply_or_explain(updates, reply, repeated)
            await reply.acknowledge()
        except InvalidToken:
            raise
        except Forbidden:
            log.info("The bot may no longer write to chat %s.", reply.chat_id)
        except Exception:
            log.exception("Update %s failed.", updates[0].update_id)
            await self._report(reply, w.FAILED)

    async def give_up(self, updates: list[Update]) -> None:
        await self._report(self._reply_to(updates), w.FAILED)

    def _reply_to(self, updates: list[Update]) -> Reply:
        bot = self._services.bot
        messages = [message for each in updates if (message := each.message or each.edited_message)]
        unasked = bool(messages) and not any(is_addressed(each, bot) for each in messages)
        return replace(Reply.to(updates[0], bot), unasked=unasked)

    @staticmethod
    async def _report(reply: Reply, phrase: w.Phrase) -> None:
        try:
            if not reply.unasked:
                await reply.notify(phrase)
        except Exception as error:
            log.warning("Cannot tell chat %s about a failure: %s", reply.chat_id, error)

    async def _apply_or_explain(self, updates: list[Update], reply: Reply, repeated: bool) -> None:
        access = self._services.access
        for tries in range(1, OUTAGE_TRIES + 1):
            try:
                await self._route(updates, reply, repeated or tries > 1)
            except OUTAGES as error:
                if tries == OUTAGE_TRIES:
                    raise
                log.warning("%s", error)
                if tries == 1 and not updates[0].edited_message:
                    await self._report(reply, w.OUTAGE)
                await wait_until_up(lambda: (access.find(reply.chat_id), access.owner()), tries)
                continue
            except Declined as declined:
                await reply.notify(declined.phrase, **declined.values)
            except KnowqaError as error:
                if reply.unasked:
                    raise
                await reply.say(w.REFUSED, reason=error)
            return

    async def _route(self, updates: list[Update], reply: Reply, repeated: bool) -> None:
        services, update = self._services, updates[0]
        if (message := update.message) and (message.migrate_to_chat_id or message.migrate_from_chat_id):
            old, new = message.migrate_from_chat_id or message.chat_id, message.migrate_to_chat_id or message.chat_id
            await to_thread(services.access.follow_upgrade, old, new)
            return
        if message and message.new_chat_title:
            if known := await to_thread(services.access.find, message.chat_id):
                await to_thread(services.access.describe, known, message.new_chat_title)
            return
        if update.my_chat_member:
            if not _is_joining(update):
                return
            await sleep(UPGRADE_SECONDS)
        messages = tuple(each.effective_message for each in updates if each.effective_message)
        if update.message or update.edited_message:
            message = lead_of(messages)
            words, sender = words_of(message, services.bot.username), sender_of(message)
            written = _written_language(message, words)
        else:
            assert update.effective_user
            words, sender, written = Words(""), Sender.of(update.effective_user), None
        reply.language = written or reply.language

        chat, standing, member = await to_thread(self._meet, update, sender, written)
        if (
            words.command in ("start", "claim")
            and words.text
            and await welcome.claim(services, reply, chat, words.text)
        ):
            return
        if member is None:
            if not (update.edited_message or reply.unasked):
                await self._notice(reply, w.BAD_CODE if words.command == "claim" else w.CLOSED)
                await to_thread(services.access.turn_away, chat, reply.language)
                await welcome.ask_owner(services, chat, reply.language)
            return
        reply.language = member.language or reply.language
        if standing == "guest" and not (repeated or reply.unasked) and not await self._guests.allows(reply.chat_id):
            await self._notice(reply, w.SLOW_DOWN)
            return
        memory = services.engine.memory(chat.memory)
        turn = Turn(services, reply, messages, sender, member.name, memory, standing == "guest", repeated)
        if update.message and not (reply.unasked or update.message.forward_origin):
            turn = replace(turn, after_key=services.just_told.pop((memory.name, sender.id), None))
        await _dispatch(turn, update, words)

    def _meet(self, update: Update, sender: Sender, language: str | None) -> tuple[Chat, Standing, Member | None]:
        """All the reading that every update needs, in one trip to a thread. A stranger's name is not kept."""
        assert update.effective_chat
        access = self._services.access
        chat = access.meet(update.effective_chat.id, Sender.of(update.effective_chat).name)
        if (standing := access.standing(chat)) == "stranger":
            return chat, standing, None
        return chat, standing, self._services.store.member(chat.memory, sender.id, sender.name, language)

    async def _notice(self, reply: Reply, phrase: w.Phrase) -> None:
        if await self._notices.allows(reply.chat_id):
            await reply.notify(phrase, id=reply.chat_id)


def is_addressed(message: Message, bot: Bot) -> bool:
    if message.migrate_to_chat_id or message.migrate_from_chat_id or message.new_chat_title:
        return True
    if not (is_typed(message) or message.effective_attachment):  # a pin, a new member
        return False
    if message.chat_id > 0:
        return True
    if is_for_another_bot(message, bot.username):
        return False
    words = words_of(message, bot.username)
    return words.names_bot or words.command in COMMANDS or is_from(replied_to(message), bot.id)


async def _dispatch(turn: Turn, update: Update, words: Words) -> None:
    if update.callback_query:
        await _press(turn, update.callback_query.data or "")
    elif update.my_chat_member:
        await turn.reply.send(await welcome.introduction(turn.services, turn.reply))
    elif turn.reply.unasked:
        for each in turn.messages:  # each file of an album may have a caption
            said = words_of(each, turn.services.bot.username)
            await listening.overhear(replace(turn, messages=(each,)), said, is_edit=bool(update.edited_message))
    elif update.edited_message:
        await talk.edited(turn, words)
    elif words.command is None:
        await talk.converse(turn, words.text)
    elif words.command in COMMANDS:
        if words.command in w.ADMIN_MENU:
            await admin.require_admin(turn)
        await COMMANDS[words.command](turn, words.text)
    else:
        raise Declined(w.BAD_CODE if words.command == "claim" else w.UNKNOWN_COMMAND)


async def _press(turn: Turn, data: str) -> None:
    button = buttons.pressed(data, turn.reply.chat_id, turn.services.bot.token)
    if button is None or button.action not in PRESSES:
        raise Declined(w.STALE_BUTTON)
    if button.library or button.action in ADMIN_PRESSES:
        await admin.require_admin(turn)
    await PRESSES[button.action](
        await admin.inside_tagged(turn, button.library) if button.library else turn, *button.args
    )


def _is_joining(update: Update) -> bool:
    change, outside = update.my_chat_member, (ChatMember.LEFT, ChatMember.BANNED)
    assert change
    return (
        change.chat.id < 0 and change.old_chat_member.status in outside and change.new_chat_member.status not in outside
    )


def _written_language(message: Message, words: Words) -> str | None:
    """Only the sender's own prose counts: not a forward, and not a command's file name or code."""
    if message.forward_origin or words.command not in (None, "ask", "search", "remember", "learn"):
        return None
    return message_language(words.text)
