"""What the bot's owner and admins do: decide on chats, and keep shared libraries."""

import hashlib
import re
from asyncio import to_thread
from dataclasses import replace

from bot import contents, files, welcome
from bot import wording as w
from bot.access import telegram_id
from bot.buttons import Button
from bot.markup import shorten
from bot.paging import show_page
from bot.turn import Declined, Turn
from knowqa_engine import Chat, Memory, libraries
from knowqa_engine.wording import LIBRARY_PREFIX

_LIBRARY_NAME = re.compile(r"[\w-]{1,64}")


async def require_admin(turn: Turn) -> None:
    if int(turn.sender.id) not in await to_thread(turn.services.access.admins):
        raise Declined(w.BOT_ADMINS_ONLY)


async def chats_command(turn: Turn, _: str) -> None:
    if turn.reply.chat_id < 0:
        raise Declined(w.PRIVATE_ONLY)
    await press_chats(turn, "0")


async def press_chats(turn: Turn, page: str) -> None:
    access, word = turn.services.access, turn.reply.word
    chats = await to_thread(lambda: [(chat, access.standing(chat)) for chat in access.chats()])

    def entry(item: tuple[Chat, str], page: int) -> tuple[str, Button]:
        chat, standing = item
        served, chat_id = standing != "stranger", telegram_id(chat)
        state = w.STANDINGS[standing if served else chat.access]
        label = f"{word(w.WITHDRAW if served else w.APPROVE)}: {shorten(chat.title, files.LABEL_CHARS)}"
        return f"{chat.title} ({chat_id}) — {word(state)}", turn.button(label, "switch", chat_id, int(not served), page)

    await show_page(turn, w.CHATS, chats, entry, int(page), "chats", columns=1)


async def press_switch(turn: Turn, chat_id: str, approve: str, page: str) -> None:
    await _decide(turn, int(chat_id), approve == "1", turn.reply.language)
    await press_chats(turn, page)


async def press_decide(turn: Turn, chat_id: str, approve: str, language: str) -> None:
    approved = approve == "1"
    chat = await _decide(turn, int(chat_id), approved, language)
    undo = turn.button(w.WITHDRAW if approved else w.APPROVE, "decide", chat_id, int(not approved), language)
    await turn.reply.show(turn.reply.word(w.APPROVED if approved else w.DENIED, title=chat.title, id=chat_id), [[undo]])


async def _decide(turn: Turn, chat_id: int, approved: bool, language: str) -> Chat:
    access = turn.services.access
    asked = await _known_chat(turn, chat_id)
    if not approved and chat_id in await to_thread(access.admins):
        raise Declined(w.ADMIN_STAYS)
    # The group may have become a supergroup since the button was made.
    chat = next((each for each in await to_thread(access.chats) if each.memory == asked.memory), asked)
    await to_thread(access.decide, asked, approved)
    if approved and chat.access != "approved":
        await welcome.let_in(turn.services, chat, language)
    return chat


async def library_command(turn: Turn, name: str) -> None:
    """With a file it adds to the library; with a name alone it lists its documents; alone it lists the libraries."""
    if not name:
        attached = await to_thread(turn.memory.libraries)
        names = await to_thread(turn.services.engine.all_libraries)
        lines = [f"{'✓' if each in attached else '•'} {libraries.short_name(each)}" for each in names]
        await turn.reply.send("\n".join([*lines, turn.reply.word(w.LIBRARY_HOW)]))
    elif uploads := files.uploads_for(turn):
        if not (_LIBRARY_NAME.fullmatch(name) or await _find(turn, name)):
            raise Declined(w.LIBRARY_HOW)
        library = await to_thread(turn.services.engine.add_library, LIBRARY_PREFIX + name)
        await files.learn(await _inside(turn, library), uploads)
    else:
        await contents.docs_command(await _inside(turn, await _existing(turn, name)), "")


async def attach_command(turn: Turn, text: str) -> None:
    name, memory = await _library_and_chat(turn, text)
    await to_thread(memory.attach, await _existing(turn, name))
    await turn.reply.say(w.ATTACHED, name=name)


async def detach_command(turn: Turn, text: str) -> None:
    name, memory = await _library_and_chat(turn, text)
    await to_thread(memory.detach, await _existing(turn, name))
    await turn.reply.say(w.DETACHED, name=name)


async def inside_tagged(turn: Turn, tag: str) -> Turn:
    for name in await to_thread(turn.services.engine.all_libraries):
        if _tag(name) == tag:
            return await _inside(turn, name)
    raise Declined(w.GONE)


async def _inside(turn: Turn, library: str) -> Turn:
    """The same turn, acting on a library instead of the chat's memory."""
    member = await to_thread(turn.services.store.member, library, turn.sender.id, turn.sender.name)
    memory = turn.services.engine.memory(library)
    return replace(turn, memory=memory, name=member.name, is_guest=False, library=_tag(library))


def _tag(library: str) -> str:
    """Stands for the name in a button, which holds 64 bytes."""
    return hashlib.sha256(library.encode()).hexdigest()[:12]


async def _find(turn: Turn, name: str) -> str | None:
    return libraries.named(LIBRARY_PREFIX + name, await to_thread(turn.services.engine.all_libraries))


async def _existing(turn: Turn, name: str) -> str:
    if library := await _find(turn, name):
        return library
    raise Declined(w.NO_LIBRARY, name=name)


async def _library_and_chat(turn: Turn, text: str) -> tuple[str, Memory]:
    """A number at the end is a chat's id, unless it belongs to the name."""
    if not text:
        raise Declined(w.LIBRARY_HOW)
    with_id = re.fullmatch(r"(.*\S)\s+(-?[0-9]{1,18})", text)
    if not with_id or await _find(turn, text):
        return text, turn.memory
    return with_id[1], turn.services.engine.memory((await _known_chat(turn, int(with_id[2]))).memory)


async def _known_chat(turn: Turn, chat_id: int) -> Chat:
    if not (chat := await to_thread(turn.services.access.find, chat_id)):
        raise Declined(w.NO_CHAT, id=chat_id)
    return chat
