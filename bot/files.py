"""Learns the files that people send."""

import asyncio
import logging
from asyncio import to_thread
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from telegram import Bot, File, Message
from telegram.constants import FileSizeLimit
from telegram.error import InvalidToken, TelegramError

from bot import wording as w
from bot.buttons import Button
from bot.client import patiently
from bot.incoming import replied_to
from bot.markup import shorten
from bot.outage import OUTAGES
from bot.quota import require_room
from bot.turn import Declined, Turn
from knowqa_engine import AddedDocument, Document, KnowqaError
from knowqa_engine.documents import MAX_FILE_BYTES

QUIET_SECONDS = 1.0  # a file that is read sooner needs no progress message
PROGRESS_SECONDS = 4.0  # edits count towards a group's 20 messages a minute
LABEL_CHARS = 40

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    file_id: str
    name: str
    size: int | None  # as the sender states it


def uploads_in(messages: Iterable[Message]) -> list[Upload]:
    def found() -> Iterator[Upload]:
        for message in messages:
            if (file := message.document) and not message.animation:
                yield Upload(file.file_id, (file.file_name or "").strip() or f"file-{message.id}", file.file_size)
            elif message.photo:
                yield Upload(message.photo[-1].file_id, f"photo-{message.id}.jpg", message.photo[-1].file_size)

    return list(found())


def uploads_for(turn: Turn) -> list[Upload]:
    """The files that a command means: its own, or the one it replies to."""
    return uploads_in(turn.messages) or uploads_in(filter(None, [replied_to(turn.message)]))


async def download(turn: Turn, upload: Upload) -> bytes:
    limit = turn.services.settings.guest_file_mb * 2**20 if turn.is_guest else MAX_FILE_BYTES

    def require_within(size: int | None) -> None:
        if size and size > limit:
            raise Declined(w.TOO_BIG, name=upload.name, limit=limit >> 20)

    require_within(upload.size)
    try:
        file = await turn.services.bot.get_file(upload.file_id)
    except InvalidToken:
        raise
    except TelegramError as error:
        if "too big" in error.message:  # the limit is the server's: a local one has none
            raise Declined(w.TOO_BIG, name=upload.name, limit=FileSizeLimit.FILESIZE_DOWNLOAD // 10**6) from None
        raise Declined(w.FILE_GONE, name=upload.name) from None
    require_within(file.file_size)
    data = await _fetch(turn.services.bot, file, upload.name)
    require_within(len(data))
    return bytes(data)


async def _fetch(bot: Bot, file: File, name: str) -> bytearray:
    try:
        return await patiently(file.download_as_bytearray)
    except (TelegramError, OSError) as error:
        # A local server names a path on its own disk. One that is not found here was tried as an address.
        path = str(file.file_path).removeprefix(f"{bot.base_file_url}/")
        if not path.startswith("/"):
            raise Declined(w.FILE_GONE, name=name) from None
        log.error("Cannot read %s (%s). Give the bot the Bot API server's folder, at the same path.", path, error)
        raise Declined(w.NO_SHARED_DISK, name=name) from None


async def learn(turn: Turn, uploads: list[Upload]) -> None:
    """One message shows the progress of all the files, and then the result."""
    lesson = _Lesson(turn)
    work = asyncio.create_task(lesson.learn_all(uploads))
    message_id, shown = None, ""
    try:
        while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS if message_id else QUIET_SECONDS))[0]:
            if (status := "\n".join([*lesson.lines, lesson.status])) != shown:
                message_id, shown = await turn.reply.edit(message_id, status), status
        await work
    finally:
        work.cancel()
    await turn.reply.edit(message_id, "\n".join(lesson.lines), lesson.buttons)


async def press_replace(turn: Turn, new_id: str, old_id: str) -> None:
    documents = {each.id: each for each in await to_thread(turn.memory.documents)}
    new, old = documents.get(int(new_id)), documents.get(int(old_id))
    if not (new and old):
        raise Declined(w.GONE)
    if turn.name not in new.uploaders or turn.name not in old.uploaders:
        raise Declined(w.UPLOADER_ONLY)
    for each in documents.values():
        if each.name == old.name and each.id <= old.id and each is not new and turn.name in each.uploaders:
            await to_thread(turn.memory.remove, each.id, uploader=turn.name)
    await turn.reply.say(w.REPLACED, name=old.name)


def size_of(document: Document, language: str) -> str:
    if document.pages:
        return w.PAGES.format(language, count=document.pages)
    return w.CHARS.format(language, count=document.chars)


class _Lesson:
    """Files being learned, and what there is to tell about them so far."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._word = turn.reply.word
        self.status = ""
        self.lines: list[str] = []
        self.buttons: list[list[Button]] = []

    async def learn_all(self, uploads: list[Upload]) -> None:
        for upload in uploads:
            try:
                self._report(upload.name, await self._learn(upload))
            except OUTAGES:
                raise
            except Declined as declined:
                self.lines.append(self._word(declined.phrase, **declined.values))
            except KnowqaError as error:
                self.lines.append(self._word(w.REFUSED, reason=error))

    async def _learn(self, upload: Upload) -> AddedDocument:
        turn = self._turn
        self.status = reading = self._word(w.READING, name=upload.name)

        def progress(done: int, total: int) -> None:
            self.status = f"{reading} {done}/{total}"

        if not turn.repeated:
            await require_room(turn)
        held = {each.id for each in await to_thread(turn.memory.documents)}
        data = await download(turn, upload)
        added = await asyncio.wrap_future(
            turn.services.readers.submit(
                turn.memory.add_bytes, data, upload.name, uploader=turn.name, progress=progress
            )
        )
        if added.messages and added.id in held:
            return added  # taking a later export back would remove the chat's whole history
        try:
            await require_room(turn)  # how much text a file has is known only once it is read
        except Declined:
            if turn.repeated or not added.already_stored:
                await to_thread(turn.memory.remove, added.id, uploader=turn.name)
            raise
        return added

    def _report(self, name: str, added: AddedDocument) -> None:
        if added.already_stored and not self._turn.repeated:
            phrase = w.ALREADY_KNOWN
        else:
            phrase = w.LEARNED if added.messages is None else w.LEARNED_CHAT
        size = size_of(added, self._turn.reply.language)
        self.lines.append(self._word(phrase, name=name, size=size, count=added.messages))
        self.lines += [self._word(w.WARNING, text=warning) for warning in added.warnings]
        if added.earlier_versions:
            self.lines.append(self._word(w.EARLIER_KEPT))
            label = self._word(w.REPLACE, name=shorten(name, LABEL_CHARS))
            self.buttons.append([self._turn.button(label, "replace", added.id, max(added.earlier_versions))])
