"""The Bot API client: it keeps to Telegram's flood limits and repeats what is worth repeating."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any, TypeVar

import httpx
from aiolimiter import AsyncLimiter
from telegram import LinkPreviewOptions
from telegram.constants import FloodLimit, ParseMode
from telegram.error import BadRequest, NetworkError, RetryAfter
from telegram.ext import BaseRateLimiter, Defaults, ExtBot
from telegram.request import HTTPXRequest

from bot.settings import BotSettings

TRIES = 8
MAX_PAUSE_SECONDS = 30
PRIVATE_BURST = 20  # Telegram allows short bursts above a chat's one message a second
PACED_CHATS = 10_000
# httpx scans its whole pool for each request, so a larger one costs more than it gives.
CONNECTIONS = 16

Result = TypeVar("Result")

log = logging.getLogger(__name__)


def pause_after(failures: int) -> float:
    return min(0.25 * 2 ** min(failures, 10), MAX_PAUSE_SECONDS)


async def patiently(call: Callable[[], Awaitable[Result]]) -> Result:
    """Waits out flood limits and a lost connection. Other network errors get `TRIES` tries: it may be this request."""
    failures = 0
    while True:
        try:
            return await call()
        except RetryAfter as flood:
            wait = flood.retry_after
            await asyncio.sleep(wait if isinstance(wait, int | float) else wait.total_seconds())
        except BadRequest:  # a NetworkError too, but it would only fail again
            raise
        except NetworkError as error:
            failures += 1
            if failures >= TRIES and not isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout):
                raise
            log.warning("Telegram did not answer (%s). Trying again.", error)
            await asyncio.sleep(pause_after(failures))


class _Pacer(BaseRateLimiter[None]):
    """Unlike `AIORateLimiter`, it paces private chats, and one chat's flood wait does not stop the others."""

    def __init__(self, messages_per_second: int) -> None:
        self._overall = AsyncLimiter(messages_per_second, 1)
        self._chat = lru_cache(PACED_CHATS)(self._new_limiter)
        self._connections = asyncio.Semaphore(CONNECTIONS)

    @staticmethod
    def _new_limiter(chat_id: int) -> AsyncLimiter:
        if chat_id < 0:
            return AsyncLimiter(FloodLimit.MESSAGES_PER_MINUTE_PER_GROUP, 60)
        return AsyncLimiter(PRIVATE_BURST, PRIVATE_BURST / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT)

    async def initialize(self) -> None: ...

    async def shutdown(self) -> None: ...

    async def process_request(
        self, callback: Any, args: Any, kwargs: Any, endpoint: str, data: dict[str, Any], rate_limit_args: None
    ) -> Any:
        async def paced() -> Any:
            if endpoint.startswith(("send", "edit")):
                await self._chat(data["chat_id"]).acquire()
                await self._overall.acquire()
            async with self._connections:
                return await callback(*args, **kwargs)

        return await patiently(paced)


def make_bot(settings: BotSettings) -> ExtBot:
    root = settings.api_url.rstrip("/")
    return ExtBot(
        settings.token.get_secret_value(),
        base_url=f"{root}/bot",
        base_file_url=f"{root}/file/bot",
        request=HTTPXRequest(read_timeout=60, write_timeout=60, media_write_timeout=300, pool_timeout=None),
        defaults=Defaults(
            parse_mode=ParseMode.HTML,
            link_preview_options=LinkPreviewOptions(is_disabled=True),
            allow_sending_without_reply=True,
        ),
        rate_limiter=_Pacer(settings.messages_per_second),
    )
