"""Lists the passages nearest to some words."""

from asyncio import to_thread

from bot import answers
from bot import wording as w
from bot.buttons import Button
from bot.incoming import replied_to
from bot.markup import Span
from bot.questions import question_in
from bot.turn import Turn

OFFERED_PASSAGES = 3


async def find(turn: Turn, query: str) -> None:
    found = await to_thread(turn.memory.search, query)
    await turn.reply.send(answers.render_found(found, turn.reply.language))


async def find_or_save(turn: Turn, text: str) -> None:
    """For words that may be a query or a fact. They are not asked, so they reach no admin as a question."""
    found, language = await to_thread(turn.memory.search, text, OFFERED_PASSAGES), turn.reply.language
    spans = [*answers.render_found(found, language), Span(f"\n\n{w.SAVE_HOW.format(language)}")]
    await turn.reply.send(spans, [[save_button(turn)]])


def save_button(turn: Turn) -> Button:
    """Its message must reply to the words: they are found there again."""
    return turn.button(w.SAVE, "save", turn.sender.id)


async def search_command(turn: Turn, text: str) -> None:
    target = replied_to(turn.message)
    if query := text or (target and question_in(turn, target)):
        await find(turn, query)
    else:
        await turn.reply.prompt(turn.reply.word(w.SEARCH_PROMPT))
