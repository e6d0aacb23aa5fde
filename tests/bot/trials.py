"""The kill and crowd trials. The tests run short ones, and `benchmarks.telegram` the full ones."""

import random
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import count

from knowqa_engine import Engine
from knowqa_engine.store.database import Database
from tests.bot.people import Person, private_chat, user
from tests.bot.running import bot_process, is_idle, wait_for_polling, wait_until
from tests.bot.server import BotApi
from tests.documents.writers import drawn_pdf


def crowd_of(api, size):
    users = [user(1000 + number, f"User {number}") for number in range(size)]
    return [Person(api, each, private_chat(each)) for each in users]


def ids_of(people):
    return ",".join(str(person.chat["id"]) for person in people)


@dataclass(frozen=True)
class KillResult:
    kills_during_work: int
    facts: int
    files: int
    lost: int
    stored_twice: int
    out_of_order: int
    unconfirmed: int
    confirmed_twice: int


def kill_trial(folder, kills, seed):
    """Facts and files keep arriving from five chats, and the bot is killed up to two seconds into each run."""
    rng, numbers, url, log = random.Random(seed), count(), f"sqlite:///{folder / 'kills.db'}", folder / "kills.log"
    with BotApi() as api, closing(Database(url)) as database:
        people = crowd_of(api, 5)
        facts, files = ({person.memory_name: [] for person in people} for _ in range(2))
        written, during_work = [], 0

        def write(person, number):
            if number % 8:
                facts[person.memory_name].append(text := f"Parcel {number} is on shelf {rng.randrange(100)}.")
                return person.write(text)
            files[person.memory_name].append(name := f"file{number}")
            pages = [f"Crate {number}-{page} weighs {rng.randrange(100)} kg." for page in range(10)]
            data = drawn_pdf(*([(72, 300, page)] for page in pages)) if number % 16 else "\n\n".join(pages)
            return person.upload(name, data)

        for _ in range(kills):
            with bot_process(api, url, log, allowed_chats=ids_of(people)) as process:
                wait_for_polling(api, process, log)
                for _ in range(rng.randint(1, 10)):
                    time.sleep(rng.uniform(0, 0.2))
                    written.append(write(rng.choice(people), next(numbers)))
                time.sleep(rng.uniform(0, 0.015))
            during_work += not is_idle(api, database)
        with bot_process(api, url, log, allowed_chats=ids_of(people)):
            wait_until(lambda: is_idle(api, database), 600)

    with Engine.open(url) as engine:
        pairs = [(sent, [each.text for each in engine.memory(name).facts()]) for name, sent in facts.items()]
        pairs += [(sent, [each.name for each in engine.memory(name).documents()]) for name, sent in files.items()]
    confirmed = Counter(
        (each.chat_id, each.reply_to) for each in api.sent if each.text.startswith(("Remem", "Learned"))
    )
    confirmations = [confirmed[message["chat"]["id"], message["message_id"]] for message in written]
    return KillResult(
        kills_during_work=during_work,
        facts=sum(map(len, facts.values())),
        files=sum(map(len, files.values())),
        lost=sum(len(set(sent) - set(stored)) for sent, stored in pairs),
        stored_twice=sum(len(stored) - len(set(stored)) for _, stored in pairs),
        out_of_order=sum(sent != stored for sent, stored in pairs),
        unconfirmed=confirmations.count(0),
        confirmed_twice=sum(times > 1 for times in confirmations),
    )


@dataclass(frozen=True)
class CrowdResult:
    missing: int
    wrong: int  # in the wrong chat, with another chat's answer, or repeated
    latencies: list[float]
    seconds: float


def crowd_trial(api, database, people, questions):
    """At one moment, each chat tells its own door code and asks for it `questions` times."""
    first, expected = len(api.sent), {}
    with api.changed:
        for person in people:
            chat_id, code = person.chat["id"], f"{person.chat['id']}7"
            expected[chat_id, person.write(f"The door code is {code}.")["message_id"]] = "Remembered."
            for _ in range(questions):
                expected[chat_id, person.write("What is the door code?")["message_id"]] = code
        start = time.perf_counter()
    api.wait_for(lambda: len(api.sent) >= first + len(expected))
    wait_until(lambda: is_idle(api, database))
    replies = api.sent[first:]
    wrong = sum(expected.pop((each.chat_id, each.reply_to), "\0") not in each.text for each in replies)
    latencies = [each.time - start for each in replies]
    return CrowdResult(len(expected), wrong, latencies, max(latencies))
