"""Keeps a message in the chat's memory, with who said it, when and in reply to what, and finds it there again."""

import re
from asyncio import to_thread, wrap_future

from telegram import Message

from bot import files
from bot import wording as w
from bot.incoming import (
    author_of,
    fact_key,
    is_from,
    question_answered_by,
    replied_to,
    said_at,
    sender_of,
    speakers_of,
    words_of,
)
from bot.quota import require_room
from bot.turn import Declined, Turn
from knowqa_engine import Document, Fact, Memory
from knowqa_engine.language.slips import corrects
from knowqa_engine.limits import MAX_FACT_CHARS

_LONG_MESSAGE = re.compile(r"message-\d{8}-\d+\.txt")


def fact_of(message: Message, memory: Memory) -> Fact | None:
    """Blocks. Release 0.2 left the bot out of its keys, so such a key may be that of another bot's earlier message."""
    found = memory.facts(key=fact_key(message)) or [
        fact for fact in memory.facts(key=f"telegram:{message.chat_id}:{message.id}") if fact.told_at >= message.date
    ]
    return next(iter(found), None)


def held_of(message: Message, memory: Memory) -> Fact | Document | None:
    """Blocks."""
    name = document_name(message)
    return fact_of(message, memory) or next((each for each in memory.documents() if each.name == name), None)


def document_name(message: Message) -> str:
    """Of a message that is too long for a fact."""
    return f"message-{message.date:%Y%m%d}-{message.id}.txt"


def is_long_message(document: Document) -> bool:
    return bool(_LONG_MESSAGE.fullmatch(document.name))


async def remember(turn: Turn, text: str, message: Message, confirmation: w.Phrase = w.REMEMBERED) -> None:
    """A short reply takes its question along, since it means nothing alone."""
    if await _told(turn, message) and not turn.repeated:
        raise Declined(w.ALREADY_TOLD)  # with no Undo button: it may be someone else's
    await require_consent(turn, message)
    question, along = question_answered_by(message, text), []
    if question and not (await _is_withheld(turn, question) or await _told(turn, question)):
        asked = words_of(question, turn.services.bot.username).text
        await require_room(turn, len(asked) + len(text))
        along.append(await keep(turn, asked, question))
    held = await keep(turn, text, message)
    turn.services.just_told[turn.memory.name, turn.sender.id] = fact_key(message)
    await confirm(turn, confirmation, held, *along)


async def corrected_by(turn: Turn, text: str) -> Fact | None:
    """The fact of the sender's previous message, if these words put right a slip in it."""
    told = await to_thread(turn.memory.facts, key=turn.after_key) if turn.after_key else []
    return next((fact for fact in told if corrects(text, fact.text)), None)


async def keep(turn: Turn, text: str, message: Message) -> Fact | Document:
    memory = turn.memory
    if turn.repeated and (told := await _told(turn, message)):
        return told
    await require_room(turn, len(text))
    is_transcript = is_from(message, turn.services.bot.id)
    sender, speaker = (turn.sender, turn.sender) if is_transcript else (sender_of(message), author_of(message))
    if len(text) > MAX_FACT_CHARS:
        return await to_thread(memory.add_text, text, document_name(message), uploader=await turn.name_of(sender))
    name = await turn.name_of(speaker)
    answered = await _told(turn, replied_to(message)) or await corrected_by(turn, text)
    telling = turn.services.tellers.submit(
        memory.tell,
        text,
        name,
        key=fact_key(message),
        time=said_at(message),
        reply_to=answered.id if answered else None,
        author=sender.author,
    )
    return await wrap_future(telling)


async def revise(turn: Turn, old: Fact | Document, text: str) -> Fact | Document | None:
    """Puts an edit's words in place of the old ones. With no words left, nothing is kept."""
    if isinstance(old, Fact) and 0 < len(text) <= MAX_FACT_CHARS:
        await require_room(turn, len(text) - len(old.text))
        return await to_thread(turn.memory.correct, old.id, text)
    new = await keep(turn, text, turn.message) if text else None
    if isinstance(old, Fact):
        await to_thread(turn.memory.forget, old.id)
    elif not (isinstance(new, Document) and new.id == old.id):
        await to_thread(turn.memory.remove, old.id, uploader=turn.name)
    return new


async def confirm(turn: Turn, phrase: w.Phrase, held: Fact | Document | None, *along: Fact | Document) -> None:
    if held is None:
        await turn.reply.say(w.FORGOTTEN)
    elif isinstance(held, Document):
        await turn.reply.say(w.LEARNED, name=held.name, size=files.size_of(held, turn.reply.language))
    else:
        undo = turn.button(w.UNDO, "undo", held.id, turn.sender.id, *(each.id for each in along))
        await turn.reply.show(turn.reply.word(phrase), [[undo]])


async def require_consent(turn: Turn, message: Message) -> None:
    if await _is_withheld(turn, message):
        raise Declined(w.WITHHELD)


async def _told(turn: Turn, message: Message | None) -> Fact | None:
    return await to_thread(fact_of, message, turn.memory) if message else None


async def _is_withheld(turn: Turn, message: Message) -> bool:
    """Nobody else may store the words of a member who has opted out."""
    others = speakers_of(message) - {turn.sender.id}
    return bool(others) and await to_thread(turn.services.access.opted_out, turn.memory.name, others)
