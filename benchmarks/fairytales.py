"""FairytaleQA's explicit test questions, a story a memory, beside Haystack.

python -m benchmarks.fairytales --data DATA
"""

import csv
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import click

from benchmarks.answers import load, score, timed
from benchmarks.common import data_option, every_option, scratch_engine
from benchmarks.haystack_baseline import haystack_asker
from knowqa_engine import Engine
from knowqa_engine.settings import Settings
from knowqa_engine.training.squad import Article, Paragraph, SquadQuestion


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _story(folder: Path, name: str) -> tuple[Article, list[SquadQuestion]]:
    sections = _rows(folder / "section-stories" / "test" / f"{name}-story.csv")
    questions = [
        SquadQuestion(row["question"], tuple(filter(None, (row["answer1"], row["answer4"]))), 0)
        for row in _rows(folder / "questions" / "test" / f"{name}-questions.csv")
        if row["ex-or-im1"] == "explicit"
    ]
    return Article(name, tuple(Paragraph(" ".join(row["text"].split()), ()) for row in sections)), questions


def measured(system: str, asker: Callable[[Article], Callable[[str], str | None]], data: Path, every: int) -> str:
    folder = data / "fairytaleqa"
    names = sorted(path.name.removesuffix("-questions.csv") for path in (folder / "questions" / "test").iterdir())
    stories = [(article, theirs[::every]) for article, theirs in (_story(folder, name) for name in names)]
    questions = [question for _, theirs in stories for question in theirs]
    texts, milliseconds = zip(*(timed(asker(article), theirs) for article, theirs in stories), strict=True)
    return f"{score(system, [*chain(*texts)], [*chain(*milliseconds)], questions)}   {len(questions)} questions"


def of_engine(engine: Engine, data: Path, every: int) -> str:
    def asker(article: Article) -> Callable[[str], str | None]:
        memory = load(engine, article.title, [article])
        return lambda question: memory.ask(question).text

    return measured("knowqa", asker, data, every)


@click.command()
@data_option
@every_option
def main(data: Path, every: int) -> None:
    with scratch_engine() as engine:
        print(of_engine(engine, data, every))
    print(measured("Haystack top 3", lambda article: haystack_asker([article], Settings().reader_en), data, every))


if __name__ == "__main__":
    main()
