"""Lists the passages nearest to some words."""

from asyncio import to_thread

from bot import answers
from bot import wording as w
from bot.incoming import replied_to
from bot.questions import question_in
from bot.turn import Turn


async def find(turn: Turn, query: str) -> None:
    found = await to_thread(turn.memory.search, query)
    await turn.reply.send(answers.render_found(found, turn.reply.language))


async def search_command(turn: Turn, text: str) -> None:
    target = replied_to(turn.message)
    if query := text or (target and question_in(turn, target)):
        await find(turn, query)
    else:
        await turn.reply.prompt(w.SEARCH_PROMPT)
