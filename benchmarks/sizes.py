"""The largest memories that are permitted: their time, the memory that they add, and what they cost another chat.

python -m benchmarks.sizes PART [--share 0.1]

Consolidating one would take hours, so its vectors are random and its triplets are copies of a few. Linux only.
"""

import json
import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, count, cycle
from pathlib import Path

import click
import numpy as np

from benchmarks.common import scratch_engine
from knowqa_engine import Memory
from knowqa_engine.local import versions
from knowqa_engine.local.consolidation import ENCODED_ROWS
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.local.index_cache import VIEWED_CHARS
from knowqa_engine.recall.encoders import STORED, Encoder
from knowqa_engine.store import derived, memories, vectors
from knowqa_engine.store.tables import in_batches

NAMES = "Anna Ben Carla Dmitri Elena Farid Greta Hugo".split()
THINGS = "key ladder van invoice printer drill projector parcel".split()
PLACES = "garage office attic kitchen shed basement lobby yard".split()
WHERE = [f"Where did {name} leave the {thing}?" for name, thing in zip(NAMES[:5], THINGS, strict=False)]

Upload = tuple[bytes, str, list[str]]  # a file, its name, and questions on it


def sentences(rng: random.Random, letters: str) -> Iterator[str]:
    """Made-up words at the frequencies of real ones, between sentences that can be asked about."""
    words = ["".join(rng.choices(letters, k=rng.randint(3, 10))) for _ in range(300_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        yield f"{rng.choice(NAMES)} left the {rng.choice(THINGS)} in the {rng.choice(PLACES)}."
        for _ in range(9):
            yield " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(3, 16))).capitalize() + "."


def history(rng: random.Random, size: int) -> Upload:
    messages = (
        {"id": id, "type": "message", "date": "", "date_unixtime": str(1_700_000_000 + 300 * id), "text": text}
        | {"from": NAMES[speaker := rng.randrange(len(NAMES))], "from_id": f"user{speaker}"}
        | ({"reply_to_message_id": id - 3} if id % 5 == 4 else {})
        for id, text in zip(range(size), sentences(rng, "aeioubcdfgklmnprst"), strict=False)
    )
    export = f'{{"id": {rng.randrange(10**9)}, "messages": [{",".join(map(json.dumps, messages))}]}}'
    return export.encode(), "result.json", WHERE


def table(rng: random.Random, size: int) -> Upload:
    series = "".join(rng.choices("DFGLNQRS", k=2))
    rows = (f"{series}-{id},{rng.choice(THINGS)},{rng.choice(PLACES)},{rng.randrange(9000)}\n" for id in range(size))
    asked = [f"What is the price of {series}-{rng.randrange(size)}?" for _ in WHERE]
    return f"code,item,place,price\n{''.join(rows)}".encode(), f"stock {series}.csv", asked


def prose(rng: random.Random, size: int) -> Upload:
    """In Cyrillic, which takes two bytes a letter and is also indexed by runs of letters."""
    source, text = sentences(rng, "аеиоубвгдклмнпрстя"), bytearray()
    while size > 0:
        size -= len(paragraph := " ".join(next(source) for _ in range(7)))
        text += f"{paragraph}\n\n".encode()
    return bytes(text), "notes.txt", WHERE


# The messages, rows or characters of each upload.
PARTS: dict[str, tuple[Callable[[random.Random, int], Upload], tuple[int, ...]]] = {
    "history": (history, (1_000, 99_000, 100_000)),
    "table": (table, (100_000, 499_000)),
    "prose": (prose, (49_000_000,)),
}


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(PARTS)))
@click.option("--share", default=1.0, help="Of the largest size.")
def main(part: str, share: float) -> None:
    (make, sizes), rng = PARTS[part], random.Random(0)
    with scratch_engine() as engine:
        assert isinstance(engine, LocalEngine)
        large, other = engine.memory("large"), engine.memory("other")
        with engine.background.paused():
            load_models(engine, make(rng, 20_000 if part == "prose" else 200), other)
            base = megabytes("VmRSS")
            print(f"with its models loaded, the process takes {base:.0f} MB")
            for size in sizes:
                data, name, questions = make(rng, int(share * size))
                Path("/proc/self/clear_refs").write_text("5")  # starts the peak anew
                print(f"{name}, {len(data) / 2**20:.1f} MB:")
                beside(other, partial(add, engine, data, name))
                del data
                learn(engine, large.name)
                first, *_ = times = [cpu_seconds(partial(large.ask, question)) for question in questions]
                print(f"  the first question takes {first:.2f} s of CPU, and the others {np.mean(times[1:]):.3f} s")
                (index,) = engine.indexes.visible(large.name)
                other.ask("What is the gate code?")
                print(f"  it is still indexed after another chat's: {engine.indexes.visible(large.name) == [index]}")
                held, peak, weight = megabytes("VmRSS") - base, megabytes("VmHWM") - base, index.weight / 2**20
                print(f"  {held:.0f} MB more are held, {peak:.0f} at the peak; the cache reckons with {weight:.0f}")


def load_models(engine: LocalEngine, sample: Upload, other: Memory) -> None:
    data, name, questions = sample
    (memory := engine.memory("sample")).add_bytes(data, name)
    learn(engine, memory.name)
    for question in questions:
        memory.ask(question)
    other.add_text("The gate code is 8812.", "gate")
    other.tell("The spare key is in the blue drawer.")
    other.ask("What is the gate code?")


def add(engine: LocalEngine, data: bytes, name: str) -> None:
    seconds = cpu_seconds(lambda: (engine.memory("large").add_bytes(data, name), engine.indexes.visible("large")))
    print(f"  searchable after {seconds:.1f} s of this process's CPU")


def beside(other: Memory, upload: Callable[[], None]) -> None:
    """A wait is counted in the process's CPU time, which other programs do not lengthen. That leaves out the disk's."""
    waits = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(upload)
        for number in count():
            waits.append(cpu_seconds(partial(other.tell, f"Parcel {number} is in the hall.")))
            time.sleep(1)
            if running.done():
                break
        running.result()
    print(f"  another chat's {len(waits)} facts meanwhile: median {np.median(waits):.2f} s, slowest {max(waits):.2f} s")


def learn(engine: LocalEngine, name: str) -> None:
    """Stands in for consolidation."""
    (index,), rng = engine.indexes.visible(name), np.random.default_rng(0)
    engine.consolidation.learn_history(name, max_chars=2000)
    width = len(Encoder(engine.models, "en").question("width"))
    pool = [(each / np.linalg.norm(each)).astype(STORED).tobytes() for each in rng.normal(size=(1000, width))]
    pieces = {
        id: len(own)
        for part in (index.documents, index.facts)
        for id, own in part.pieces.items()
        if (own[0].episode.passage.place.row or 0) <= ENCODED_ROWS and part.vector(own[0]) is None
    }
    with engine.database.write() as connection:
        state = memories.lock(connection, name)
        for ids in in_batches(list(pieces)):
            contents = {id: pool[id % len(pool)] * pieces[id] for id in ids}
            vectors.save(connection, state, contents, versions.of_vectors(engine.models))
        real = cycle(derived.rows_of(connection, "triplets", list(index.facts.pieces)[:30]).values())
        for ids in in_batches(sorted(index.facts.timeline.latest(VIEWED_CHARS) or index.facts.pieces)):
            copies = [derived.Derived(id, [], next(real), []) for id in ids]
            derived.save(connection, state, copies, engine.consolidation.version)
    engine.indexes.visible(name)


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


if __name__ == "__main__":
    main()
