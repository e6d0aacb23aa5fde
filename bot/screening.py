"""Decides which updates are meant for the bot, or are for it to overhear. The rest is never stored."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from telegram import Chat, Message, Update

from bot.incoming import fact_key, replied_to, speakers_of
from bot.listening import is_worth_hearing
from bot.plain import text_of
from bot.router import is_addressed
from bot.telling import held_of
from bot.turn import Services
from knowqa_engine import KnowqaError

HELD_ALBUM_FILES = 200
RECENT_TARGETS = 1000


class Screen:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._album_files: deque[tuple[Message, Update]] = deque(maxlen=HELD_ALBUM_FILES)
        self._targets: deque[str] = deque(maxlen=RECENT_TARGETS)  # replied to, perhaps by a /learn that still waits
        self._thread = ThreadPoolExecutor(1, "screen")  # its own, so that taking updates never queues behind questions

    async def select(self, update: Update) -> list[Update]:
        """The updates to store now: none, this one, or the album that it completes."""
        if not update.effective_chat or update.effective_chat.type == Chat.CHANNEL:
            return []
        update = _with_changed_checklist(update)
        if not (message := update.message or update.edited_message):
            return [update] if update.callback_query or update.my_chat_member else []
        if update.message and message.media_group_id and message.chat.type != Chat.PRIVATE:
            if album := self._album(message, update):
                return album
        elif is_addressed(message, self._services.bot):
            if target := replied_to(message):
                self._targets.append(fact_key(target))
            return [update]
        if update.edited_message and fact_key(message) in self._targets:
            return [update]
        is_wanted = self._may_be_told if update.edited_message else self._is_overheard
        return [update] if await asyncio.wrap_future(self._thread.submit(is_wanted, message)) else []

    def _album(self, message: Message, update: Update) -> list[Update]:
        """The caption that addresses the bot is on one file only, and may be on the last."""
        self._album_files.append((message, update))
        album = [
            (file, its_update)
            for file, its_update in self._album_files
            if (file.chat_id, file.media_group_id) == (message.chat_id, message.media_group_id)
        ]
        return [each for _, each in album] if any(is_addressed(file, self._services.bot) for file, _ in album) else []

    def _is_overheard(self, message: Message) -> bool:
        return is_worth_hearing(text_of(message)) and self._services.access.overhears(
            message.chat_id, speakers_of(message)
        )

    def _may_be_told(self, message: Message) -> bool:
        """A message that was overheard, or learned with /learn, does not name the bot, but its edit corrects a fact."""
        services = self._services
        if services.access.overhears(message.chat_id, speakers_of(message)):
            return True
        try:
            chat = services.access.find(message.chat_id)
            return bool(chat and held_of(message, services.engine.memory(chat.memory)))
        except KnowqaError:
            return True


def _with_changed_checklist(update: Update) -> Update:
    """Ticking or adding a task is told in a service message. To the memory it is an edit of the checklist."""
    change = update.message and (update.message.checklist_tasks_done or update.message.checklist_tasks_added)
    if change and change.checklist_message:
        return Update(update.update_id, edited_message=change.checklist_message)
    return update
