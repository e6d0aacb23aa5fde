"""Reads a Telegram message: who wrote it, what it says, and what it refers to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import telegram
from telegram import Chat, Message, User

from bot.plain import text_of
from knowqa_engine import intent_of

MAX_NAME_CHARS = 200
SHORT_REPLY_WORDS = 12

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@(\w+))?(?:\s+|$)")


@dataclass(frozen=True)
class Sender:
    id: str
    name: str

    @classmethod
    def of(cls, who: User | Chat) -> "Sender":
        name = who.full_name if isinstance(who, User) else who.effective_name
        return cls(str(who.id), " ".join((name or "").split())[:MAX_NAME_CHARS] or str(who.id))

    @property
    def author(self) -> str:
        """As the engine knows the author of a message in a Telegram export too."""
        return f"telegram:{self.id}"


@dataclass(frozen=True)
class Words:
    """A message's text or caption, apart from the command or mention that addresses the bot."""

    text: str
    command: str | None = None
    names_bot: bool = False


def words_of(message: Message, username: str) -> Words:
    text = text_of(message)
    if message.forward_origin:  # someone else's words give no orders
        return Words(text)
    if (command := _COMMAND.match(text)) and (command[2] or username).lower() == username.lower():
        return Words(text[command.end() :], command[1].lower(), names_bot=bool(command[2]))
    bare, mentions = re.subn(rf"(?i)(?<!\w)@{re.escape(username)}\b[,:]? *", "", text)
    return Words(bare.strip(), names_bot=bool(mentions))


def is_for_another_bot(message: Message, username: str) -> bool:
    command = _COMMAND.match(text_of(message))
    return bool(command and command[2] and command[2].lower() != username.lower())


def lead_of(messages: Sequence[Message]) -> Message:
    """The message that speaks for an album: its caption is on any one of its files."""
    return next((message for message in messages if message.caption), messages[0])


def sender_of(message: Message) -> Sender:
    # Anonymous admins and channels all have the same made-up user.
    return Sender.of(message.sender_chat or message.from_user or message.chat)


def author_of(message: Message) -> Sender:
    """Who "I" is in the message: for a forwarded one, the person who first wrote it."""
    match message.forward_origin:
        case telegram.MessageOriginUser(sender_user=user):
            return Sender.of(user)
        case telegram.MessageOriginChat(sender_chat=chat) | telegram.MessageOriginChannel(chat=chat):
            return Sender.of(chat)
        case telegram.MessageOriginHiddenUser(sender_user_name=name):
            return Sender(f"hidden:{name}", name)
    return sender_of(message)


def speakers_of(message: Message) -> set[str]:
    """The ids of its sender and of the one who first wrote it."""
    return {sender_of(message).id, author_of(message).id}


def said_at(message: Message) -> datetime:
    return (message.forward_origin or message).date


def replied_to(message: Message) -> Message | None:
    target = message.reply_to_message
    # Every message in a topic looks like a reply to the topic's first one.
    return None if target is None or target.forum_topic_created else target


def prompt_answered_by(message: Message) -> str:
    """The text of the bot's message that this one replies to, or nothing."""
    target = replied_to(message)
    return (target.text or "") if target and is_from(target, message.get_bot().id) else ""


def question_answered_by(message: Message, text: str) -> Message | None:
    """A person's question, if `text` is a short reply to it and does not ask back."""
    bot, target = message.get_bot(), replied_to(message)
    if not target or is_from(target, bot.id) or text.endswith("?") or len(text.split()) > SHORT_REPLY_WORDS:
        return None
    asked = words_of(target, bot.username)
    return target if asked.command in (None, "ask") and intent_of(asked.text) == "question" else None


def is_from(message: Message | None, user_id: int) -> bool:
    return bool(message and message.from_user and message.from_user.id == user_id)


def fact_key(message: Message) -> str:
    """Each bot numbers a chat's messages from the start."""
    return f"telegram:{message.get_bot().id}:{message.chat_id}:{message.message_id}"
