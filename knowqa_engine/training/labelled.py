"""Model-labelled questions with the memories that they are put to, from `questions/`. Its README has the format."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from knowqa_engine.training.size import thinned

FOLDER = Path(__file__).parent / "questions"
VERDICTS = {"YES": "yes", "NO": "no"}


@dataclass(frozen=True)
class Labelled:
    kind: str
    text: str
    evidence: tuple[str, ...] = ()  # some words of each place that answers it; none if nothing does
    answers: tuple[str, ...] = ()  # the phrase, where one is wanted
    verdict: str | None = None
    after: str | None = None  # the question that it follows up
    asker: str | None = None
    messages: tuple[int, ...] = ()  # of a chat: those that answer it, or that tempt to a wrong answer
    marks: tuple[str, ...] = ()  # what a reader should mark in them


@dataclass(frozen=True)
class Told:
    text: str
    speaker: str | None = None
    time: datetime | None = None
    reply_to: int | None = None  # by its place among the facts


@dataclass(frozen=True)
class Trial:
    """A memory and what is asked of it."""

    source: str
    questions: tuple[Labelled, ...]
    files: Mapping[str, str] = field(default_factory=dict)
    facts: tuple[Told, ...] = ()


def load(data: Path, folder: str) -> list[Trial]:
    return [
        _trial(f"{folder}/{path.stem}", block, data)
        for path in sorted((FOLDER / folder).glob("*.txt"))
        for block in thinned(path.read_text(encoding="utf-8").split("=====MEMORY")[1:], 4)
    ]


def _trial(source: str, block: str, data: Path) -> Trial:
    files, questions = {}, list[Labelled]()
    for part in re.split(r"(?m)^=====", block)[1:]:
        header, _, body = part.partition("\n")
        keyword, _, name = header.partition(" ")
        if keyword == "FILE":
            files[name] = body
        elif keyword == "SOURCE":
            texts = json.loads((data / "real" / name).read_bytes())["documents"]
            files |= {each: texts[each] for each in body.splitlines()}
        else:
            questions += _questions(body)
    return Trial(source, tuple(questions), files)


def _questions(lines: str) -> Iterator[Labelled]:
    for kind, asked, evidence, answer in (line.split(" | ") for line in lines.splitlines() if line.strip()):
        after, _, text = asked.rpartition(" >> ")
        answers = () if answer in VERDICTS else _alternatives(answer)
        yield Labelled(kind, text, _alternatives(evidence), answers, VERDICTS.get(answer), after or None)


def _alternatives(text: str) -> tuple[str, ...]:
    return () if text == "-" else tuple(each.strip() for each in text.split(";;"))
