"""Lists, exports and deletes what a memory holds."""

from asyncio import to_thread

from telegram.constants import FileSizeLimit

from bot import telling
from bot import wording as w
from bot.buttons import Button
from bot.files import size_of
from bot.incoming import replied_to, words_of
from bot.markup import shorten
from bot.paging import show_page
from bot.turn import Declined, Turn
from knowqa_engine import Document, Fact
from knowqa_engine.wording import day

LINE_CHARS = 200
EVERYTHING = {"all", "everything", "все", "всё"}
MINE = {"me", "mine", "меня", "моё", "мое", "мои"}


async def docs_command(turn: Turn, _: str) -> None:
    await press_docs(turn, "0")


async def press_docs(turn: Turn, page: str) -> None:
    await _show_documents(turn, await to_thread(turn.memory.documents), int(page), "docs")


async def press_remove(turn: Turn, document_id: str, page: str) -> None:
    for document in await to_thread(turn.memory.documents):
        if document.id == int(document_id):
            await _remove(turn, document)
    await press_docs(turn, page)


async def facts_command(turn: Turn, words: str, page: int = 0) -> None:
    facts = await to_thread(turn.memory.facts, containing=words or None)
    await _show_facts(turn, facts, page, "facts", w.NO_SUCH_FACTS if words else w.NO_FACTS)


async def press_facts(turn: Turn, page: str) -> None:
    """A button is too small for the list's filter, which is in the command that the list replies to."""
    command = replied_to(turn.message) if turn.messages else None
    words = words_of(command, turn.services.bot.username) if command else None
    await facts_command(turn, words.text if words and words.command == "facts" else "", int(page))


async def press_forget(turn: Turn, fact_id: str, page: str) -> None:
    await _forget(turn, int(fact_id))
    await press_facts(turn, page)


async def press_undo(turn: Turn, fact_id: str, teller: str, *question_id: str) -> None:
    # Whoever forwarded or pointed at someone else's words may take that back.
    for each in (fact_id, *question_id):
        await _forget(turn, int(each), told_it=teller == turn.sender.id)
    await turn.reply.show(turn.reply.word(w.FORGOTTEN))


async def forget_command(turn: Turn, what: str) -> None:
    """Deletes at once what is named exactly: by a reply, a number or a file name. Other words list the matches."""
    if what.lower() in EVERYTHING:
        return await press_wipe(turn)
    if what.lower() in MINE:
        return await turn.reply.show(turn.reply.word(w.FORGET_MINE_HOW), [[turn.button(w.FORGET_MINE, "mine")]])
    target = None if what else replied_to(turn.message)
    if not (what or target):
        return await turn.reply.show(turn.reply.word(w.FORGET_HOW), [[turn.button(w.WIPE, "wipe")]])
    facts, documents = await to_thread(turn.memory.facts), await to_thread(turn.memory.documents)
    name: str | None = what
    if target:
        name = target.document.file_name if target.document else telling.document_name(target)
        fact = await to_thread(telling.fact_of, target, turn.memory)
    else:
        fact = next((each for each in facts if str(each.id) == what), None)
    named = [each for each in documents if each.name == name or _number(each) == what]
    if fact or len(named) == 1:  # a file and its caption go together
        if fact:
            await _forget(turn, fact.id)
        if len(named) == 1 and (target or not fact):
            await _remove(turn, named[0])
    elif named:
        return await _show_documents(turn, named, 0, None)
    elif what and (facts := [fact for fact in facts if what.casefold() in fact.text.casefold()]):
        return await _show_facts(turn, facts, 0, None)
    elif what and (documents := [each for each in documents if what.casefold() in each.name.casefold()]):
        return await _show_documents(turn, documents, 0, None)
    else:
        raise Declined(w.NO_MATCH)
    return await turn.reply.notify(w.FORGOTTEN)


async def press_mine(turn: Turn) -> None:
    """Removes the messages of whoever presses."""
    count = await to_thread(turn.memory.forget_speaker, turn.name, author=turn.sender.author)
    for document in await to_thread(turn.memory.documents):
        if telling.is_long_message(document) and turn.name in document.uploaders:
            await to_thread(turn.memory.remove, document.id, uploader=turn.name)
            count += 1
    await turn.reply.say(w.MINE_FORGOTTEN, name=turn.name, count=count)


async def press_wipe(turn: Turn) -> None:
    await turn.require_moderator()
    buttons = [turn.button(w.WIPE_YES, "clear"), turn.button(w.CANCEL, "cancel")]
    await turn.reply.show(turn.reply.word(w.WIPE_CONFIRM), [buttons])


async def press_clear(turn: Turn) -> None:
    await turn.require_moderator()
    await to_thread(turn.memory.clear)
    await turn.reply.show(turn.reply.word(w.WIPED))


async def press_cancel(turn: Turn) -> None:
    await turn.require_moderator()
    await turn.reply.show(turn.reply.word(w.CANCELLED))


async def export_command(turn: Turn, _: str) -> None:
    archive = await to_thread(turn.memory.export)
    if len(archive) > FileSizeLimit.FILESIZE_UPLOAD:
        raise Declined(w.EXPORT_TOO_BIG, memory=turn.memory.name)
    await turn.reply.send_file(archive, "knowqa-export.json")


def _number(document: Document) -> str:
    return f"d{document.id}"  # facts are numbered apart, and `/forget 3` must mean one thing


async def _show_documents(turn: Turn, documents: list[Document], page: int, action: str | None) -> None:
    def entry(document: Document, page: int) -> tuple[str, Button]:
        details = (size_of(document, turn.reply.language), *filter(None, document.uploaders), day(document.added_at))
        line = f"{_number(document)}. {shorten(document.name, LINE_CHARS)} — {shorten(', '.join(details), LINE_CHARS)}"
        return line, turn.button(f"🗑 {_number(document)}", "remove", document.id, page)

    await show_page(turn, w.DOCUMENTS if documents else w.NO_DOCUMENTS, documents[::-1], entry, page, action)


async def _show_facts(
    turn: Turn, facts: list[Fact], page: int, action: str | None, empty: w.Phrase = w.NO_FACTS
) -> None:
    def entry(fact: Fact, page: int) -> tuple[str, Button]:
        details = ", ".join(filter(None, (fact.speaker, day(fact.told_at))))
        line = f"{fact.id}. {shorten(fact.text, LINE_CHARS)} — {details}"
        return line, turn.button(f"🗑 {fact.id}", "forget", fact.id, page)

    await show_page(turn, w.FACTS if facts else empty, facts[::-1], entry, page, action)


async def _forget(turn: Turn, fact_id: int, told_it: bool = False) -> None:
    for fact in await to_thread(turn.memory.facts):
        if fact.id == fact_id:
            if not told_it and fact.speaker != turn.name and fact.author != turn.sender.author:
                await turn.require_moderator()
            await to_thread(turn.memory.forget, fact_id)


async def _remove(turn: Turn, document: Document) -> None:
    """What one added oneself can be taken back even where Telegram does not say who the admins are."""
    if turn.name not in document.uploaders:
        await turn.require_moderator()
    elif len(document.uploaders) > 1 and not await turn.moderates():
        await to_thread(turn.memory.remove, document.id, uploader=turn.name)
        raise Declined(w.STILL_SHARED)
    await to_thread(turn.memory.remove, document.id)
