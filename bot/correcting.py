"""The Wrong button: asks for the right answer, and words it as one fact with its question."""

from asyncio import to_thread
from dataclasses import replace

from bot import questions
from bot import wording as w
from bot.incoming import prompt_answered_by
from bot.turn import Declined, Turn
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import words
from knowqa_engine.language.tree import GRAMMARS
from knowqa_engine.wording import spelled_out


async def press_wrong(turn: Turn, asker: str, fingerprint: str) -> None:
    """The prompt holds the question and comes back with the reply, so the chat's memory stores nothing meanwhile."""
    if not (asked := await questions.ask_again(turn, asker, fingerprint)):
        return
    question = spelled_out(asked.question, asked.answer)
    if asker != turn.sender.id and _is_about_its_asker(question):
        raise Declined(w.ASKER_ONLY)  # in another member's fact, "my" would be theirs
    await _report(turn, asked)
    prompt = f"{turn.reply.word(w.WRONG_PROMPT, name=turn.name)}\n{question}"
    # Telegram opens the reply for whoever wrote the message that the prompt replies to.
    reply = replace(turn.reply, message_id=asked.source.message_id) if asker == turn.sender.id else turn.reply
    await reply.prompt(prompt)


def correction(turn: Turn, text: str) -> str | None:
    """The fact to store, if the turn's message gives the right answer that the bot asked for."""
    request, _, question = prompt_answered_by(turn.message).partition("\n")
    if not (text and request.endswith(tuple(each.format(name="") for each in w.WRONG_PROMPT.wordings))):
        return None
    if text.endswith("?"):  # Telegram makes whatever is typed next a reply to the prompt
        return None
    if request not in (each.format(name=turn.name) for each in w.WRONG_PROMPT.wordings):
        raise Declined(w.PRESS_WRONG)
    return f"{question} {text}"


async def _report(turn: Turn, asked: questions.Asked) -> None:
    """Only a library that the answer came from learns of it, and gets no more than the question as it was typed."""
    if libraries := {each.library for each in asked.answer.citations if each.library}:
        for library in libraries:
            await to_thread(turn.memory.report_wrong, asked.question, library)
        await turn.reply.say(w.WRONG_REPORTED)


def _is_about_its_asker(question: str) -> bool:
    forms = {form for word in words(question) for form in (word, lemma(word))}
    return any(forms & grammar.first_person for grammar in GRAMMARS.values())
