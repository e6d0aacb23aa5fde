"""Lists, exports and deletes what a memory holds."""

from asyncio import to_thread

from telegram.constants import FileSizeLimit

from bot import wording as w
from bot.buttons import Button
from bot.files import size_of
from bot.incoming import fact_key, replied_to
from bot.markup import shorten
from bot.paging import show_page
from bot.turn import Declined, Turn
from knowqa_engine import Document, Fact
from knowqa_engine.wording import day

LINE_CHARS = 200
EVERYTHING = {"all", "everything", "все", "всё"}


async def docs_command(turn: Turn, _: str) -> None:
    await press_docs(turn, "0")


async def press_docs(turn: Turn, page: str) -> None:
    await _show_documents(turn, await to_thread(turn.memory.documents), int(page), "docs")


async def press_remove(turn: Turn, document_id: str, page: str) -> None:
    for document in await to_thread(turn.memory.documents):
        if document.id == int(document_id):
            await _remove(turn, document)
    await press_docs(turn, page)


async def facts_command(turn: Turn, _: str) -> None:
    await press_facts(turn, "0")


async def press_facts(turn: Turn, page: str) -> None:
    await _show_facts(turn, await to_thread(turn.memory.facts), int(page), "facts")


async def press_forget(turn: Turn, fact_id: str, page: str) -> None:
    await _forget(turn, int(fact_id))
    await press_facts(turn, page)


async def press_undo(turn: Turn, fact_id: str, teller: str) -> None:
    # Whoever forwarded or pointed at someone else's words may take that back.
    await _forget(turn, int(fact_id), told_it=teller == turn.sender.id)
    await turn.reply.show(turn.reply.word(w.FORGOTTEN))


async def forget_command(turn: Turn, what: str) -> None:
    """Deletes at once what is named exactly: by a reply, a number or a file name. Other words list the matches."""
    if what.lower() in EVERYTHING:
        return await press_wipe(turn)
    target = None if what else replied_to(turn.message)
    if not (what or target):
        return await turn.reply.show(turn.reply.word(w.FORGET_HOW), [[turn.button(w.WIPE, "wipe")]])
    facts, documents = await to_thread(turn.memory.facts), await to_thread(turn.memory.documents)
    key, name = target and fact_key(target), target.document.file_name if target and target.document else what
    if exact := [fact for fact in facts if str(fact.id) == what or (key and fact.key == key)]:
        await _forget(turn, exact[0].id)
    elif len(named := [each for each in documents if each.name == name or _number(each) == what]) == 1:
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


async def press_wipe(turn: Turn) -> None:
    await _require_moderator(turn)
    buttons = [turn.button(w.WIPE_YES, "clear"), turn.button(w.CANCEL, "cancel")]
    await turn.reply.show(turn.reply.word(w.WIPE_CONFIRM), [buttons])


async def press_clear(turn: Turn) -> None:
    await _require_moderator(turn)
    await to_thread(turn.memory.clear)
    await turn.reply.show(turn.reply.word(w.WIPED))


async def press_cancel(turn: Turn) -> None:
    await _require_moderator(turn)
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


async def _show_facts(turn: Turn, facts: list[Fact], page: int, action: str | None) -> None:
    def entry(fact: Fact, page: int) -> tuple[str, Button]:
        details = ", ".join(filter(None, (fact.speaker, day(fact.told_at))))
        line = f"{fact.id}. {shorten(fact.text, LINE_CHARS)} — {details}"
        return line, turn.button(f"🗑 {fact.id}", "forget", fact.id, page)

    await show_page(turn, w.FACTS if facts else w.NO_FACTS, facts[::-1], entry, page, action)


async def _forget(turn: Turn, fact_id: int, told_it: bool = False) -> None:
    for fact in await to_thread(turn.memory.facts):
        if fact.id == fact_id:
            if not told_it and fact.speaker != turn.name:
                await _require_moderator(turn)
            await to_thread(turn.memory.forget, fact_id)


async def _remove(turn: Turn, document: Document) -> None:
    if await turn.moderates():
        await to_thread(turn.memory.remove, document.id)
    elif turn.name in document.uploaders:
        await to_thread(turn.memory.remove, document.id, uploader=turn.name)
        if len(document.uploaders) > 1:
            raise Declined(w.STILL_SHARED)
    else:
        raise Declined(w.GROUP_ADMINS_ONLY)


async def _require_moderator(turn: Turn) -> None:
    if not await turn.moderates():
        raise Declined(w.GROUP_ADMINS_ONLY)
