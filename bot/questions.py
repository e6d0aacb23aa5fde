"""Answers questions, and the buttons under an answer."""

import zlib
from asyncio import to_thread
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast, get_args

from telegram import Message

from bot import answers
from bot import wording as w
from bot.incoming import Sender, is_from, replied_to, words_of
from bot.markup import Span
from bot.turn import Declined, Turn
from knowqa_engine import Answer, Pipeline

HEARD = "🎤 "  # starts the bot's message with a voice note's words


@dataclass(frozen=True)
class Asked:
    question: str
    source: Message  # holds the question
    asker: str  # a sender's id
    answer: Answer


async def answer(turn: Turn, question: str, source: Message) -> None:
    await _show(turn, Asked(question, source, turn.sender.id, await _ask(turn, question, turn.name)))


async def ask_command(turn: Turn, text: str) -> None:
    source = turn.message if text else replied_to(turn.message)
    if source and (question := text or question_in(turn, source)):
        await answer(turn, question, source)
    else:
        await turn.reply.prompt(turn.reply.word(w.ASK_PROMPT))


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


async def ask_again(turn: Turn, asker: str, fingerprint: str) -> Asked | None:
    """The answer whose button was pressed. If it has changed, the new one is shown instead.

    Answers are not kept, so their buttons outlive a restart and never show what has been removed.
    """
    source = replied_to(turn.message) if turn.messages else None
    if not (source and (question := question_in(turn, source))):
        raise Declined(w.QUESTION_GONE)
    asked = Asked(question, source, asker, await _ask(turn, question, await turn.name_of(Sender(asker, asker))))
    if _fingerprint(asked.answer) == fingerprint:
        return asked
    await _show(turn, asked, Span(f"{turn.reply.word(w.CHANGED)}\n"))
    return None


async def _revisit(turn: Turn, asker: str, fingerprint: str, render: Callable[[Answer, str], list[Span]]) -> None:
    if asked := await ask_again(turn, asker, fingerprint):
        await turn.reply.send(render(asked.answer, turn.reply.language))


async def _show(turn: Turn, asked: Asked, *preface: Span) -> None:
    """Replies to the message that holds the question: the buttons find it there again."""
    found = asked.answer
    offered = ((w.WHY, "why", found.text), (w.OTHERS, "others", found.alternatives), (w.WRONG, "wrong", found.text))
    buttons = [turn.button(label, action, asked.asker, _fingerprint(found)) for label, action, fits in offered if fits]
    spans = [*preface, *answers.render(found, turn.reply.language)]
    libraries = [] if found.text else await to_thread(turn.memory.libraries)
    if libraries:
        spans.append(Span(f"\n\n{turn.reply.word(w.REACHES_ADMIN)}"))
    await replace(turn.reply, message_id=asked.source.message_id).send(spans, [buttons])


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
