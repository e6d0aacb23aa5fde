"""Decides which updates are meant for the bot. The rest of what a group says is never stored."""

import asyncio
from collections import deque

from telegram import Chat, Message, Update

from bot.incoming import fact_key, is_for_another_bot, is_from, replied_to, words_of
from bot.router import COMMANDS
from bot.turn import Services
from knowqa_engine import KnowqaError

HELD_ALBUM_FILES = 200
RECENT_TARGETS = 1000


class Screen:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._album_files: deque[tuple[Message, Update]] = deque(maxlen=HELD_ALBUM_FILES)
        self._targets: deque[str] = deque(maxlen=RECENT_TARGETS)  # replied to, perhaps by a /learn that still waits

    async def select(self, update: Update) -> list[Update]:
        """The updates to store now: none, this one, or the album that it completes."""
        if not update.effective_chat or update.effective_chat.type == Chat.CHANNEL:
            return []
        if not (message := update.message or update.edited_message):
            return [update] if update.callback_query or update.my_chat_member else []
        if update.message and message.media_group_id and message.chat.type != Chat.PRIVATE:
            return self._album(message, update)
        if self._is_addressed(message):
            if target := replied_to(message):
                self._targets.append(fact_key(target))
            return [update]
        # A message that was learned with /learn does not name the bot, but its edit corrects a fact.
        return [update] if update.edited_message and await self._may_be_told(message) else []

    def _album(self, message: Message, update: Update) -> list[Update]:
        """The caption that addresses the bot is on one file only, and may be on the last."""
        self._album_files.append((message, update))
        album = [
            (file, its_update)
            for file, its_update in self._album_files
            if (file.chat_id, file.media_group_id) == (message.chat_id, message.media_group_id)
        ]
        return [each for _, each in album] if any(self._is_addressed(file) for file, _ in album) else []

    def _is_addressed(self, message: Message) -> bool:
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            return True
        if not (message.text or message.effective_attachment):  # a pin, a new member, a new title
            return False
        if message.chat.type == Chat.PRIVATE:
            return True
        bot = self._services.bot
        words = words_of(message, bot.username)
        if is_for_another_bot(message, bot.username):
            return False
        return words.names_bot or words.command in COMMANDS or is_from(replied_to(message), bot.id)

    async def _may_be_told(self, message: Message) -> bool:
        def is_told() -> bool:
            chat = self._services.access.find(message.chat_id)
            return bool(chat and self._services.engine.memory(chat.memory).facts(key=fact_key(message)))

        try:
            return fact_key(message) in self._targets or await asyncio.to_thread(is_told)
        except KnowqaError:
            return True
