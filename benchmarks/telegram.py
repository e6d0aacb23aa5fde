"""Measures the Telegram bot, as its own process, against the local Bot API server of the tests.

python -m benchmarks.telegram kills                what 50 `kill -9` lose or repeat
python -m benchmarks.telegram stalls               replies beside a backup's open reader, and beside a large upload
python -m benchmarks.telegram timing               100 chats at once, and what the bot adds to the engine's time
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click

from benchmarks.formats import generate
from knowqa_engine import Engine
from knowqa_engine.store.database import Database
from tests.bot.people import Person
from tests.bot.running import bot_process, wait_for_polling
from tests.bot.server import BotApi
from tests.bot.trials import crowd_of, crowd_trial, ids_of, kill_trial

CHATS = 100
LARGE_PAGES = 1000
HANDBOOK = Path(__file__).parent.parent / "examples" / "handbook.md"
QUESTIONS = (
    "How much does membership cost?",
    "Where is the first aid kit?",
    "When are inductions held?",
    "Why is PVC forbidden?",
    "How many guests may a member bring?",
)
GAP_SECONDS = 0.03  # before each timed question, so that neither process is still busy with the last


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@click.option("--times", default=50)
@click.option("--seed", default=1)
def kills(times: int, seed: int) -> None:
    with TemporaryDirectory() as folder:
        result = kill_trial(Path(folder), times, seed)
    for name, value in asdict(result).items():
        print(f"{name.replace('_', ' ')}: {value}")
    if result.lost or result.stored_twice or result.out_of_order or result.unconfirmed:
        raise SystemExit(1)


@main.command()
def timing() -> None:
    for limited in (True, False):
        with running(limited) as (api, url, people), closing(Database(url)) as database:
            result = crowd_trial(api, database, people, questions=2)
        replies = len(result.latencies)
        print(
            f"{CHATS} chats, {'with' if limited else 'without'} flood limits: {replies} replies, "
            f"{result.missing} missing, {result.wrong} wrong, {replies / result.seconds:.0f} a second, "
            f"p95 {p95(result.latencies):.1f} s"
        )
    with running(limited=True) as (api, url, people), Engine.open(url) as engine:
        direct, through_bot = one_at_a_time(api, engine, people)
        beside_file = during_a_large_file(api, people, "large.pdf", generate("pdf", LARGE_PAGES))
    for name, times in (("engine", direct), ("through the bot", through_bot)):
        print(f"one question, {name}: median {median(times) * 1000:.1f} ms, p95 {p95(times) * 1000:.1f} ms")
    print(f"the bot adds {(median(through_bot) - median(direct)) * 1000:.1f} ms to the median")
    print(
        f"while another chat's {LARGE_PAGES}-page PDF is learned: {len(beside_file)} questions, "
        f"median {median(beside_file) * 1000:.0f} ms, slowest {max(beside_file) * 1000:.0f} ms"
    )


@main.command()
@click.option("--rows", default=110_000, show_default=True)
def stalls(rows: int) -> None:
    lines = (f"{row},Customer {row * 7919 % 9973},Item {row % 89},{row % 997}.50\n" for row in range(rows))
    table = f"Order,Customer,Item,Total\n{''.join(lines)}".encode()
    with running(limited=False) as (api, url, people), Engine.open(url) as engine:
        people = people[:21]
        for person in people:
            engine.memory(person.memory_name).add_text(HANDBOOK.read_text(), "handbook")
            time_reply(api, person, QUESTIONS[0])
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as backup:
            backup.execute("BEGIN").execute("SELECT * FROM episodes").fetchall()
            beside_reader = [time_reply(api, person, text) for person in people for text in ("/help", QUESTIONS[1])]
        beside_file = during_a_large_file(api, people, "orders.csv", table)
    for name, times in (("an open reader", beside_reader), (f"a CSV of {len(table) / 1e6:.1f} MB", beside_file)):
        print(f"beside {name}: {len(times)} replies, median {median(times):.2f} s, slowest {max(times):.2f} s")


@contextmanager
def running(limited: bool) -> Iterator[tuple[BotApi, str, list[Person]]]:
    with TemporaryDirectory() as folder, BotApi(flood_limits=limited) as api:
        url, log, people = f"sqlite:///{folder}/bot.db", Path(folder) / "bot.log", crowd_of(api, CHATS)
        pace = {} if limited else {"messages_per_second": 10_000}
        with bot_process(api, url, log, allowed_chats=ids_of(people), **pace) as process:
            wait_for_polling(api, process, log)
            yield api, url, people


def one_at_a_time(api: BotApi, engine: Engine, people: list[Person]) -> tuple[list[float], list[float]]:
    """Each question is put to the engine, then sent to the bot and timed until Telegram has the reply."""
    direct, through_bot = [], []
    for person in people:
        engine.memory(person.memory_name).add_text(HANDBOOK.read_text(), "handbook")
    for person, question in zip(people * 3, cycle(QUESTIONS)):
        time.sleep(GAP_SECONDS)
        start = time.perf_counter()
        engine.memory(person.memory_name).ask(question, asker=person.user["first_name"])
        direct.append(time.perf_counter() - start)
        through_bot.append(time_reply(api, person, question))
    return direct[len(people) :], through_bot[len(people) :]  # the first round loads each chat's index


def during_a_large_file(api: BotApi, people: list[Person], name: str, data: bytes) -> list[float]:
    uploader, *others = people
    uploader.upload(name, data)
    times, turns = [], zip(cycle(others), cycle(QUESTIONS))
    while not any(each.text.startswith("Learned") for each in api.sent):
        times.append(time_reply(api, *next(turns)))
    return times


def time_reply(api: BotApi, person: Person, question: str) -> float:
    time.sleep(GAP_SECONDS)
    seen, start = len(api.sent), time.perf_counter()
    person.write(question)
    (reply,) = api.wait_for(lambda: [each for each in api.sent[seen:] if each.chat_id == person.chat["id"]])
    return reply.time - start


def p95(values: list[float]) -> float:
    return quantiles(values, n=20)[-1]


if __name__ == "__main__":
    main()
