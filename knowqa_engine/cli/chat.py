"""A conversation in the terminal."""

import contextlib
import getpass
from pathlib import Path

import click

from knowqa_engine import Answer, Fact, KnowqaError, Memory, intent_of
from knowqa_engine.cli import display
from knowqa_engine.cli.options import with_memory
from knowqa_engine.cli.progress import add_with_progress
from knowqa_engine.language.slips import corrects

HELP = (
    "Ask a question or tell me a fact.\n"
    "Commands: /add FILE, /search WORDS, /remember FACT, /docs, /facts, /forget ID, /why, /quit."
)
OFFER = "I took that for a search. If it is a fact to keep, type /remember."


@click.command()
@click.option("--speaker", default=getpass.getuser, help="Your name.  [default: your login]")
@click.option("--ask", "opening", multiple=True, help="A question to start with. May be repeated.")
@with_memory
def chat(memory: Memory, speaker: str, opening: tuple[str, ...]) -> None:
    """Talk to a memory in the terminal."""
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (gives `input` a history and line editing)
    conversation = _Conversation(memory, speaker)
    for question in opening:
        display.say(f"> {question}")
        conversation.reply(question)
    display.say(HELP, dim=True)
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while (line := input("> ").strip()) != "/quit":
            try:
                conversation.reply(line)
            except KnowqaError as error:
                display.say(str(error), err=True)


class _Conversation:
    def __init__(self, memory: Memory, speaker: str) -> None:
        self._memory = memory
        self._speaker = speaker
        self._last_answer: Answer | None = None
        self._offered: str | None = None
        self._just_told: Fact | None = None

    def reply(self, line: str) -> None:
        memory, told, self._just_told = self._memory, self._just_told, None
        match line.split(maxsplit=1):
            case []:
                pass
            case ["/add", path]:
                display.say_added(add_with_progress(memory, Path(path.strip("'\"")).expanduser()))
            case ["/search", words]:
                display.say_found(memory.search(words))
            case ["/remember", fact]:
                self._remember(fact)
            case ["/remember"] if self._offered:
                self._remember(self._offered)
            case ["/docs"]:
                display.say_documents(memory.documents())
            case ["/facts"]:
                display.say_facts(memory.facts())
            case ["/forget", fact_id] if fact_id.isdecimal():
                memory.forget(int(fact_id))
                self._last_answer = None
                display.say("Forgotten.")
            case ["/why"] if self._last_answer:
                display.say_answer(self._last_answer, explain=True)
            case _ if line.startswith("/"):
                display.say(HELP)
            case _ if told and corrects(line, told.text):
                self._remember(line, told.id)
            case _:
                self._converse(line)

    def _converse(self, line: str) -> None:
        self._offered = None
        match intent_of(line):
            case "question":
                self._last_answer = self._memory.ask(line, asker=self._speaker)
                display.say_answer(self._last_answer)
            case "statement":
                self._remember(line)
            case "unsure":
                display.say_found(self._memory.search(line))
                display.say(OFFER, dim=True)
                self._offered = line
            case "small_talk":
                display.say(HELP)

    def _remember(self, fact: str, reply_to: int | None = None) -> None:
        self._offered, self._just_told = None, self._memory.tell(fact, self._speaker, reply_to=reply_to)
        display.say(f"Remembered as fact {self._just_told.id}.")
