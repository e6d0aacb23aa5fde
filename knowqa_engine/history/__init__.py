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
from knowqa_engine.history import telegram, whatsapp
from knowqa_engine.history.chat import History, Said, without

__all__ = ["History", "Said", "read_history"]

_ZIPPED_CHAT = re.compile(r"(?:[^/]+/)?(?:_chat\.txt|result\.json|(?!\._)[^/]*WhatsApp[^/]*\.txt)")


def read_history(data: bytes, name: str, zone: tzinfo, opted_out: Mapping[str, str] = {}) -> History | None:
    """None if the file is no chat export. Times that it gives without a zone are in this one."""
    try:
        require_megabytes_within(len(data), MAX_FILE_BYTES)
        history = _unzipped(data, zone) if data.startswith(b"PK\x03\x04") else _read(data, name, zone)
        return without(history, opted_out) if history and opted_out else history
    except Refusal as refusal:
        raise UnreadableDocument(f"Cannot read {name}: {refusal}") from None


def _read(data: bytes, name: str, zone: tzinfo) -> History | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    return telegram.read(data, zone) or whatsapp.read(data, name, zone)


def _unzipped(data: bytes, zone: tzinfo) -> History | None:
    """WhatsApp shares a chat as a ZIP, with its media."""
    try:
        archive = zipfile.ZipFile(BytesIO(data))
        files = [each for each in archive.infolist() if not each.is_dir() and not each.filename.startswith("__MACOSX/")]
        chats = [each for each in files if _ZIPPED_CHAT.fullmatch(each.filename)]
        if len(chats) != 1 or chats[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return None
        require_megabytes_within(chats[0].file_size, MAX_FILE_BYTES)
        unpacked = archive.open(chats[0]).read(MAX_FILE_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return None  # the reader of documents says what is wrong with it
    history = _read(unpacked, chats[0].filename, zone)
    if history and len(files) > 1:
        warning = "Only the messages were read. Add the chat's other files one by one, if you need them."
        return replace(history, warnings=(*history.warnings, warning))
    return history
