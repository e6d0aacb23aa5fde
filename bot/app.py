"""Starts the bot and stops it."""

import asyncio
import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from telegram import Bot, BotCommandScopeAllGroupChats
from telegram.error import EndPointNotFound, InvalidToken

from bot import intake, welcome
from bot import wording as w
from bot.access import Access
from bot.client import make_bot
from bot.inbox import Inbox
from bot.outage import OUTAGES
from bot.router import Router
from bot.screening import Screen
from bot.secrecy import redact, redact_logs
from bot.settings import BotSettings
from bot.turn import Services
from bot.voice import Transcriber
from knowqa_engine import Engine, InvalidSettings, KnowqaError
from knowqa_engine.settings import Settings
from knowqa_engine.store.database import Database
from knowqa_engine.store.telegram import TelegramStore

QUESTION_THREADS = 8
FILE_THREADS = 4
FACT_THREADS = 4

log = logging.getLogger(__name__)


def main() -> None:
    settings, url = BotSettings(), Settings().url
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    redact_logs(settings)
    is_remote = url.lower().startswith(("http://", "https://"))
    with Engine.open(url) as engine, closing(Database(settings.database if is_remote else url)) as database:
        try:
            with suppress(KeyboardInterrupt, asyncio.CancelledError):
                asyncio.run(_serve_until_terminated(settings, engine, database))
        except KnowqaError:
            raise
        except Exception as error:
            log.exception("The bot stopped.")  # Python's own traceback would not hide the token
            raise KnowqaError(redact(f"The bot stopped: {error}", settings)) from None


async def _serve_until_terminated(settings: BotSettings, engine: Engine, database: Database) -> None:
    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError):  # on Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    await serve(settings, engine, database)


async def serve(settings: BotSettings, engine: Engine, database: Database) -> None:
    """Runs until it is cancelled."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(QUESTION_THREADS, "engine"))
    transcriber = Transcriber(settings.whisper, settings.voice_seconds)
    readers, tellers = ThreadPoolExecutor(FILE_THREADS, "files"), ThreadPoolExecutor(FACT_THREADS, "facts")
    try:
        async with make_bot(settings) as bot:
            store = TelegramStore(database, bot.id)
            access = Access(engine, store, settings)
            await _run(Services(bot, engine, store, settings, access, transcriber, readers, tellers))
    except (InvalidToken, EndPointNotFound) as error:  # the library reports a refused poll as the second
        if "Unauthorized" not in str(error.__cause__ or error):
            raise InvalidSettings("No Bot API server answers at KNOWQA_TELEGRAM_API_URL. Check it.") from None
        raise InvalidSettings(
            "Telegram does not know this token: it is mistyped or revoked. "
            "Copy the current one from @BotFather into KNOWQA_TELEGRAM_TOKEN."
        ) from None
    finally:
        for threads in (readers, tellers, transcriber.thread):
            threads.shutdown(wait=False, cancel_futures=True)


async def _run(services: Services) -> None:
    bot = services.bot
    await _register_menu(bot)
    try:
        await asyncio.to_thread(services.access.describe_all)
        await asyncio.to_thread(services.engine.warm_up)
    except OUTAGES as error:
        log.warning("%s", error)
    if code := services.access.claim_code():
        link = f"https://t.me/{bot.username}?start={code}"
        print(f"This bot has no owner yet. Open {link} or send it: /claim {code}", flush=True)

    inbox = Inbox(bot, services.store, Screen(services), Router(services))
    scrubber = asyncio.create_task(inbox.keep_scrubbed())
    approvals = asyncio.create_task(welcome.watch_approvals(services))
    taking = asyncio.create_task(_take_updates(services, inbox))
    try:
        await asyncio.gather(taking, inbox.revoked)
    finally:
        for task in (scrubber, approvals, taking):
            task.cancel()
        await inbox.close()


async def _take_updates(services: Services, inbox: Inbox) -> None:
    bot, settings = services.bot, services.settings
    await inbox.resume()
    await (intake.listen(bot, inbox.accept, settings) if settings.webhook_url else intake.poll(bot, inbox.accept))


async def _register_menu(bot: Bot) -> None:
    for language, code in (("en", None), ("ru", "ru")):
        for scope, commands in ((None, w.MENU), (BotCommandScopeAllGroupChats(), w.MENU | w.GROUP_MENU)):
            menu = [(command, phrase.format(language)) for command, phrase in commands.items()]
            await bot.set_my_commands(menu, scope, code)
