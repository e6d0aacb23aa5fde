"""Handles what people write and say: questions, statements, greetings and edits."""

import asyncio
from asyncio import to_thread

from telegram import Message

from bot import files, questions
from bot import wording as w
from bot.incoming import Words, author_of, fact_key, is_from, language_of, replied_to
from bot.markup import shorten
from bot.quota import require_room
from bot.turn import Declined, Turn
from knowqa_engine import Fact, intent_of

HEARD_CHARS = 4000


async def converse(turn: Turn, text: str) -> None:
    """A message with no command."""
    message, target = turn.message, replied_to(turn.message)
    prompt = target.text if target and is_from(target, turn.services.bot.id) else None
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
        if intent_of(text) == "question":
            await questions.answer(turn, text, message)
    elif _has_speech(message):
        text, heard = await _hear(turn, message)
        await _respond(turn, text, prompt, heard)
    elif message.text is None:
        raise Declined(w.UNSUPPORTED)
    else:
        await _respond(turn, text, prompt, message)


async def ask_command(turn: Turn, text: str) -> None:
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
    await questions.ask_command(turn, text)


async def learn_command(turn: Turn, text: str) -> None:
    """`/learn` and `/remember` take a file or words, from their own message or from the one they reply to."""
    target = replied_to(turn.message)
    if uploads := files.uploads_for(turn):
        await files.learn(turn, uploads)
        if intent_of(text) == "question":
            await questions.answer(turn, text, turn.message)
        elif intent_of(text) == "statement":
            await _remember(turn, text, turn.message)
    elif text:
        await _remember(turn, text, turn.message)
    elif target and _has_speech(target):
        await _remember(turn, (await _hear(turn, target))[0], target)
    elif target and (said := target.text or target.caption) and not is_from(target, turn.services.bot.id):
        await _remember(turn, said, target)
    else:
        await turn.reply.prompt(w.REMEMBER_PROMPT)


async def edited(turn: Turn, words: Words) -> None:
    """An edit corrects the message's fact, or asks its question anew. It never brings back a fact that was undone."""
    if _has_speech(turn.message) or not words.text or words.command not in (None, "ask", "remember", "learn"):
        return
    asks = words.command == "ask" or (words.command is None and intent_of(words.text) == "question")
    match await to_thread(turn.memory.facts, key=fact_key(turn.message)):
        case [fact] if fact.text == words.text and not turn.repeated:
            pass
        case [fact] if asks and fact.text != words.text:
            await to_thread(turn.memory.forget, fact.id)
            await turn.reply.say(w.FORGOTTEN)
            await questions.answer(turn, words.text, turn.message)
        case [fact]:
            await require_room(turn, len(words.text) - len(fact.text))
            await _confirm(turn, w.CORRECTED, await to_thread(turn.memory.correct, fact.id, words.text))
        case _ if asks and (turn.reply.chat_id > 0 or words.names_bot or words.command):
            await questions.answer(turn, words.text, turn.message)


async def _respond(turn: Turn, text: str, prompt: str | None, source: Message) -> None:
    intent = intent_of(text)
    if text and prompt in w.ASK_PROMPT.wordings:
        intent = "question"
    elif text and prompt in w.REMEMBER_PROMPT.wordings:
        intent = "statement"
    if intent == "question":
        await questions.answer(turn, text, source)
    elif intent == "statement":
        await _remember(turn, text, turn.message)
    else:
        await turn.reply.say(w.SMALL_TALK)


async def _remember(turn: Turn, text: str, message: Message) -> None:
    key = fact_key(message)
    if not turn.repeated or await to_thread(turn.memory.facts, key=key) == []:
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
    if not transcriber.installed:
        raise Declined(w.NO_VOICE)
    recording = await files.download(turn, files.Upload(note.file_id, "voice.ogg", note.file_size))
    text = await asyncio.wrap_future(transcriber.thread.submit(transcriber.transcribe, recording))
    if not text:
        raise Declined(w.NOTHING_HEARD)
    turn.reply.language = language_of(text) or turn.reply.language
    return text, await turn.reply.send(questions.HEARD + shorten(text, HEARD_CHARS))
