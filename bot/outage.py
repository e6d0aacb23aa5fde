"""Recognises a time when the engine or a database is down, and waits for its end."""

import asyncio
import logging
from collections.abc import Callable
from itertools import count

from bot.client import pause_after
from knowqa_engine import DatabaseUnavailable, EngineUnavailable

OUTAGES = (DatabaseUnavailable, EngineUnavailable)

log = logging.getLogger(__name__)


async def wait_until_up(probe: Callable[[], object], failed: int) -> None:
    """The more tries have `failed`, the longer the first pause: an engine that is only busy passes the probe."""
    for failures in count(2 * failed - 1):
        await asyncio.sleep(pause_after(failures))
        try:
            await asyncio.to_thread(probe)
            return
        except OUTAGES as error:
            log.warning("%s", error)
