"""Questions about tables that nothing was trained on, and their speed on a large one.

python -m benchmarks.tables fresh [--misses]
python -m benchmarks.tables scale [--rows N]
"""

import random
import statistics
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import click

from benchmarks.common import scratch_engine
from knowqa_engine.tables.catalogue import Catalogue
from knowqa_engine.training import table_questions

CASES = Path(__file__).parent / "cases" / "tables.txt"
THINGS = "bolt hinge washer bracket valve pulley gasket clamp".split()
DEPOTS = "Leeds Bristol Glasgow Cardiff Derby".split()


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--misses", is_flag=True, help="Print each question that was not right.")
def fresh(misses: bool) -> None:
    """All tables are in one memory. A right answer starts with the labelled value, and cites just the labelled rows."""
    trials, marks = [each.trial() for each in table_questions.load(CASES)], Counter[str]()
    with scratch_engine() as engine:
        memory = engine.memory("tables")
        for name, text in (file for trial in trials for file in trial.files.items()):
            memory.add_bytes(text.encode(), name)
        memory.consolidate()
        for question in (each for trial in trials for each in trial.questions):
            answer = memory.ask(question.text)
            if not question.answers:
                mark = "invented" if answer.text else "rightly refused"
            elif answer.text:
                quotes = tuple(
                    each.quote for each in answer.citations[: len(question.evidence) if answer.unsure else None]
                )
                is_row = quotes == (answer.text,) and any(each in answer.text for each in question.answers)
                mark = (
                    "right"
                    if quotes == question.evidence and (is_row or answer.text.startswith(question.answers))
                    else "wrong"
                )
            else:
                mark = "refused"
            marks[mark] += 1
            if misses and not mark.startswith("right"):
                print(f"{mark}: {question.text} -> {answer.text!r} ({answer.confidence:.2f})")
    for group in (("right", "wrong", "refused"), ("rightly refused", "invented")):
        total = sum(marks[each] for each in group)
        print(f"of {total}:", ", ".join(f"{each} {100 * marks[each] / total:.1f}%" for each in group))


@main.command()
@click.option("--rows", default=100_000)
def scale(rows: int) -> None:
    """CPU time, through the engine. Each answer is checked."""
    rng = random.Random(0)
    table = [
        (f"AB-{id}", rng.choice(THINGS), rng.choice(DEPOTS), rng.randrange(500), rng.randrange(100, 900_000))
        for id in range(rows)
    ]
    text = "Code,Item,Depot,Stock,Price\n" + "".join(
        f"{','.join(map(str, row[:4]))},{row[4] / 100:.2f}\n" for row in table
    )
    asked = {
        "look-up": [(f"What is the price of {row[0]}?", f"{row[4] / 100:.2f}") for row in rng.sample(table, 5)],
        "filter": [
            (
                f"Which codes in {depot} have a stock over 490?",
                next(row[0] for row in table if row[2] == depot and row[3] > 490),
            )
            for depot in DEPOTS
        ],
        "sum": [
            (f"What is the total stock in {depot}?", f"{sum(row[3] for row in table if row[2] == depot)} ")
            for depot in DEPOTS
        ],
    }
    with scratch_engine() as engine, engine.background.paused():  # type: ignore[attr-defined]
        memory = engine.memory("large")
        memory.add_bytes(text.encode(), "stock.csv")
        memory.ask("How much is AB-1?")  # builds the index and loads the models
        for kind, questions in asked.items():
            times, right = [], 0
            for question, expected in questions:
                start = time.process_time()
                right += (memory.ask(question).text or "").startswith(expected)
                times.append(1000 * (time.process_time() - start))
            print(f"{kind}: median {statistics.median(times):.0f} ms, at most {max(times):.0f} ms, {right} of 5 right")
    episodes = table_questions.episodes_of("stock.csv", text)
    start = time.process_time()
    Catalogue().update((), episodes)
    seconds = time.process_time() - start
    tracemalloc.start()
    (catalogue := Catalogue()).update((), episodes)
    megabytes = tracemalloc.get_traced_memory()[0] / 2**20
    tracemalloc.stop()
    print(f"typed columns of {len(catalogue.tables[0])} rows: {seconds:.2f} s, {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
