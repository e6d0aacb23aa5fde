"""The calls that users make, timed the same way through each door: `benchmarks.service` and `benchmarks.telegram`."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import get_args

from knowqa_engine import Memory, Pipeline
from knowqa_engine.training import squad

# Pages of 3,000 characters, half in each language; and told facts.
SIZES = {"small": (2, 10), "large": (100, 200)}
TEXTS = {"en": "train-newwiki-en", "ru": "train-tydi-ru"}
QUESTIONS = 10
REPEATS = 3


@dataclass(frozen=True)
class Door:
    """Each call returns when the user has the reply, and raises if that is an excuse."""

    add: Callable[[str, str], object]  # a file's name and its text
    remove: Callable[[str], object]
    tell: Callable[[str], object]
    asking: Callable[[Pipeline], Callable[[str], object] | None]  # None if the door cannot choose that pipeline
    list: Callable[[], object]
    export: Callable[[], object] | None

    @classmethod
    def of(cls, memory: Memory) -> "Door":
        return cls(
            lambda name, text: memory.add_bytes(text.encode(), name),
            memory.remove,
            partial(memory.tell, speaker="User"),
            lambda pipeline: partial(memory.ask, pipeline=pipeline, asker="User"),
            memory.documents,
            memory.export,
        )


@dataclass(frozen=True)
class Workload:
    size: str
    text: str
    questions: dict[str, list[str]]  # by language


def fill(memory: Memory, data: Path, size: str) -> Workload:
    pages, facts = SIZES[size]
    texts, questions = [], {}
    for language, name in TEXTS.items():
        text, asked = "", []
        for paragraph in (each for article in squad.load(data / "qa" / f"{name}.json") for each in article.paragraphs):
            if len(text) < 1500 * pages:
                text += f"{paragraph.text}\n\n"
                asked += [question.text for question in paragraph.questions]
        memory.add_text(text, language)
        texts.append(text)
        questions[language] = asked[:: len(asked) // QUESTIONS + 1]
    for number in range(facts):
        memory.tell(f"Parcel {number} is on shelf {number % 7}.", "User")
    memory.consolidate()
    return Workload(size, "".join(texts), questions)


class Times:
    """Milliseconds of each call through each door."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def take(self, row: str, door: str, call: Callable[..., object], *arguments: str) -> None:
        start = time.perf_counter()
        call(*arguments)
        self._rows[row][door].append(1000 * (time.perf_counter() - start))

    def take_all(self, doors: dict[str, Door], load: Workload) -> None:
        """The doors lead to one memory, and take turns at each call, so that a busy moment slows them alike."""

        def take(call: str, *rest: object) -> None:
            self.take(f"{load.size}: {call}", *rest)

        for pipeline in get_args(Pipeline):
            asks = {name: ask for name, door in doors.items() if (ask := door.asking(pipeline))}
            for language, questions in load.questions.items():
                for ask in asks.values():
                    ask(questions[0])  # loads the models and the index
                for question in questions:
                    for name, ask in asks.items():
                        take(f"ask, {pipeline}, {language}", name, ask, question)
        for number in range(REPEATS):
            for name, door in doors.items():
                take("tell", name, door.tell, f"The key to room {number} is in the drawer.")
                take("list", name, door.list)
                if door.export:
                    take("export", name, door.export)
        for _ in range(REPEATS):
            for name, door in doors.items():
                take("add a file of that size", name, door.add, "copy.txt", load.text)
                take("remove it", name, door.remove, "copy.txt")

    def print(self) -> None:
        doors = list(dict.fromkeys(door for row in reversed(self._rows.values()) for door in row))
        print(f"| median ms | {' | '.join(doors)} |\n|---|{'--:|' * len(doors)}")
        for call, row in self._rows.items():
            print(f"| {call} | {' | '.join(f'{median(row[door]):,.1f}' if door in row else '' for door in doors)} |")
