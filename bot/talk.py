"""Handles what people write and say: questions, statements, greetings and edits."""

import asyncio
import re
from asyncio import to_thread

from telegram import Message

from bot import files, questions, search, voice
from bot import wording as w
from bot.incoming import Words, author_of, fact_key, is_from, replied_to, words_of
from bot.markup import shorten
from bot.quota import require_room
from bot.turn import Declined, Turn
from knowqa_engine import Fact, intent_of
from knowqa_engine.language.detection import message_language

HEARD_CHARS = 4000

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")


async def converse(turn: Turn, text: str) -> None:
    """A message with no command."""
    message = turn.message
    if uploads := files.uploads_in(turn.messages):
        await _learn_files(turn, uploads, text)
    elif _has_speech(message):
        await _respond(turn, *await _hear(turn, message))
    elif message.text or (text and message.forward_origin):
        await _respond(turn, text, message)
    else:
        raise Declined(w.UNSUPPORTED)


async def ask_command(turn: Turn, text: str) -> None:
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
    await questions.ask_command(turn, text)


async def search_command(turn: Turn, text: str) -> None:
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
    await search.search_command(turn, text)


async def remember_command(turn: Turn, text: str) -> None:
    if not text:
        await learn_command(turn, text)
        return
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
    await _remember(turn, text, turn.message)


async def learn_command(turn: Turn, text: str) -> None:
    """Takes a file or words, from its own message or from the one it replies to."""
    bot, target = turn.services.bot, replied_to(turn.message)
    if uploads := files.uploads_for(turn):
        await _learn_files(turn, uploads, text)
    elif text:
        await _remember(turn, text, turn.message)
    elif target and _has_speech(target):
        await _remember(turn, (await _hear(turn, target))[0], target)
    elif target and (said := words_of(target, bot.username).text) and not is_from(target, bot.id):
        await _remember(turn, said, target)
    else:
        await turn.reply.prompt(w.REMEMBER_PROMPT)


async def edited(turn: Turn, words: Words) -> None:
    """An edit corrects the message's fact, or asks its question anew. It never brings back a fact that was undone."""
    if words.command == "search" and words.text:
        await search.find(turn, words.text)
        return
    if _has_speech(turn.message) or not words.text or words.command not in (None, "ask", "remember", "learn"):
        return
    asks = words.command == "ask" or (words.command is None and intent_of(words.text) == "question")
    match await to_thread(turn.memory.facts, key=fact_key(turn.message)):
        case [fact] if fact.text == words.text and not turn.repeated:
            pass
        case [fact] if asks and intent_of(fact.text) != "question":
            await to_thread(turn.memory.forget, fact.id)
            await turn.reply.say(w.FORGOTTEN)
            await questions.answer(turn, words.text, turn.message)
        case [fact]:
            await require_room(turn, len(words.text) - len(fact.text))
            await _confirm(turn, w.CORRECTED, await to_thread(turn.memory.correct, fact.id, words.text))
        case _ if asks and (turn.reply.chat_id > 0 or words.names_bot or words.command):
            await questions.answer(turn, words.text, turn.message)


async def _learn_files(turn: Turn, uploads: list[files.Upload], caption: str) -> None:
    """The sender's own caption only introduces the file, unless it asks. A forwarded post's caption is the post."""
    await files.learn(turn, uploads)
    intent = _intent(turn, caption)
    if intent == "question":
        await questions.answer(turn, caption, turn.message)
    elif intent == "search":
        await search.find(turn, caption)
    elif intent == "statement" and turn.message.forward_origin:
        await _remember(turn, caption, turn.message)


async def _respond(turn: Turn, text: str, source: Message) -> None:
    match _intent(turn, text):
        case "question":
            await questions.answer(turn, text, source)
        case "search":
            await search.find(turn, text)
        case "statement":
            await _remember(turn, text, turn.message)
        case "small_talk":
            await turn.reply.say(w.SMALL_TALK)


def _intent(turn: Turn, text: str) -> str:
    target = replied_to(turn.message)
    prompt = target.text if text and target and is_from(target, turn.services.bot.id) else None
    if prompt in w.ASK_PROMPT.wordings:
        return "question"
    if prompt in w.SEARCH_PROMPT.wordings:
        return "search"
    if prompt in w.REMEMBER_PROMPT.wordings:
        return "statement"
    # The "Any questions?" that ends a forwarded notice is not put to the bot.
    if turn.message.forward_origin and "statement" in map(intent_of, _SENTENCE_BREAK.split(text)):
        return "statement"
    return intent_of(text)


async def _remember(turn: Turn, text: str, message: Message) -> None:
    key = fact_key(message)
    told = await to_thread(turn.memory.facts, key=key)
    if told and not turn.repeated:
        raise Declined(w.ALREADY_TOLD)  # with no Undo button: it may be someone else's
    if not told:
        await require_room(turn, len(text))
    speaker = await turn.name_of(author_of(message))
    await _confirm(turn, w.REMEMBERED, await to_thread(turn.memory.tell, text, speaker, key=key))


async def _confirm(turn: Turn, phrase: w.Phrase, fact: Fact) -> None:
    await turn.reply.send(turn.reply.word(phrase), [[turn.button(w.UNDO, "undo", fact.id, turn.sender.id)]])


def _has_speech(message: Message) -> bool:
    return bool(message.voice or message.video_note)


async def _hear(turn: Turn, message: Message) -> tuple[str, Message]:
    """The words of a voice note, and the bot's message that shows them, so that a mishearing can be seen."""
    transcriber, note = turn.services.transcriber, message.voice or message.video_note
    assert note
    if not voice.is_installed():
        raise Declined(w.NO_VOICE)
    recording = await files.download(turn, files.Upload(note.file_id, "voice.ogg", note.file_size))
    text = await asyncio.wrap_future(transcriber.thread.submit(transcriber.transcribe, recording))
    if not text:
        raise Declined(w.NOTHING_HEARD)
    turn.reply.language = message_language(text) or turn.reply.language
    return text, await turn.reply.send(questions.HEARD + shorten(text, HEARD_CHARS))
