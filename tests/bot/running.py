"""Runs the real bot against the local server: in a thread, or as a process that can be killed."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

from bot.app import serve
from knowqa_engine.store.telegram import TelegramStore
from tests.bot.server import TOKEN


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the bot did not do it in time"
        time.sleep(0.01)
    return result


def is_idle(api, database):
    """Every update is confirmed, and so stored; and every stored one is done."""
    return not api.updates and not TelegramStore(database, api.bot["id"]).pending()


class BotThread(threading.Thread):
    def __init__(self, settings, engine, database):
        super().__init__(daemon=True)
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(serve(settings, engine, database))
        self.error = None
        self.start()

    def run(self):
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:
            self.error = error

    def stop(self):
        self._loop.call_soon_threadsafe(self._task.cancel)
        self.join()
        self._loop.close()


@contextmanager
def bot_process(api, url, log, command=("-m", "knowqa_engine", "telegram"), **settings):
    """`knowqa telegram`, with `settings` as KNOWQA_TELEGRAM_* variables. Leaving the block is a `kill -9`."""
    settings = {"token": TOKEN, "api_url": api.url} | settings
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KNOWQA_TELEGRAM_")}
    environment |= {f"KNOWQA_TELEGRAM_{name.upper()}": str(value) for name, value in settings.items()}
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, *command],
            env=environment | {"KNOWQA_URL": url},
            cwd=log.parent,
            stdout=output,
            stderr=output,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for_polling(api, process, log):
    polls = api.polls
    wait_until(lambda: api.polls > polls or process.poll() is not None, 600)  # the models may need downloading
    assert process.poll() is None, log.read_text()
