"""Model-written passages with questions in other words, from `questions/pairs/` and `long_pairs/`.

A document is a line `# title`, then lines of `heading | passage | question | question | question`.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from knowqa_engine.training.labelled import FOLDER

JOINED_SHARE = 0.4  # real pieces are longer than these passages, and say several things
TITLED_SHARE = 0.75  # many real documents have no useful headings


@dataclass(frozen=True)
class Pair:
    text: str  # as the encoders and rerankers are shown it
    questions: tuple[str, ...]


def documents(language: str, passes: int, rng: random.Random, folders: Sequence[str] = ("pairs",)) -> list[list[Pair]]:
    """Each document once in each pass, in a new order and cut anew."""
    paths = sorted(path for folder in folders for path in (FOLDER / folder).glob(f"{language}-*.txt"))
    texts = [f"\n{path.read_text(encoding='utf-8')}" for path in paths]
    written = [list(filter(None, document.splitlines())) for text in texts for document in text.split("\n# ")[1:]]
    return [_pairs(title, lines, rng) for _ in range(passes) for title, *lines in rng.sample(written, len(written))]


def _pairs(title: str, lines: Sequence[str], rng: random.Random) -> list[Pair]:
    is_titled, last_heading = rng.random() < TITLED_SHARE, None
    pairs: list[Pair] = []
    for heading, text, *questions in (line.split(" | ") for line in lines):
        if heading == last_heading and rng.random() < JOINED_SHARE:
            pairs[-1] = Pair(f"{pairs[-1].text} {text}", (*pairs[-1].questions, *questions))
        else:
            pairs.append(Pair(f"{title}: {heading}: {text}" if is_titled else text, tuple(questions)))
        last_heading = heading
    return pairs
