"""Answers questions, and the buttons under an answer."""

import zlib
from asyncio import to_thread
from collections.abc import Callable
from dataclasses import replace
from typing import cast, get_args

from telegram import Message

from bot import answers
from bot import wording as w
from bot.incoming import Sender, is_from, replied_to, words_of
from bot.markup import Span
from bot.turn import Declined, Turn
from knowqa_engine import Answer, Pipeline

HEARD = "🎤 "  # starts the bot's message with a voice note's words


async def answer(turn: Turn, question: str, source: Message) -> None:
    """Replies to `source`, the message that holds the question: the buttons find it there again."""
    found = await _ask(turn, question, turn.name)
    args = (turn.sender.id, _fingerprint(found))
    buttons = [turn.button(w.WHY, "why", *args)] if found.text else []
    if found.alternatives:
        buttons.append(turn.button(w.OTHERS, "others", *args))
    await replace(turn.reply, message_id=source.message_id).send(answers.render(found, turn.reply.language), [buttons])


async def ask_command(turn: Turn, text: str) -> None:
    source = turn.message if text else replied_to(turn.message)
    if source and (question := text or question_in(turn, source)):
        await answer(turn, question, source)
    else:
        await turn.reply.prompt(w.ASK_PROMPT)


async def press_why(turn: Turn, asker: str, fingerprint: str) -> None:
    await _revisit(turn, asker, fingerprint, answers.render_why)


async def press_others(turn: Turn, asker: str, fingerprint: str) -> None:
    await _revisit(turn, asker, fingerprint, answers.render_alternatives)


async def pipeline_command(turn: Turn, choice: str) -> None:
    if choice.lower() in get_args(Pipeline):
        await to_thread(turn.services.store.put, _pipeline_key(turn), choice.lower())
    current = await to_thread(_pipeline, turn)
    buttons = [turn.button(f"✓ {each}" if each == current else each, "pipeline", each) for each in get_args(Pipeline)]
    await turn.reply.show(turn.reply.word(w.PIPELINE, name=current), [buttons])


async def _revisit(turn: Turn, asker: str, fingerprint: str, render: Callable[[Answer, str], list[Span]]) -> None:
    """Asks again instead of keeping answers: the buttons outlive a restart and never show what has been removed."""
    source = replied_to(turn.message) if turn.messages else None
    if not (source and (question := question_in(turn, source))):
        raise Declined(w.QUESTION_GONE)
    found, language = await _ask(turn, question, await turn.name_of(Sender(asker, asker))), turn.reply.language
    if _fingerprint(found) == fingerprint:
        await turn.reply.send(render(found, language))
    else:
        await turn.reply.send([Span(f"{w.CHANGED.format(language)}\n"), *answers.render(found, language)])


async def _ask(turn: Turn, question: str, asker: str) -> Answer:
    return await to_thread(lambda: turn.memory.ask(question, _pipeline(turn), asker=asker))


def question_in(turn: Turn, message: Message) -> str:
    bot = turn.services.bot
    text = words_of(message, bot.username).text
    return text.removeprefix(HEARD) if is_from(message, bot.id) else text


def _fingerprint(found: Answer) -> str:
    return f"{zlib.crc32((found.text or '').encode()):x}"


def _pipeline_key(turn: Turn) -> str:
    return f"pipeline of {turn.memory.name}"


def _pipeline(turn: Turn) -> Pipeline:
    return cast(Pipeline, turn.services.store.get(_pipeline_key(turn)) or "auto")
