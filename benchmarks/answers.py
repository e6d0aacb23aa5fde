"""Open-memory F1, refusals, calibration and speed of `ask`, beside Haystack in the same run.

python -m benchmarks.answers --data DATA [--language ru] [--every N] [--haystack 1,3,10 --plot FILE]
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, get_args

import click
import numpy as np

from benchmarks import causes
from benchmarks.common import data_option, every_option, scratch_engine
from benchmarks.haystack_baseline import haystack_asker
from benchmarks.meter import Meter, processor
from knowqa_engine import Answer, Engine, Memory, Pipeline
from knowqa_engine.settings import Settings
from knowqa_engine.training import squad
from knowqa_engine.training.squad import RIGHT_F1, Article, SquadQuestion

Result = TypeVar("Result")


@dataclass(frozen=True)
class Score:
    system: str
    f1: float
    mean_ms: float
    p95_ms: float

    def __str__(self) -> str:
        return f"{self.system:<22} F1 {self.f1:5.1f}   mean {self.mean_ms:6.1f} ms   p95 {self.p95_ms:6.1f} ms"


def load(engine: Engine, name: str, articles: Sequence[Article]) -> Memory:
    memory = engine.memory(name)
    for article in articles:
        memory.add_text(article.text, name=article.title)
    memory.consolidate()
    return memory


def timed(
    ask: Callable[[str], Result], questions: Sequence[SquadQuestion], meter: Meter | None = None
) -> tuple[list[Result], list[float]]:
    meter = meter or Meter()
    return [meter.timed(ask, question.text) for question in questions], meter.milliseconds


def score(
    system: str, texts: Sequence[str | None], milliseconds: list[float], questions: Sequence[SquadQuestion]
) -> Score:
    f1 = np.mean([squad.f1(text, question.answers) for text, question in zip(texts, questions, strict=True)])
    return Score(system, 100 * f1, np.mean(milliseconds), np.percentile(milliseconds, 95))


def calibration_error(answers: Sequence[Answer], questions: Sequence[SquadQuestion]) -> float:
    """Expected calibration error of the answers given, in ten bins."""
    pairs = [
        (a.confidence, squad.f1(a.text, q.answers) >= RIGHT_F1)
        for a, q in zip(answers, questions, strict=True)
        if a.text
    ]
    confidence, right = np.array(pairs).T
    return np.abs(np.bincount(np.minimum(10 * confidence, 9).astype(int), confidence - right)).sum() / len(pairs)


def refused(memory: Memory, questions: Sequence[SquadQuestion], pipeline: Pipeline) -> float:
    return np.mean([memory.ask(question.text, pipeline).text is None for question in questions])


def measure(articles: Sequence[Article], engine: Engine, pipeline: Pipeline, *, wrong: bool) -> Score:
    questions = [question for article in articles for question in article.questions]
    memory, meter = load(engine, "all", articles), Meter(engine.models)
    answers, milliseconds = timed(lambda question: memory.ask(question, pipeline), questions, meter)
    result = score(f"knowqa {pipeline}", [answer.text for answer in answers], milliseconds, questions)
    print(result)
    meter.report()
    print(f"  answered by {dict(Counter(answer.answerer for answer in answers))}")
    print(f"  expected calibration error {calibration_error(answers, questions):.3f}")
    causes.report(answers, articles, listed=wrong)
    half = len(articles) // 2
    off_topic = [question for article in articles[half:] for question in article.questions]
    print(f"  off-topic questions refused {refused(load(engine, 'half', articles[:half]), off_topic, pipeline):.1%}")
    return result


def _thinned(article: Article, every: int) -> Article:
    """The whole text, with fewer questions."""
    kept = article.questions[::every]
    paragraphs = (replace(p, questions=tuple(q for q in p.questions if q in kept)) for p in article.paragraphs)
    return replace(article, paragraphs=tuple(paragraphs))


def plot(scores: Sequence[Score], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
    for each in scores:
        axes.scatter(each.mean_ms, each.f1, color="tab:blue" if each.system.startswith("knowqa") else "tab:gray")
        axes.annotate(each.system, (each.mean_ms, each.f1), xytext=(0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="mean time of an answer, ms", ylabel="open-memory F1")
    axes.margins(0.15)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


@click.command()
@data_option
@every_option
@click.option("--language", type=click.Choice(["en", "ru"]), default="en")
@click.option("--pipeline", "pipelines", type=click.Choice(get_args(Pipeline)), multiple=True, default=["auto"])
@click.option("--haystack", default="3", help="The numbers of passages that Haystack reads; empty to leave it out.")
@click.option("--unanswerable/--no-unanswerable", default=True, help="Also ask SQuAD 2.0's unanswerable questions.")
@click.option("--wrong", is_flag=True, help="List the imperfect answers, by cause.")
@click.option("--plot", "plot_path", type=click.Path(path_type=Path))
def main(
    data: Path,
    every: int,
    language: str,
    pipelines: list[Pipeline],
    haystack: str,
    unanswerable: bool,
    wrong: bool,
    plot_path: Path | None,
) -> None:
    print(processor())
    articles = squad.load(data / "qa" / f"dev-xquad-{language}.json")
    articles = [_thinned(article, every) for article in articles]
    with scratch_engine() as engine:
        scores = [measure(articles, engine, pipeline, wrong=wrong) for pipeline in pipelines]
        if language == "en" and unanswerable:
            squad2 = squad.load(data / "qa" / "dev-squad2-en.json")
            impossible = [question for article in squad2 for question in article.questions if not question.answers][
                ::every
            ]
            print(f"  unanswerable questions refused {refused(load(engine, 'squad2', squad2), impossible, 'auto'):.1%}")
    ours, questions = scores[0], [question for article in articles for question in article.questions]
    for top_k in map(int, haystack.split(",")) if haystack and language == "en" else ():
        ask = haystack_asker(articles, Settings().reader_en, top_k)
        scores.append(theirs := score(f"Haystack top {top_k}", *timed(ask, questions), questions))
        print(f"{theirs}   {theirs.mean_ms / ours.mean_ms:.1f}x and {theirs.p95_ms / ours.p95_ms:.1f}x our time")
    if plot_path:
        plot(scores, plot_path)


if __name__ == "__main__":
    main()
