"""Takes updates from Telegram, by polling or by webhook, and confirms each only once it is stored."""

import asyncio
import hmac
import json
import logging
import warnings
from collections.abc import Awaitable, Callable
from typing import Any

from aiolimiter import AsyncLimiter
from telegram import Bot, Update
from telegram.error import BadRequest, Conflict, NetworkError
from telegram.warnings import PTBUserWarning
from tornado.web import Application, HTTPError, RequestHandler

from bot.client import patiently, pause_after
from bot.settings import BotSettings
from knowqa_engine import DatabaseUnavailable, InvalidSettings

ALLOWED_UPDATES = [Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER]
POLL_SECONDS = 30
MAX_UPDATE_BYTES = 2**20
CONFLICTS_A_MINUTE = 3  # a restart may cause one; a second poller keeps causing them

Accept = Callable[[list[dict[str, Any]]], Awaitable[None]]

log = logging.getLogger(__name__)


async def poll(bot: Bot, accept: Accept) -> None:
    await bot.delete_webhook()
    # `get_updates` would fail for ever on one update that it cannot parse.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'", PTBUserWarning)
    request: dict[str, Any] = {"timeout": POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES}
    conflicts = AsyncLimiter(CONFLICTS_A_MINUTE, 60)
    log.info("@%s is polling for messages.", bot.username)
    while True:
        try:
            batch = await patiently(lambda: bot.do_api_request("getUpdates", request, read_timeout=POLL_SECONDS + 10))
            await accept(batch)
        except Conflict:
            if not conflicts.has_capacity():
                raise InvalidSettings(
                    "Another program is receiving this bot's messages. Stop it, or give this one its own token."
                ) from None
            await conflicts.acquire()
            await asyncio.sleep(pause_after(1))
        except (NetworkError, DatabaseUnavailable) as error:
            log.warning("Messages wait at Telegram: %s", error)
            await asyncio.sleep(pause_after(3))
        else:
            # Ids start anew after a quiet week, so an offset is sent only until Telegram has seen it.
            request.pop("offset", None)
            if batch:
                request["offset"] = batch[-1]["update_id"] + 1


class _Hook(RequestHandler):
    def initialize(self, secret: str, accept: Accept) -> None:
        self._secret = secret
        self._accept = accept

    async def post(self) -> None:
        given = self.request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not hmac.compare_digest(given.encode(), self._secret.encode()):
            raise HTTPError(403)
        try:
            update = json.loads(self.request.body)
        except ValueError:
            raise HTTPError(400) from None
        if not (isinstance(update, dict) and isinstance(update.get("update_id"), int)):
            raise HTTPError(400)
        await self._accept([update])  # a failure is a 500, and Telegram sends the update again


async def listen(bot: Bot, accept: Accept, settings: BotSettings) -> None:
    secret, host, port = settings.webhook_secret.get_secret_value(), settings.webhook_host, settings.webhook_port
    try:
        application = Application([(r".*", _Hook, {"secret": secret, "accept": accept})])
        server = application.listen(port, host, max_body_size=MAX_UPDATE_BYTES)
    except OSError as error:
        raise InvalidSettings(
            f"Cannot listen on {host}:{port}: {error.strerror}. Change KNOWQA_TELEGRAM_WEBHOOK_HOST or _PORT."
        ) from None
    try:
        # Over several connections, a chat's updates could overtake each other.
        await bot.set_webhook(
            str(settings.webhook_url), secret_token=secret, allowed_updates=ALLOWED_UPDATES, max_connections=1
        )
        log.info("@%s is listening for its webhook on %s:%s.", bot.username, host, port)
        await asyncio.Event().wait()
    except BadRequest as error:
        raise InvalidSettings(f"Telegram refused the webhook: {error}. Check KNOWQA_TELEGRAM_WEBHOOK_URL.") from None
    finally:
        server.stop()
