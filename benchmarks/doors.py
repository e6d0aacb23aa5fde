"""The processor time of each feature through each front end, on a small and a large memory.

python -m benchmarks.doors --data DATA [--share 0.3]

Each server is its own process, on one SQLite file. A call's time is that of its server, its children and its client.
Linux only.
"""

import os
import random
import re
import subprocess
import sys
import time
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks import sizes
from benchmarks.common import data_option
from benchmarks.service import start_replica
from knowqa_engine import Chat, Engine, Memory
from knowqa_engine.training import squad
from tests.actions import conftest as rasa
from tests.bot.people import Person
from tests.bot.running import bot_process, wait_for_polling
from tests.bot.server import BotApi
from tests.bot.trials import crowd_of
from tests.service import servers

SIZES = {"small": (2, 20, 20), "large": (100, 10_000, 2000)}  # pages of 3,000 characters, rows and messages
TEXTS = {"en": "train-newwiki-en", "ru": "train-tydi-ru"}
TOLD = "Ivo is on call this week.", "Ivo's phone number is 555-0142.", "Priya can't eat peanuts."
REPEATS = 3

Call = tuple[str, str, tuple]  # a row's name, a key of `Door.calls` and its arguments


@dataclass(frozen=True)
class Door:
    """Each call returns when the user has the reply, and raises if that is an excuse."""

    calls: dict[str, Callable[..., object]]
    server: int | None = None  # its process


@click.command(help=__doc__)
@data_option
@click.option("--share", default=1.0, help="Of the large memory's size.")
def main(data: Path, share: float) -> None:
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(TemporaryDirectory())), servers.free_port()
        url, api = f"sqlite:///{folder}/knowqa.db", stack.enter_context(BotApi(flood_limits=False))
        engine, people = stack.enter_context(Engine.open(url)), crowd_of(api, 100)
        loads = {size: fill(engine.memory(f"rasa:slack:{size}"), data, size, share) for size in SIZES}
        settings = {"url": url, "token": servers.TOKEN, "rasa_authenticated_channels": "slack"}
        service = start_replica(stack, port, settings)
        remote = stack.enter_context(servers.remote(f"http://127.0.0.1:{port}"))
        actions = stack.enter_context(rasa.action_server("actions", settings=settings))
        bot = stack.enter_context(bot_process(api, url, folder / "bot.log", messages_per_second=10_000))
        wait_for_polling(api, bot, folder / "bot.log")
        print("| median ms | library | HTTP | Telegram | Rasa | command line |\n|---|--:|--:|--:|--:|--:|")
        for number, (size, calls) in enumerate(loads.items()):
            # Many chats share a memory, since the bot sends one chat only a message a second.
            name, chats = f"rasa:slack:{size}", people[number :: len(SIZES)]
            for person in chats:
                engine.save_chat(Chat(person.memory_name, "", "approved", name))
            doors = (
                Door(of_memory(engine.memory(name))),
                Door(of_memory(remote.memory(name)), service.pid),
                Door(of_bot(api, cycle(chats)), bot.pid),
                Door(of_rasa(actions, size), actions.process.pid),
            )
            columns = [timed(door, calls, REPEATS + 1) for door in doors]
            columns.append(timed(Door(of_commands(url, name, folder)), calls, 1))
            for row, _, _ in calls:
                cells = (f"{1000 * median(each[row]):,.0f}" if row in each else "" for each in columns)
                print(f"| {size}: {row} | {' | '.join(cells)} |", flush=True)


def fill(memory: Memory, data: Path, size: str, share: float) -> list[Call]:
    pages, rows, messages = (int(each * (share if size == "large" else 1)) for each in SIZES[size])
    rng, texts, asked = random.Random(0), dict.fromkeys(TEXTS, ""), {}
    for language, name in TEXTS.items():
        for paragraph in (each for article in squad.load(data / "qa" / f"{name}.json") for each in article.paragraphs):
            if len(texts[language]) < 1500 * pages:
                texts[language] += f"{paragraph.text}\n\n"
                asked.setdefault(language, paragraph.questions[0].text)
        memory.add_text(texts[language], language)
    for make, count in ((sizes.table, rows), (sizes.history, messages)):
        content, name, questions = make(rng, count)
        memory.add_bytes(content, name)
        asked[make.__name__] = questions[0]
    for fact in TOLD:
        memory.tell(fact, "User")
    memory.consolidate()
    files = {
        "text": ("".join(texts.values()).encode(), "copy.txt"),
        "table": (sizes.table(rng, rows)[0], "copy.csv"),
        "chat export": (sizes.history(rng, messages)[0], "copy.json"),
    }
    return [
        ("ask in English", "ask", (asked["en"],)),
        ("ask in Russian", "ask", (asked["ru"],)),
        ("a cell", "ask", (asked["table"],)),
        ("a sum", "ask", ("What is the total price in the garage?",)),
        ("a message", "ask", (asked["history"],)),
        ("yes or no", "ask", ("Can Priya eat peanuts?",)),
        ("a chain", "ask", ("What is the phone number of the person on call?",)),
        ("Brain2Text", "brain2text", (asked["en"],)),
        ("search", "search", (asked["en"],)),
        ("list facts with a word", "facts", ("peanuts",)),
        ("list documents", "documents", ()),
        ("export", "export", ()),
        ("tell", "tell", ("The key to room 7 is in the drawer.",)),
        *((f"add and remove a {kind}", "add", file) for kind, file in files.items()),
    ]


def timed(door: Door, calls: list[Call], times: int) -> dict[str, list[float]]:
    """The first of several tries loads the models and the index, and does not count."""
    seconds = defaultdict(list)
    for row, kind, arguments in (each for each in calls if each[1] in door.calls):
        for number in range(times):
            start = cpu_seconds(door.server)
            door.calls[kind](*arguments)
            if kind == "add":
                door.calls["remove"](arguments[1])
            if number or times == 1:
                seconds[row].append(cpu_seconds(door.server) - start)
    return seconds


def cpu_seconds(server: int | None) -> float:
    family = [psutil.Process(server), *psutil.Process(server).children(True)] if server else []
    ended = (each.cpu_times() for each in (psutil.Process(), *family))
    running = (time.clock_gettime(~each.pid << 3 | 2) for each in family)  # as clock_getcpuclockid gives it
    return time.process_time() + sum(running) + sum(each.children_user + each.children_system for each in ended)


def of_memory(memory: Memory) -> dict[str, Callable[..., object]]:
    return {
        "ask": partial(memory.ask, asker="User"),
        "brain2text": partial(memory.ask, pipeline="brain2text", asker="User"),
        "search": memory.search,
        "facts": lambda word: memory.facts(containing=word),
        "documents": memory.documents,
        "export": memory.export,
        "tell": partial(memory.tell, speaker="User"),
        "add": memory.add_bytes,
        "remove": memory.remove,
    }


def of_commands(url: str, memory: str, folder: Path) -> dict[str, Callable[..., object]]:
    """Each is a new process, which loads its models. `add` also consolidates."""

    def run(*arguments: str) -> None:
        command = [sys.executable, "-m", "knowqa_engine", *arguments, "--memory", memory]
        subprocess.run(command, env=os.environ | {"KNOWQA_URL": url}, check=True, capture_output=True)

    def add(content: bytes, name: str) -> None:
        (folder / name).write_bytes(content)
        run("add", str(folder / name))

    plain = ("ask", "search", "facts", "documents", "export", "tell", "remove")
    others = {"add": add, "brain2text": partial(run, "ask", "--pipeline", "brain2text")}
    return {name: partial(run, name) for name in plain} | others


def of_bot(api: BotApi, people: Iterator[Person]) -> dict[str, Callable[..., object]]:
    def exchange(expected: str, send: Callable[[Person], dict]) -> None:
        seen, progress = len(api.sent), ("Reading", "Читаю")  # such a message becomes the reply
        send(next(people))
        reply, *_ = api.wait_for(lambda: [each for each in api.sent[seen:] if not each.text.startswith(progress)])
        if not re.search(expected, reply.text):
            raise RuntimeError(reply.text)

    def say(expected: str, command: str, text: str = "") -> None:
        exchange(expected, lambda person: person.write(f"/{command} {text}".strip()))

    return {
        "ask": partial(say, "\n— |^I don't know|^Не знаю", "ask"),
        "search": partial(say, "\n— ", "search"),
        "facts": partial(say, "^Facts|^Фактов", "facts"),
        "documents": partial(say, "^Documents|^Документов", "docs"),
        "export": partial(say, "^$", "export"),
        "tell": partial(say, "^Remembered", "remember"),
        "add": lambda content, name: exchange("^Learned|^Изучил", lambda person: person.upload(name, content)),
        "remove": partial(say, "^Forgotten|^Забыл", "forget"),
    }


def of_rasa(http: object, sender: str) -> dict[str, Callable[..., object]]:
    def say(action: str, expected: str, text: str = "", **message: object) -> None:
        if not re.search(expected, reply := rasa.Chat(http, "slack", sender)(action, text, **message)):
            raise RuntimeError(reply)

    def add(content: bytes, name: str) -> None:
        say("upload", "^I've read", metadata={"file": {"name": name, "content": b64encode(content).decode()}})

    return {
        "ask": partial(say, "answer", "— |^I don't know|^Я не знаю"),
        "documents": partial(say, "documents", "^I answer from"),
        "tell": partial(say, "remember", "^I'll remember"),
        "add": add,
        "remove": partial(say, "forget", "^I forgot"),
    }


if __name__ == "__main__":
    main()
