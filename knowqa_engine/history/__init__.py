"""A messenger's export of a chat, to messages with their speakers and times."""

import codecs
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import tzinfo
from io import BytesIO

from knowqa_engine.documents.limits import MAX_FILE_BYTES, Refusal, require_megabytes_within
from knowqa_engine.errors import UnreadableDocument
from knowqa_engine.history import telegram, telegram_html, whatsapp
from knowqa_engine.history.chat import History, Said, without

__all__ = ["History", "Said", "read_history"]

_ZIPPED_CHAT = re.compile(r"(?:[^/]+/)?(?:_chat\.txt|result\.json|(?!\._)[^/]*WhatsApp[^/]*\.txt)")
_ZIPPED_PAGE = re.compile(r"(?:.*/)?messages\d*\.html")


def read_history(data: bytes, name: str, zone: tzinfo, opted_out: Mapping[str, str] = {}) -> History | None:
    """None if the file is no chat export. Times that it gives without a zone are in this one."""
    try:
        require_megabytes_within(len(data), MAX_FILE_BYTES)
        history = _unzipped(data, zone) if data.startswith(b"PK\x03\x04") else _read(data, name, zone)
        if history and opted_out and history.chat.startswith(telegram_html.KIND):
            raise Refusal(
                "some members have opted out, and an HTML export does not show for certain which messages are theirs. "
                "Export the chat again, as JSON."
            )
        return without(history, opted_out) if history and opted_out else history
    except Refusal as refusal:
        raise UnreadableDocument(f"Cannot read {name}: {refusal}") from None


def _read(data: bytes, name: str, zone: tzinfo) -> History | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if telegram_html.is_page(data):
        return telegram_html.read([data], zone)
    return telegram.read(data, zone) or whatsapp.read(data, name, zone)


def _unzipped(data: bytes, zone: tzinfo) -> History | None:
    """WhatsApp shares a chat as a ZIP, with its media, and Telegram writes a folder."""

    def unpacked(file: zipfile.ZipInfo) -> bytes:
        return archive.open(file).read(MAX_FILE_BYTES)

    try:
        archive = zipfile.ZipFile(BytesIO(data))
        files = [each for each in archive.infolist() if not each.is_dir() and not each.filename.startswith("__MACOSX/")]
        plain = [each for each in files if each.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)]
        chats = [each for each in plain if _ZIPPED_CHAT.fullmatch(each.filename)]
        pages = [each for each in plain if _ZIPPED_PAGE.fullmatch(each.filename)]
        if not (used := chats if len(chats) == 1 else sorted(pages, key=lambda at: (len(at.filename), at.filename))):
            return None
        require_megabytes_within(sum(each.file_size for each in used), MAX_FILE_BYTES)
        first = unpacked(used[0])
        if used is chats:
            history = _read(first, used[0].filename, zone)
        elif not telegram_html.is_page(first):
            return None
        elif len({each.filename.rpartition("/")[0] for each in used}) > 1:
            raise Refusal("it has the exports of several Telegram chats. Add them one by one.")
        else:
            history = telegram_html.read(map(unpacked, used), zone)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return None  # the reader of documents says what is wrong with it
    if history and len(files) > len(used):
        warning = "Only the messages were read. Add the chat's other files one by one, if you need them."
        return replace(history, warnings=(*history.warnings, warning))
    return history
