"""The largest uploads that are permitted: their time, the process's peak memory, and what they cost another chat.

python -m benchmarks.sizes PART [--size N]
"""

import json
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, takewhile

import click

from benchmarks.common import scratch_engine
from benchmarks.speed import report, report_memory, timed

NAMES = "Anna Ben Carla Dmitri Elena Farid Greta Hugo".split()
THINGS = "key ladder van invoice printer drill projector parcel".split()
PLACES = "garage office attic kitchen shed basement lobby yard".split()


def sentences(rng: random.Random) -> Iterator[str]:
    """Made-up words at the frequencies of real ones, between sentences that can be asked about."""
    words = ["".join(rng.choices("aeioubcdfgklmnprst", k=rng.randint(3, 10))) for _ in range(100_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield f"{rng.choice(NAMES)} left the {rng.choice(THINGS)} in the {rng.choice(PLACES)}."
        for _ in range(9):
            yield " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(3, 16))).capitalize() + "."


def history(rng: random.Random, count: int) -> tuple[bytes, str, list[str]]:
    messages = [
        {"id": id, "type": "message", "date": "", "date_unixtime": str(1_700_000_000 + 300 * id), "text": text}
        | {"from": NAMES[speaker := rng.randrange(len(NAMES))], "from_id": f"user{speaker}"}
        for id, text in zip(range(count), sentences(rng), strict=False)
    ]
    return json.dumps({"id": 1, "messages": messages}).encode(), "result.json", _where()


def table(rng: random.Random, count: int) -> tuple[bytes, str, list[str]]:
    rows = (f"AB-{id},{rng.choice(THINGS)},{rng.choice(PLACES)},{rng.randrange(9000)}\n" for id in range(count))
    asked = [f"What is the price of AB-{rng.randrange(count)}?" for _ in THINGS]
    return f"code,item,place,price\n{''.join(rows)}".encode(), "stock.csv", asked


def prose(rng: random.Random, chars: int) -> tuple[bytes, str, list[str]]:
    source, text = sentences(rng), bytearray()
    while len(text) < chars:
        text += (" ".join(next(source) for _ in range(7)) + "\n\n").encode()
    return bytes(text), "notes.txt", _where()


def _where() -> list[str]:
    return [f"Where did {name} leave the {thing}?" for name, thing in zip(NAMES, THINGS, strict=True)]


PARTS: dict[str, tuple[Callable[[random.Random, int], tuple[bytes, str, list[str]]], int]] = {
    "history": (history, 100_000),
    "table": (table, 499_000),
    "prose": (prose, 49_000_000),
}


@click.command()
@click.argument("part", type=click.Choice(list(PARTS)))
@click.option("--size", type=int, help="Messages, rows or characters.")
def main(part: str, size: int | None) -> None:
    make, largest = PARTS[part]
    with ThreadPoolExecutor(1) as pool, scratch_engine() as engine:
        data, name, questions = make(random.Random(0), size or largest)
        large, other = engine.memory("large"), engine.memory("other")
        other.add_text("The gate code is 8812.", "gate")
        other.tell("The spare key is in the blue drawer.")
        ask_other = partial(other.ask, "What is the gate code?", asker="Anna")
        ask_other()
        report_memory()

        def meanwhile(call: Callable[[], object]) -> Iterator[Callable[[], object]]:
            for _ in takewhile(lambda _: not upload.done(), iter(lambda: time.sleep(0.5), True)):
                yield call

        cpu = time.process_time()
        upload = pool.submit(timed, lambda: (large.add_bytes(data, name), large.search(questions[0])))
        report("another chat's question and fact meanwhile", meanwhile(lambda: (ask_other(), other.tell("It rains."))))
        seconds, cpu = upload.result() / 1000, time.process_time() - cpu
        print(f"{len(data) / 2**20:.1f} MB searchable in {seconds:.1f} s, {cpu:.1f} s of CPU")
        for label in ("a first question", "the same again, after one in another chat"):
            report(label, (partial(large.ask, question) for question in questions))
            ask_other()
        report_memory()


if __name__ == "__main__":
    main()
