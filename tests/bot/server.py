"""A strict local Bot API server: real HTTP, offsets, files, and Telegram's limits and errors."""

import copy
import json
import re
import socket
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email import policy
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote

from tests.bot.telegram_html import Parsed, parse_html, utf16_length

TOKEN = "4242:made-up_secret-for-the-local-server"
BOT = {"id": 4242, "is_bot": True, "first_name": "knowqa", "username": "knowqa_bot"}
MAX_DOWNLOAD = 20 * 2**20
JSON_FIELDS = {"reply_markup", "reply_parameters", "allowed_updates", "commands", "scope"}
INTEGER_FIELDS = {"chat_id", "user_id", "message_id", "message_thread_id", "offset", "timeout"}


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def flood(seconds):
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def as_delivered(message):
    """A copy in which the message replied to does not show what it replied to itself."""
    message = copy.deepcopy(message)
    message.get("reply_to_message", {}).pop("reply_to_message", None)
    return message


@dataclass
class Sent:
    """A message of the bot, as its chat sees it now."""

    chat_id: int
    id: int
    topic: int | None
    reply_to: int | None
    time: float = field(default_factory=time.perf_counter)
    text: str = ""
    styled: tuple = ()
    buttons: dict = field(default_factory=dict)  # label: callback data
    history: list = field(default_factory=list)  # its texts before edits
    file: bytes | None = None

    def inside(self, tag):
        return [text for each, text in self.styled if each == tag]


class Bucket:
    """Allows a burst, then `rate` messages a second."""

    def __init__(self, burst, rate):
        self.burst, self.rate, self.level, self.time = burst, rate, 0.0, time.monotonic()

    def take(self):
        now = time.monotonic()
        self.level, self.time = max(0.0, self.level - (now - self.time) * self.rate), now
        if self.level + 1 > self.burst:
            raise flood(int(1 / self.rate) + 1)
        self.level += 1


class BotApi:
    def __init__(self, *, privacy=True, flood_limits=True, max_download=MAX_DOWNLOAD):
        self.privacy, self.flood_limits, self.max_download = privacy, flood_limits, max_download
        self.token, self.bot = TOKEN, BOT
        self.disk = None  # in local mode, the folder that has the files; nothing is then served over HTTP
        self.changed = threading.Condition()
        self.updates = []  # those that the bot has not confirmed
        self.allowed_updates = None
        self.webhook = None
        self.menus, self.group_menus = {}, {}
        self.chats = {}
        self.messages = {}  # by chat id and message id
        self.statuses = {}  # by chat id and user id
        self.upgraded = {}
        self.blocked = set()
        self.files = {}
        self.held_files = {}  # a download waits for the event
        self.presses = {}  # the alert that answered each; None until it is answered
        self.sent = []
        self.events = []  # `sent` again at each edit
        self.calls = []  # method, parameters, time
        self.faults = defaultdict(list)  # errors that a method's next calls get
        self.violations = []  # requests that the bot should never have made
        self.polls = 0
        self._update_ids, self._message_ids = count(1000), defaultdict(lambda: count(1))
        self._overall, self._buckets = Bucket(30, 30), {}
        self._closed = False
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        with self.changed:
            self._closed = True
            self.changed.notify_all()
        for gate in self.held_files.values():
            gate.set()
        self._http.shutdown()
        self._http.server_close()

    def push(self, kind, content):
        with self.changed:
            update = {"update_id": next(self._update_ids), kind: content}
            if self.allowed_updates is None or kind in self.allowed_updates:
                self.updates.append(update)
                self.changed.notify_all()
            return update

    def change_token(self, token):
        """The old one is refused from now on. Another bot's messages are numbered from the start."""
        with self.changed:
            if (id := int(token.partition(":")[0])) != self.bot["id"]:
                self.bot, self.messages = BOT | {"id": id}, {}
                self._message_ids.clear()
            self.token = token
            self.changed.notify_all()

    def is_admin_of(self, chat_id):
        return self.statuses.get((chat_id, self.bot["id"])) == "administrator"

    def repeat(self, update):
        with self.changed:
            self.updates.append(update)
            self.changed.notify_all()

    def new_message(self, chat_id, **fields):
        with self.changed:
            id = next(self._message_ids[chat_id])
            message = {"message_id": id, "date": int(time.time()), "chat": self.chats[chat_id], **fields}
            self.messages[chat_id, id] = message
            return message

    def wait_for(self, condition, seconds=120):
        with self.changed:
            result = self.changed.wait_for(condition, seconds)
            assert result, "the bot did not do it in time"
            return result

    def call(self, method, parameters):
        with self.changed:
            self.calls.append((method, parameters, time.monotonic()))
            try:
                if self.faults[method]:
                    raise self.faults[method].pop(0)
                if not (handler := getattr(self, f"_{method}", None)):
                    raise self._violation("method not found", 404)
                return handler(**parameters)
            finally:
                self.changed.notify_all()

    def _violation(self, description, code=400):
        self.violations.append(description)
        return ApiError(code, f"Bad Request: {description}")

    def _getMe(self):
        return self.bot | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy}

    def _setMyCommands(self, commands, language_code=None, scope=None):
        if not all(
            re.fullmatch(r"[a-z0-9_]{1,32}", c["command"]) and 0 < len(c["description"]) <= 256 for c in commands
        ):
            raise self._violation("BOT_COMMAND_INVALID")
        (self.group_menus if scope else self.menus)[language_code] = {
            each["command"]: each["description"] for each in commands
        }
        return True

    def _setWebhook(self, url, allowed_updates=None, **options):
        if not url.startswith("https://"):
            raise ApiError(400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook")
        self.webhook, self.allowed_updates = {"url": url, **options}, allowed_updates
        return True

    def _deleteWebhook(self, drop_pending_updates="false"):
        self.webhook = None
        if drop_pending_updates == "true":
            self.updates.clear()
        return True

    def _getUpdates(self, offset=0, timeout=0, allowed_updates=None):
        if self.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        self.allowed_updates = allowed_updates or self.allowed_updates
        self.updates = [update for update in self.updates if update["update_id"] >= offset]
        self.polls = poll = self.polls + 1
        self.changed.notify_all()
        token = self.token
        self.changed.wait_for(
            lambda: self.updates or self.polls != poll or self._closed or self.token != token, timeout
        )
        if self.token != token:
            raise ApiError(401, "Unauthorized")
        if self.polls != poll:
            raise ApiError(409, "Conflict: terminated by other getUpdates request")
        return self.updates[:100]

    def _getFile(self, file_id):
        if file_id not in self.files:
            raise ApiError(400, "Bad Request: invalid file_id")
        if len(self.files[file_id]) > self.max_download:
            raise ApiError(400, "Bad Request: file is too big")
        path = self.disk / file_id if self.disk else f"documents/{file_id}"
        if self.disk and self.disk.exists():
            path.write_bytes(self.files[file_id])
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": str(path)}

    def _getChatMember(self, chat_id, user_id):
        if user_id != self.bot["id"] and not self.is_admin_of(chat_id):
            raise ApiError(400, "Bad Request: CHAT_ADMIN_REQUIRED")
        member = {"user": {"id": user_id, "is_bot": False, "first_name": "member"}}
        if (status := self.statuses.get((chat_id, user_id), "member")) == "administrator":
            rights = """be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members
                change_info invite_users post_stories edit_stories delete_stories"""
            member |= {f"can_{right}": False for right in rights.split()}
        return member | {"status": status, "is_anonymous": False}

    def _answerCallbackQuery(self, callback_query_id, text="", show_alert=None):
        if self.presses.get(callback_query_id, "") is not None:
            raise ApiError(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        if utf16_length(text) > 200:
            raise self._violation("MESSAGE_TOO_LONG")
        self.presses[callback_query_id] = text
        return True

    def _sendMessage(self, chat_id, text, parse_mode=None, reply_markup=None, link_preview_options=None, **place):
        parsed, buttons = self._parse(text, parse_mode), self._buttons(reply_markup)
        return self._show(self._post(chat_id, **place), parsed, buttons)

    def _sendDocument(self, chat_id, document, parse_mode=None, **place):
        sent = self._post(chat_id, **place)
        sent.file = document
        return self._show(sent, Parsed("", ()), {})

    def _editMessageText(
        self, chat_id, message_id, text, parse_mode=None, reply_markup=None, link_preview_options=None
    ):
        parsed, buttons = self._parse(text, parse_mode), self._buttons(reply_markup)
        self._admit(chat_id)
        sent = next((each for each in self.sent if (each.chat_id, each.id) == (chat_id, message_id)), None)
        if sent is None or (chat_id, message_id) not in self.messages:
            raise ApiError(400, "Bad Request: message to edit not found")
        if (sent.text, sent.buttons) == (parsed.text, buttons):
            raise ApiError(400, "Bad Request: message is not modified")
        sent.history.append(sent.text)
        return self._show(sent, parsed, buttons)

    def _admit(self, chat_id):
        if chat_id in self.upgraded:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise ApiError(400, description, migrate_to_chat_id=self.upgraded[chat_id])
        if chat_id in self.blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if chat_id not in self.chats:
            raise ApiError(400, "Bad Request: chat not found")
        if self.flood_limits:
            self._buckets.setdefault(chat_id, Bucket(20, 1 if chat_id > 0 else 1 / 3)).take()
            self._overall.take()

    def _post(self, chat_id, message_thread_id=None, reply_parameters=None):
        self._admit(chat_id)
        fields, reply_to = {"from": self.bot}, reply_parameters and reply_parameters["message_id"]
        if message_thread_id:
            if "forum_topic_created" not in self.messages.get((chat_id, message_thread_id), {}):
                raise self._violation("message thread not found")
            fields |= {"message_thread_id": message_thread_id, "is_topic_message": True}
        if (chat_id, reply_to) in self.messages:
            fields["reply_to_message"] = self.messages[chat_id, reply_to]
        elif reply_to and not reply_parameters.get("allow_sending_without_reply"):
            raise self._violation("message to be replied not found")
        self.sent.append(
            sent := Sent(chat_id, self.new_message(chat_id, **fields)["message_id"], message_thread_id, reply_to)
        )
        return sent

    def _show(self, sent, parsed, buttons):
        sent.text, sent.styled, sent.buttons = parsed.text, parsed.styled, buttons
        self.events.append(sent)
        self.messages[sent.chat_id, sent.id]["text"] = parsed.text
        return self.messages[sent.chat_id, sent.id]

    def _parse(self, text, parse_mode):
        try:
            parsed = parse_html(text) if parse_mode == "HTML" else Parsed(text, ())
        except ValueError as error:
            raise self._violation(f"can't parse entities: {error}") from None
        if not parsed.text.strip():
            raise self._violation("message text is empty")
        if utf16_length(parsed.text) > 4096:
            raise self._violation("message is too long")
        return parsed

    def _buttons(self, markup):
        rows = (markup or {}).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        if any(not 0 < len(data.encode()) <= 64 for data in buttons.values()):
            raise self._violation("BUTTON_DATA_INVALID")
        if len(buttons) > 100 or any(len(row) > 8 for row in rows):
            raise self._violation("reply markup is too long")
        return buttons


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def process_request_thread(self, request, client_address):
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(ConnectionError):  # the bot was stopped or killed
            self.finish_request(request, client_address)
        self.shutdown_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        size = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(size)) < size:
            raise ConnectionError
        prefix, _, method = unquote(self.path).rpartition("/")
        try:
            if not prefix.startswith("/bot"):
                raise ApiError(404, "Not Found")
            if prefix != f"/bot{self.server.api.token}":
                raise ApiError(401, "Unauthorized")
            result = {"ok": True, "result": self.server.api.call(method, self._parameters(body))}
        except ApiError as error:
            result = error.body
        self._respond(result.get("error_code", 200), json.dumps(result).encode())

    def do_GET(self):
        api = self.server.api
        file_id = unquote(self.path).removeprefix(f"/file/bot{api.token}/documents/")
        if gate := api.held_files.get(file_id):
            gate.wait()
        if api.faults["download"]:
            body = api.faults["download"].pop(0).body
            self._respond(body["error_code"], json.dumps(body).encode())
        else:
            self._respond(200 if file_id in api.files else 404, api.files.get(file_id, b""))

    def _parameters(self, body):
        kind = self.headers.get("Content-Type", "")
        if kind.startswith("multipart/"):
            parts = BytesParser(policy=policy.HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
            fields = {}
            for part in parts.iter_parts():
                value = part.get_payload(decode=True)
                fields[part.get_param("name", header="content-disposition")] = (
                    value if part.get_filename() else value.decode()
                )
        else:
            fields = dict(parse_qsl(body.decode()))
        return {
            name: json.loads(value) if name in JSON_FIELDS | INTEGER_FIELDS else value for name, value in fields.items()
        }

    def _respond(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
