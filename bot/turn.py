"""What a handler works with: the bot's services, and one update's chat, sender and memory."""

from asyncio import to_thread
from concurrent.futures import Executor
from dataclasses import dataclass, field

from telegram import Bot, ChatMember, Message
from telegram.error import BadRequest

from bot import wording as w
from bot.access import Access
from bot.buttons import Button
from bot.incoming import Sender, lead_of
from bot.reply import Reply
from bot.settings import BotSettings
from bot.voice import Transcriber
from bot.wording import Phrase
from knowqa_engine import Engine, Memory
from knowqa_engine.store.telegram import TelegramStore


class Declined(Exception):
    """The bot will not do this, and the phrase tells the user why."""

    def __init__(self, phrase: Phrase, **values: object) -> None:
        self.phrase = phrase
        self.values = values


@dataclass(frozen=True)
class Services:
    bot: Bot
    engine: Engine
    store: TelegramStore
    settings: BotSettings
    access: Access
    transcriber: Transcriber
    # Files take long, and facts may wait for another chat's file. Neither takes the threads that answer questions.
    readers: Executor
    tellers: Executor
    # The key of the fact that each sender's latest message became, by memory and sender.
    just_told: dict[tuple[str, str], str] = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    services: Services
    reply: Reply
    messages: tuple[Message, ...]  # one, or an album; for a pressed button, the bot's message if it is still there
    sender: Sender
    name: str  # the sender, as the memory knows them
    memory: Memory
    is_guest: bool
    repeated: bool  # an earlier try may have done part of the work
    library: str = ""  # the tag of `memory`, if it is a library
    after_key: str | None = None  # of the fact that the sender's previous message became

    @property
    def message(self) -> Message:
        return lead_of(self.messages)

    def button(self, label: Phrase | str, action: str, *args: int | str) -> Button:
        return Button(label if isinstance(label, str) else self.reply.word(label), action, args, self.library)

    async def name_of(self, sender: Sender) -> str:
        if sender.id == self.sender.id:
            return self.name
        return (await to_thread(self.services.store.member, self.memory.name, sender.id, sender.name)).name

    async def moderates(self) -> bool | None:
        """Whether the sender may delete what others added, and change the chat's settings."""
        chat_id, sender_id = self.reply.chat_id, int(self.sender.id)
        if self.library or sender_id == chat_id:  # a private chat, or an anonymous admin
            return True
        return sender_id > 0 and await is_group_admin(self.services.bot, chat_id, sender_id)

    async def require_moderator(self, refusal: Phrase = w.GROUP_ADMINS_ONLY) -> None:
        if not (moderates := await self.moderates()):
            raise Declined(w.ADMINS_HIDDEN if moderates is None else refusal)


async def is_group_admin(bot: Bot, chat_id: int, user_id: int) -> bool | None:
    """None if Telegram will not say, as it need not to a bot that is no admin itself."""
    try:
        return (await bot.get_chat_member(chat_id, user_id)).status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)
    except BadRequest:
        return None
