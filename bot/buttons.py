"""Inline buttons. Their data comes back from the client, so it is signed for the chat it was sent to."""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

SIGNATURE_BYTES = 9


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    args: tuple[int | str, ...] = ()
    library: str = ""  # the tag of the library that it acts on, instead of the chat's memory


Rows = Sequence[Sequence[Button]]


def keyboard(rows: Rows, chat_id: int, secret: str) -> InlineKeyboardMarkup | None:
    def signed(button: Button) -> InlineKeyboardButton:
        data = ":".join(map(str, (button.action, button.library, *button.args)))
        return InlineKeyboardButton(button.label, callback_data=f"{data}:{_signature(data, chat_id, secret)}")

    return InlineKeyboardMarkup([list(map(signed, row)) for row in rows if row]) if any(rows) else None


def pressed(signed_data: str, chat_id: int, secret: str) -> Button | None:
    data, _, signature = signed_data.rpartition(":")
    if not hmac.compare_digest(signature.encode(), _signature(data, chat_id, secret).encode()):
        return None
    action, library, *args = data.split(":")
    return Button("", action, tuple(args), library)


def _signature(data: str, chat_id: int, secret: str) -> str:
    digest = hmac.digest(secret.encode(), f"{chat_id}:{data}".encode(), "sha256")
    return urlsafe_b64encode(digest[:SIGNATURE_BYTES]).decode()
