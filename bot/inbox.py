"""Stores updates, then applies them: chats side by side, each in order, each update until it is done."""

import asyncio
import hmac
import json
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any, TypeVar

from telegram import Bot, Update
from telegram.error import InvalidToken

from bot.client import pause_after
from bot.incoming import fact_key
from bot.plain import text_of
from bot.router import Router
from bot.screening import Screen
from knowqa_engine import DatabaseUnavailable
from knowqa_engine.store.telegram import TelegramStore, Version

ALBUM_SECONDS = 1.0  # nothing marks an album's last file, so it is complete when no more arrive
SCRUB_SECONDS = 1.0
DRAIN_SECONDS = 5.0
# An update that was under way at several crashes may be their cause. It waits longer at each start, and runs apart
# from other such updates, so that only one that does bring the bot down reaches the limit.
SUSPECT_RESTARTS = 3
MAX_RESTARTS = 10

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    id: int
    update: Update
    restarts: int | None = None  # None unless an earlier run left it unfinished
    arrived: float = field(default_factory=time.monotonic)

    @property
    def album(self) -> str | None:
        return self.update.message.media_group_id if self.update.message else None


class Inbox:
    def __init__(self, bot: Bot, store: TelegramStore, screen: Screen, router: Router) -> None:
        self._bot = bot
        self._store = store
        self._screen = screen
        self._router = router
        self._lanes: dict[int, deque[_Job]] = {}
        self._workers: set[asyncio.Task[None]] = set()
        self._writer = ThreadPoolExecutor(1, "inbox")  # its own, so that storing never queues behind questions
        self._suspects = asyncio.Lock()
        self._dropped = asyncio.Event()
        self.revoked: asyncio.Future[None] = asyncio.Future()  # fails when Telegram no longer takes the token

    async def resume(self) -> None:
        await self._sql(self._store.adopt)
        for stored in await self._sql(self._store.pending):
            try:
                self._enqueue(_Job(stored.id, Update.de_json(json.loads(stored.payload), self._bot), stored.restarts))
            except Exception:
                log.exception("A stored update is malformed, and is skipped.")
                await self._sql(self._store.finish, [stored.id])

    async def accept(self, batch: list[dict[str, Any]]) -> None:
        """When this returns, the updates that are meant for the bot are on disk."""
        if wanted := {update.update_id: update for fields in batch for update in await self._select(fields)}:
            payloads = {update_id: update.to_json() for update_id, update in wanted.items()}
            versions = {update_id: self._version(update) for update_id, update in wanted.items()}
            for update_id, id in (await self._sql(self._store.receive, payloads, versions)).items():
                self._enqueue(_Job(id, wanted[update_id]))

    async def keep_scrubbed(self) -> None:
        """Dropped text stays in SQLite's log and in unused space until then."""
        while await self._dropped.wait():
            self._dropped.clear()
            with suppress(DatabaseUnavailable):  # the next update tries again
                await asyncio.to_thread(self._store.scrub)
            await asyncio.sleep(SCRUB_SECONDS)

    async def close(self) -> None:
        """What does not finish in a moment stays stored for the next start."""
        if self._workers:
            await asyncio.wait(self._workers, timeout=DRAIN_SECONDS)
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        await self._sql(self._store.scrub)
        self._writer.shutdown()

    async def _select(self, fields: dict[str, Any]) -> list[Update]:
        try:
            return await self._screen.select(Update.de_json(fields, self._bot))
        except DatabaseUnavailable:
            raise
        except Exception:  # Telegram would send it again and again
            log.exception("Update %s is malformed, and is skipped.", fields["update_id"])
            return []

    def _version(self, update: Update) -> Version | None:
        """The digest is keyed with the token, so that the database alone gives away no words."""
        if not (message := update.message or update.edited_message):
            return None
        words = text_of(message).encode(errors="replace")
        return Version(fact_key(message), hmac.digest(self._bot.token.encode(), words, "sha256")[:8].hex())

    def _enqueue(self, job: _Job) -> None:
        assert job.update.effective_chat
        chat_id = job.update.effective_chat.id
        if chat_id not in self._lanes:
            self._lanes[chat_id] = deque()
            worker = asyncio.create_task(self._work(chat_id))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._lanes[chat_id].append(job)

    async def _work(self, chat_id: int) -> None:
        lane = self._lanes[chat_id]
        while lane:
            jobs = await _next_jobs(lane)
            try:
                await self._apply(jobs[0], [job.update for job in jobs])
            except InvalidToken as error:  # the lane stays stored for a start with the new token
                if not self.revoked.done():
                    self.revoked.set_exception(error)
                return
            await self._persist(self._store.finish, [job.id for job in jobs])
            self._dropped.set()
        del self._lanes[chat_id]

    async def _apply(self, first: _Job, updates: list[Update]) -> None:
        if first.restarts is None:
            await self._router.apply(updates, repeated=False)
        elif first.restarts >= MAX_RESTARTS:
            log.error("Update %s was under way at %s crashes, and is given up.", first.update.update_id, MAX_RESTARTS)
            await self._router.give_up(updates)
        else:
            if suspect := first.restarts >= SUSPECT_RESTARTS:
                await asyncio.sleep(pause_after(first.restarts - 1))
            async with self._suspects if suspect else nullcontext():
                await self._persist(self._store.count_restart, first.id)
                await self._router.apply(updates, repeated=True)

    async def _sql(self, call: Callable[..., Result], *args: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._writer, call, *args)

    async def _persist(self, call: Callable[..., None], *args: object) -> None:
        for failures in count(1):
            try:
                return await self._sql(call, *args)
            except DatabaseUnavailable as error:
                log.warning("%s", error)
                await asyncio.sleep(pause_after(failures))
        return None


async def _next_jobs(lane: deque[_Job]) -> list[_Job]:
    """One update, or a whole album: a question in its caption is about all of its files."""
    if not (album := lane[0].album):
        return [lane.popleft()]
    while True:
        jobs = list(takewhile(lambda job: job.album == album, lane))
        if len(jobs) < len(lane) or (wait := jobs[-1].arrived + ALBUM_SECONDS - time.monotonic()) <= 0:
            return [lane.popleft() for _ in jobs]
        await asyncio.sleep(wait)
