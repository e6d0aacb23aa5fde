"""Question sets in SQuAD's format, and its token F1."""

import json
import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

RIGHT_F1 = 0.5


@dataclass(frozen=True)
class SquadQuestion:
    text: str
    answers: tuple[str, ...]  # empty when the paragraph holds no answer
    start: int  # where the first answer begins in the paragraph


@dataclass(frozen=True)
class Paragraph:
    text: str
    questions: tuple[SquadQuestion, ...]


@dataclass(frozen=True)
class Article:
    title: str
    paragraphs: tuple[Paragraph, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)

    @property
    def questions(self) -> list[SquadQuestion]:
        return [question for paragraph in self.paragraphs for question in paragraph.questions]


def load(path: Path) -> list[Article]:
    return [
        Article(
            article["title"].replace("_", " "),
            tuple(Paragraph(p["context"], tuple(map(_question, p["qas"]))) for p in article["paragraphs"]),
        )
        for article in json.loads(path.read_bytes())["data"]
    ]


def _question(entry: dict) -> SquadQuestion:
    answers = entry["answers"]
    return SquadQuestion(
        entry["question"], tuple(a["text"] for a in answers), answers[0]["answer_start"] if answers else 0
    )


def f1(prediction: str | None, answers: Sequence[str]) -> float:
    """The best token F1 against any gold answer. No answer scores 0."""
    predicted = _tokens(prediction or "")
    return max(
        (2 * (predicted & gold).total() / ((predicted + gold).total() or 1) for gold in map(_tokens, answers)),
        default=0.0,
    )


def _tokens(text: str) -> Counter[str]:
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return Counter(re.sub(r"\b(a|an|the)\b", " ", bare).split())
