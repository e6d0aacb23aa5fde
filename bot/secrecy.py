"""Keeps the bot's secrets out of every log."""

import logging
import traceback
from typing import Any

from bot.settings import BotSettings


def redact(text: str, settings: BotSettings) -> str:
    # Only the part after the colon is secret, and download addresses spell the colon differently.
    for secret in (settings.token.get_secret_value().partition(":")[2], settings.webhook_secret.get_secret_value()):
        if secret:
            text = text.replace(secret, "***")
    return text


def redact_logs(settings: BotSettings) -> None:
    """Works on records rather than handlers, because libraries add handlers of their own."""
    make_record = logging.getLogRecordFactory()

    def make_redacted_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        try:
            message = record.getMessage()
        except (TypeError, ValueError):  # a library's faulty log call must not become an exception in it
            message = f"{record.msg} {record.args}"
        record.msg, record.args = redact(message, settings), ()
        if record.exc_info:
            record.exc_text = redact("".join(traceback.format_exception(*record.exc_info)).rstrip(), settings)
            record.exc_info = None
        return record

    logging.setLogRecordFactory(make_redacted_record)
