"""Who owns the bot, which chats it serves, whom it listens to there, and how much a guest may use it."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from aiolimiter import AsyncLimiter

from bot.settings import BotSettings
from knowqa_engine import Chat, Engine
from knowqa_engine.records import Admission
from knowqa_engine.store.telegram import TelegramStore

PREFIX = "telegram:"
LIMITED_CHATS = 10_000
_TURNED_AWAY = "turned away "

Standing = Literal["member", "guest", "stranger"]  # a guest is served only because the bot is open, and has quotas


def telegram_id(chat: Chat) -> int:
    return int(chat.id.removeprefix(PREFIX))


class RateLimit:
    """So many events a minute for each chat."""

    def __init__(self, a_minute: int) -> None:
        self._limiter = lru_cache(LIMITED_CHATS)(lambda chat_id: AsyncLimiter(a_minute, 60))

    async def allows(self, chat_id: int) -> bool:
        if allowed := self._limiter(chat_id).has_capacity():
            await self._limiter(chat_id).acquire()
        return allowed


class Access:
    """Nothing is cached, so a decision on the admin page holds from the next message. The methods block."""

    def __init__(self, engine: Engine, store: TelegramStore, settings: BotSettings) -> None:
        self._engine = engine
        self._store = store
        self._settings = settings

    def owner(self) -> int | None:
        return int(owner) if (owner := self._store.get("owner")) else None

    def admins(self) -> frozenset[int]:
        return self._settings.admins | set(filter(None, [self.owner()]))

    def claim_code(self) -> str | None:
        """The same code at every start, until someone has used it."""
        return None if self.owner() else self._store.put_first("claim code", secrets.token_hex(8))

    def claim(self, user_id: int, code: str) -> bool:
        if (expected := self.claim_code()) and hmac.compare_digest(code.encode(), expected.encode()):
            self._store.put_first("owner", str(user_id))
        return self.owner() == user_id

    def chats(self) -> list[Chat]:
        """Without the groups that have become supergroups."""
        chats = [chat for chat in self._engine.chats() if re.fullmatch(rf"{PREFIX}-?\d+", chat.id)]
        upgraded = {chat.memory for chat in chats if chat.memory != chat.id}
        return [chat for chat in chats if chat.id not in upgraded]

    def find(self, chat_id: int) -> Chat | None:
        return next(iter(self._engine.chats(f"{PREFIX}{chat_id}")), None)

    def meet(self, chat_id: int, title: str) -> Chat:
        """A new chat is saved undecided, even if a setting lets it in: taking the setting back then closes it."""
        if known := self.find(chat_id):
            return self.describe(known, title)
        chat = Chat(f"{PREFIX}{chat_id}", title, "requested", f"{PREFIX}{chat_id}")
        self._engine.save_chat(chat := replace(chat, admitted_as=self._admission(chat)))
        return chat

    def describe(self, chat: Chat, title: str | None = None) -> Chat:
        """Tells the admin page, which cannot see the bot's settings, what they make of a chat."""
        current = replace(chat, title=title or chat.title, admitted_as=self._admission(chat))
        if current != chat:
            self._engine.describe_chat(chat.id, current.title, current.admitted_as)
        return current

    def describe_all(self) -> None:
        for chat in self.chats():
            self.describe(chat)

    def standing(self, chat: Chat) -> Standing:
        admitted_as = self._admission(chat)
        if chat.access == "denied" and admitted_as != "admin":
            return "stranger"
        if chat.access == "approved" or admitted_as in ("admin", "listed"):
            return "member"
        return "guest" if admitted_as else "stranger"

    def _admission(self, chat: Chat) -> Admission | None:
        if telegram_id(chat) in self.admins():
            return "admin"
        # The memory's name has the id from before an upgrade to a supergroup.
        if any(f"{PREFIX}{id}" in (chat.id, chat.memory) for id in self._settings.allowed_chats):
            return "listed"
        return "guest" if self._settings.open else None

    def decide(self, chat: Chat, approved: bool) -> None:
        """Whoever approves a chat here tells it so."""
        if approved:
            self._store.take(_TURNED_AWAY + chat.memory)
        self._engine.save_chat(replace(chat, access="approved" if approved else "denied"))

    def turn_away(self, chat: Chat, language: str) -> None:
        self._store.put(_TURNED_AWAY + chat.memory, language)

    def newly_approved(self) -> list[tuple[Chat, str]]:
        """The chats that were turned away and then approved elsewhere, with their languages. Each is given once."""
        if not (waiting := self._store.starting(_TURNED_AWAY)):
            return []
        approved = [chat for chat in self.chats() if chat.access == "approved" and chat.memory in waiting]
        return [(chat, language) for chat in approved if (language := self._store.take(_TURNED_AWAY + chat.memory))]

    def listen(self, chat_id: int, memory: str | None) -> None:
        """The memory is noted with the chat, so that updates are screened while the engine is down too."""
        self._store.put(f"listening in {chat_id}", memory or "")

    def listens(self, chat_id: int) -> str | None:
        """The memory that a group's own talk goes to, if any."""
        return self._store.get(f"listening in {chat_id}") or None

    def overhears(self, chat_id: int, senders: Iterable[str]) -> bool:
        memory = self.listens(chat_id)
        return memory is not None and not self.opted_out(memory, senders)

    def opt_out(self, memory: str, sender: str, out: bool) -> None:
        self._store.put(f"{sender} opted out of {memory}", "yes" if out else "")

    def opted_out(self, memory: str, senders: Iterable[str]) -> bool:
        return any(self._store.get(f"{sender} opted out of {memory}") for sender in senders)

    def follow_upgrade(self, old_id: int, new_id: int) -> None:
        """Telegram announces an upgrade in both chats, in either order."""
        old, new = self.find(old_id), self.find(new_id)
        if old and not (new and new.memory == old.memory):
            self.listen(new_id, self.listens(old_id))
            self._engine.save_chat(replace(old, id=f"{PREFIX}{new_id}"))
