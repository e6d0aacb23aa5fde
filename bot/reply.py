"""Sends messages to the chat and topic that an update came from, in its user's language."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from telegram import Bot, CallbackQuery, ForceReply, Message, Update
from telegram.error import BadRequest, ChatMigrated

from bot.buttons import Rows, keyboard
from bot.markup import Text, to_messages
from bot.wording import Phrase


@dataclass
class Reply:
    bot: Bot
    chat_id: int
    language: str
    topic: int | None = None
    message_id: int | None = None  # what is replied to; for a pressed button, the message that has it
    press: CallbackQuery | None = None  # until it is answered
    unasked: bool = False  # the message was for the group, which is not to be bothered with the bot's failures

    @classmethod
    def to(cls, update: Update, bot: Bot) -> "Reply":
        assert update.effective_chat
        user, press = update.effective_user, update.callback_query
        language = "ru" if user and (user.language_code or "").startswith("ru") else "en"
        message = press.message if press else update.effective_message
        topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else None
        return cls(bot, update.effective_chat.id, language, topic, message.message_id if message else None, press)

    def word(self, phrase: Phrase, **values: object) -> str:
        return phrase.format(self.language, **values)

    async def say(self, phrase: Phrase, **values: object) -> Message:
        return await self.send(self.word(phrase, **values))

    async def send(self, text: Text, buttons: Rows = ()) -> Message:
        return await self._send_all(to_messages(text), buttons)

    async def edit(self, message_id: int | None, text: Text, buttons: Rows = ()) -> int:
        """Rewrites a message, or sends one if there is none. Returns its id."""
        first, *rest = pieces = to_messages(text)
        if message_id is None:
            return (await self._send_all(pieces, buttons)).message_id
        try:
            markup = None if rest else keyboard(buttons, self.chat_id, self.bot.token)
            await self.bot.edit_message_text(first, self.chat_id, message_id, reply_markup=markup)
        except (BadRequest, ChatMigrated) as error:
            if "not modified" not in error.message:  # it was deleted, or stayed in the old group
                return (await self._send_all(pieces, buttons)).message_id
        if rest:
            await self._send_all(rest, buttons)
        return message_id

    async def show(self, text: Text, buttons: Rows = ()) -> None:
        """Replaces the message whose button was pressed; otherwise replies."""
        await self.edit(self.message_id if self.press else None, text, buttons)

    async def notify(self, phrase: Phrase, **values: object) -> None:
        """A pop-up for the one who pressed a button; otherwise a reply."""
        await (self.acknowledge(self.word(phrase, **values)) if self.press else self.say(phrase, **values))

    async def acknowledge(self, alert: str | None = None) -> None:
        """Stops the spinner on a pressed button."""
        if press := self.press:
            self.press = None
            with suppress(BadRequest):  # after a restart it is too late
                await self.bot.answer_callback_query(press.id, alert, show_alert=bool(alert))

    async def prompt(self, text: str) -> None:
        """The user's next message is a reply, which reaches the bot under privacy mode too."""
        (html,) = to_messages(text)
        await self.bot.send_message(text=html, reply_markup=ForceReply(selective=True), **self._place())

    async def send_file(self, data: bytes, name: str) -> None:
        await self.bot.send_document(document=data, filename=name, **self._place())

    async def _send_all(self, pieces: list[str], buttons: Rows) -> Message:
        for piece in pieces[:-1]:
            await self._send(piece, ())
        return await self._send(pieces[-1], buttons)

    async def _send(self, html: str, buttons: Rows) -> Message:
        try:
            markup = keyboard(buttons, self.chat_id, self.bot.token)
            return await self.bot.send_message(text=html, reply_markup=markup, **self._place())
        except ChatMigrated as upgrade:
            self.chat_id, self.message_id = upgrade.new_chat_id, None
            return await self._send(html, buttons)

    def _place(self) -> dict[str, Any]:
        return {"chat_id": self.chat_id, "message_thread_id": self.topic, "reply_to_message_id": self.message_id}
