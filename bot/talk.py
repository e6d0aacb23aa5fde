"""Handles what people write and say: questions, statements, greetings and edits."""

import asyncio
import re
from dataclasses import replace
from datetime import UTC, datetime

from telegram import Message

from bot import files, questions, search, telling, voice
from bot import wording as w
from bot.correcting import correction
from bot.incoming import Words, is_from, prompt_answered_by, question_answered_by, replied_to, words_of
from bot.markup import shorten
from bot.plain import is_structured, is_typed
from bot.turn import Declined, Turn
from knowqa_engine import Fact, intent_of
from knowqa_engine.language.detection import message_language
from knowqa_engine.store.telegram import KEEP_IDS
from knowqa_engine.wording import BARE_ANSWER_WORDS

HEARD_CHARS = 4000

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_VERDICT = re.compile(r"(?i)(yes|yeah|yep|no|nope|да|ага|нет|неа)\W*")
_ADDRESS = re.compile(r"(?i)\b(https?://|www\.)\S+")


async def converse(turn: Turn, text: str) -> None:
    """A message with no command."""
    message = turn.message
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
        for each in turn.messages:
            captioned = replace(turn, messages=(each,), reply=replace(turn.reply, message_id=each.id))
            await _take_caption(captioned, words_of(each, turn.services.bot.username).text)
    elif _has_speech(message):
        heard, transcript = await _hear(turn, message)
        await _respond(turn, f"{heard}\n{text}".strip(), transcript)
    elif text or is_typed(message):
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
    said = words_of(target, bot.username).text if target and not is_from(target, bot.id) else ""
    if uploads := files.uploads_in(turn.messages):
        await files.learn(turn, uploads)
        await _take_caption(turn, text)
    elif target and (uploads := files.uploads_in([target])):
        await telling.require_consent(turn, target)
        await files.learn(turn, uploads)
        if intent_of(said) == "statement":
            await _remember(turn, said, target)
        await _take_caption(turn, text)
    elif text:
        await _remember(turn, text, turn.message, to_learn=True)
    elif target and _has_speech(target):
        await telling.require_consent(turn, target)
        await _remember(turn, (await _hear(turn, target))[0], target)
    elif target and said:
        await _remember(turn, said, target, to_learn=True)
    else:
        await turn.reply.prompt(turn.reply.word(w.REMEMBER_PROMPT))


async def press_save(turn: Turn, writer: str) -> None:
    source = replied_to(turn.message) if turn.messages else None
    if not (source and (text := questions.question_in(turn, source))):
        raise Declined(w.MESSAGE_GONE)
    if writer != turn.sender.id:
        raise Declined(w.WRITER_ONLY)
    await _remember(turn, text, source)


async def edited(turn: Turn, words: Words) -> None:
    """An edit corrects the message's fact, or asks its question anew. It never brings back a fact that was undone."""
    if _has_speech(turn.message) or words.command not in (None, "ask", "search", "remember", "learn"):
        return
    text = words.text
    intent = {"ask": "question", "search": "search", None: _intent(turn, text)}.get(words.command, "statement")
    if old := await asyncio.to_thread(telling.held_of, turn.message, turn.memory):
        fact = correction(turn, text) or text
        if isinstance(old, Fact) and old.text == fact and not turn.repeated:
            return
        now_asks = intent in ("question", "search") and not (
            isinstance(old, Fact) and intent_of(old.text) == "question"
        )
        await telling.confirm(turn, w.CORRECTED, await telling.revise(turn, old, "" if now_asks else fact))
        if not now_asks:
            return
    elif datetime.now(UTC) - turn.message.date > KEEP_IDS:
        return  # the inbox no longer knows its words, so this may be a mere reaction
    if text and intent in ("question", "search", "unsure"):
        await _respond(turn, text, turn.message, intent)


async def _take_caption(turn: Turn, caption: str) -> None:
    intent = _intent(turn, caption) if caption else "small_talk"
    if intent == "unsure":  # often only the file's title
        await turn.reply.send(turn.reply.word(w.SAVE_CAPTION_HOW), [[search.save_button(turn)]])
    elif intent != "small_talk":
        await _respond(turn, caption, turn.message, intent)


async def _respond(turn: Turn, text: str, source: Message, intent: str | None = None) -> None:
    match intent or ("statement" if await telling.corrected_by(turn, text) else _intent(turn, text)):
        case "question":
            await questions.answer(turn, text, source)
        case "search":
            await search.find(turn, text)
        case "unsure":
            await search.find_or_save(replace(turn, reply=replace(turn.reply, message_id=source.id)), text)
        case "correction":
            await telling.remember(turn, correction(turn, text) or text, turn.message, w.ANSWER_TAKEN)
        case "statement":
            await _remember(turn, text, turn.message)
        case "small_talk":
            await turn.reply.say(w.SMALL_TALK)


def _intent(turn: Turn, text: str) -> str:
    if not text:
        return "small_talk"
    message, prompt = turn.message, prompt_answered_by(turn.message)
    if prompt in w.ASK_PROMPT.wordings:
        return "question"
    if prompt in w.SEARCH_PROMPT.wordings:
        return "search"
    if prompt in w.REMEMBER_PROMPT.wordings or message.checklist or _ADDRESS.fullmatch(text):
        return "statement"
    if correction(turn, text):
        return "correction"
    intent = intent_of(text)
    if message.forward_origin or is_structured(message):
        # The "Any questions?" that ends a forwarded notice or a pasted page is not put to the bot.
        tells = intent == "unsure" or "statement" in map(intent_of, _SENTENCE_BREAK.split(text))
    else:
        is_bare = intent == "question" and len(text.split()) <= BARE_ANSWER_WORDS
        tells = bool(
            (intent == "unsure" or is_bare or _VERDICT.fullmatch(text)) and question_answered_by(message, text)
        )
    return "statement" if tells else intent


async def _remember(turn: Turn, text: str, message: Message, to_learn: bool = False) -> None:
    """Whoever sends an address alone, or to be learned, expects its page to be read."""
    expects_page = _ADDRESS.search(text) if to_learn else _ADDRESS.fullmatch(text)
    await telling.remember(turn, text, message, w.ADDRESS_KEPT if expects_page else w.REMEMBERED)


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
