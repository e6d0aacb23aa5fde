"""An e-mail: its sender, date and text under its subject, and the files attached to it."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message

from knowqa_engine.documents import html, plain
from knowqa_engine.documents.blocks import Block, Heading, assemble
from knowqa_engine.documents.encoding import decode
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import Contents, Passage

_FIELDS = ("From", "To", "Cc", "Date", "Subject")


def read(data: bytes) -> tuple[Contents, list[tuple[str, bytes]]]:
    message = message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy.default)
    fields = "\n".join(f"{name}: {message[name]}" for name in _FIELDS if message[name])
    blocks: list[Block] = [Heading(str(message["Subject"] or ""), 0)]
    attachments = []
    for part in _parts(message):
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "message/rfc822":
            attachments.append((name or "forwarded.eml", _bytes(part)))
        elif kind in ("text/plain", "text/html") and not name:
            blocks += html.blocks(html.parse(_text(part))) if kind == "text/html" else plain.blocks(_text(part))
        elif kind.startswith("image/") and part.get_content_disposition() != "attachment" and part["Content-ID"]:
            blocks.append(Omitted("pictures in the text"))
        else:
            attachments.append((name or kind.replace("/", "."), _bytes(part)))
    return assemble([*blocks, Heading("", 1), Passage(fields)]), attachments


def _parts(message: Message) -> Iterator[Message]:
    """Of alternatives only the richest: plain text does not say what is struck out."""
    parts = [part for part in message.get_payload() if isinstance(part, Message)] if message.is_multipart() else []
    if message.get_content_maintype() != "multipart" or not parts:
        yield message
        return
    if message.get_content_subtype() == "alternative":
        parts = [max(parts, key=lambda part: any(each.get_content_type() == "text/html" for each in part.walk()))]
    for part in parts:
        yield from _parts(part)


def _bytes(part: Message) -> bytes:
    inner = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    return inner if isinstance(inner, bytes) else inner.as_bytes() if isinstance(inner, Message) else b""


def _text(part: Message) -> str:
    with suppress(LookupError, UnicodeError):
        return _bytes(part).decode(part.get_content_charset("ascii"))
    return decode(_bytes(part))
