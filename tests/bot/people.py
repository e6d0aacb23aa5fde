"""People who write to the bot through the local server, as Telegram's apps would."""

import re
from dataclasses import dataclass, field
from itertools import count

from tests.bot.server import BOT, BotApi, Sent, as_delivered
from tests.bot.telegram_html import utf16_length

ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}

_ids = count(1)


def user(id, name, language="en"):
    return {"id": id, "is_bot": False, "first_name": name, "language_code": language}


def private_chat(who):
    return {"id": who["id"], "type": "private", "first_name": who["first_name"]}


def group_chat(id, title="Team", kind="supergroup"):
    return {"id": id, "type": kind, "title": title}


def entity(text, part, kind, **fields):
    return {"type": kind, "offset": utf16_length(text[: text.index(part)]), "length": utf16_length(part), **fields}


@dataclass
class Person:
    """A user in one chat. The methods return as soon as Telegram has the message."""

    api: BotApi
    user: dict
    chat: dict
    extra: dict = field(default_factory=dict)  # in each of their messages: a topic, a sender chat

    def __post_init__(self):
        self.api.chats[self.chat["id"]] = self.chat

    @property
    def memory_name(self):
        return f"telegram:{self.chat['id']}"

    def write(self, text=None, *, reply_to=None, **fields):
        if isinstance(reply_to, Sent):
            reply_to = self.api.messages[reply_to.chat_id, reply_to.id]
        fields |= {name: value for name, value in (("text", text), ("reply_to_message", reply_to)) if value}
        message = self.api.new_message(self.chat["id"], **{"from": self.user} | self.extra | fields)
        self._deliver("message", message)
        return message

    def attach(self, data, **fields):
        file_id = f"file{next(_ids)}"
        self.api.files[file_id] = data.encode() if isinstance(data, str) else data
        return {"file_id": file_id, "file_unique_id": file_id, **fields}

    def upload(self, name, data, **fields):
        return self.write(document=self.attach(data, **({"file_name": name} if name else {})), **fields)

    def edit(self, message, text=None, **fields):
        message |= fields | ({"text": text} if text else {}) | {"edit_date": message["date"] + 1}
        self._deliver("edited_message", message)

    def react(self, message):
        self._deliver("edited_message", message)

    def tap(self, sent, label=None, *, data=None):
        press_id = str(next(_ids))
        self.api.presses[press_id] = None
        message = as_delivered(self.api.messages[sent.chat_id, sent.id])
        press = {"id": press_id, "from": self.user, "chat_instance": "1", "message": message}
        self.api.push("callback_query", press | {"data": data or sent.buttons[label]})
        return press_id

    def add_bot(self):
        old, new = ({"user": self.api.bot, "status": status} for status in ("left", "member"))
        change = {"chat": self.chat, "from": self.user, "date": 1, "old_chat_member": old, "new_chat_member": new}
        self.api.push("my_chat_member", change)

    def _deliver(self, kind, message):
        """Under privacy mode a bot gets only commands that name it, replies to it and service messages."""
        api, chat_id = self.api, self.chat["id"]
        sees_all = chat_id > 0 or not api.privacy or api.is_admin_of(chat_id)
        if (
            sees_all
            or re.match(rf"/\w+@{BOT['username']}\b", message.get("text") or message.get("caption") or "")
            or message.get("reply_to_message", {}).get("from") == api.bot
            or {"migrate_to_chat_id", "migrate_from_chat_id", "new_chat_title"} & set(message)
        ):
            api.push(kind, as_delivered(message))
