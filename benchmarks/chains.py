"""Chains across sources, and what Knowledgebot adds to `auto` on any set.

python -m benchmarks.chains run [FILE] [--show]
python -m benchmarks.chains ablation [--data DATA] [--scorer score.py SET...]
python -m benchmarks.chains cost --data DATA
"""

import json
import random
import runpy
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import click

from benchmarks import fairytales, sizes
from benchmarks.common import data_option, every_option, scratch_engine
from knowqa_engine import Answer, Engine
from knowqa_engine.language.lemmas import fold
from knowqa_engine.local import asking

CASES = Path(__file__).parent / "cases" / "chains.toml"

_NETWORK = {"knowqa_engine.knowledgebot.answerer.propose": (None, {}), "knowqa_engine.local.answering.chosen": []}
_TOLD = {"knowqa_engine.local.memory.LocalMemory.tell": None}  # a later system finds the memories filled
_LINKS = {"knowqa_engine.local.chains.links": []}
SYSTEMS = {"whole": {}, "without the network": _NETWORK, "without Knowledgebot": _NETWORK | _LINKS}


@click.group()
def main() -> None: ...


def answers(engine: Engine, file: Path) -> Iterator[tuple[str, str | None, Answer]]:
    """Each question, the words that its answer must have, and its answer."""
    for number, case in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["memory"]):
        memory, library = engine.memory(f"chat {number}"), engine.memory(f"library {number}")
        for holder, files in ((memory, case.get("files", {})), (library, case.get("library", {}))):
            for name, text in files.items():
                holder.add_bytes(text.encode(), name)
        if "library" in case:
            memory.attach(library.name)
        for speaker, _, text in (line.partition(": ") for line in case.get("told", ())):
            memory.tell(text, speaker)
        memory.consolidate()
        for question, *expected in case["questions"]:
            yield question, next(iter(expected), None), memory.ask(question)


def score(engine: Engine, file: Path = CASES, show: bool = False) -> dict[str, float]:
    """Where a link is missing, no answer is the right one."""
    marks, missing = Counter[str](), Counter[bool]()
    for question, expected, answer in answers(engine, file):
        is_right = fold(expected) in fold(answer.text or "") if expected else answer.text is None
        marks[mark := "right" if is_right else "wrong" if answer.text else "refused"] += 1
        missing[is_right] += expected is None
        if show and not is_right:
            print(f"{mark}: {question} -> {answer.text!r}, not {expected!r}", *answer.explanation, sep="\n    ")
    shares = {mark: round(100 * marks[mark] / marks.total(), 1) for mark in ("right", "wrong", "refused")}
    return shares | {"missing links refused": missing[True], "of": missing.total()}


@main.command()
@click.argument("file", default=CASES, type=click.Path(exists=True, path_type=Path))
@click.option("--show", is_flag=True, help="Print what is not right.")
def run(file: Path, show: bool) -> None:
    with scratch_engine() as engine:
        print(score(engine, file, show))


@contextmanager
def _counting(silenced: Mapping[str, object]) -> Iterator[Counter[str]]:
    """Counts the answers by answerer, while these functions return nothing."""
    answerers, ask = Counter[str](), asking.ask

    def counted(*arguments: object, **named: object) -> Answer:
        answer = ask(*arguments, **named)
        answerers.update([answer.answerer] * (answer.text is not None))
        return answer

    with ExitStack() as stack:
        stack.enter_context(patch.object(asking, "ask", counted))
        for name, nothing in silenced.items():
            stack.enter_context(patch(name, lambda *_, nothing=nothing, **__: nothing))
        yield answerers


@main.command()
@every_option
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="The public data, for FairytaleQA.")
@click.option("--scorer", type=click.Path(exists=True), help="The score.py that comes with the data, for SETS.")
@click.option("--system", "systems", type=click.Choice(list(SYSTEMS)), multiple=True, default=list(SYSTEMS))
@click.option("--chains/--no-chains", default=True)
@click.argument("sets", nargs=-1, type=click.Path(exists=True, path_type=Path))
def ablation(
    every: int, data: Path | None, scorer: str | None, systems: Sequence[str], chains: bool, sets: Sequence[Path]
) -> None:
    if sets and not scorer:
        raise click.UsageError("SETS need --scorer.")
    measures: dict[str, Callable[[Engine], object]] = {"chains": score} if chains else {}
    if data:
        measures["FairytaleQA"] = partial(fairytales.of_engine, data=data, every=every)
    measures |= {each.stem: partial(runpy.run_path(scorer)["score"], path=each, every=every) for each in sets}
    for name, measure in measures.items():
        with scratch_engine() as engine:
            for number, system in enumerate(systems):
                with _counting(SYSTEMS[system] | (_TOLD if number else {})) as answerers:
                    figures = measure(engine)
                shares = ", ".join(f"{each} {count / answerers.total():.0%}" for each, count in answerers.most_common())
                print(f"{name}, {system}: {figures}; answers by {shares}", flush=True)


@main.command()
@data_option
def cost(data: Path) -> None:
    """CPU seconds to parse and store, with triplets and without. Vectors, which take longer, are left out of both."""
    handbook = json.loads((data / "real" / "dev-handbook-en.json").read_bytes())["documents"]
    table, name, _ = sizes.table(random.Random(0), 1000)
    uploads = {"handbook": {key: text.encode() for key, text in handbook.items()}, "1,000 rows": {name: table}}
    with scratch_engine() as engine, engine.background.paused():
        engine.triplets("The parser is loaded.")
        for label, files in uploads.items():
            for setting in ("without", "with"):
                memory = engine.memory(f"{label} {setting}")
                for name, content in files.items():
                    memory.add_bytes(content, name)
                none = patch("knowqa_engine.local.consolidation.triplets_of", lambda *_: [])
                with none if setting == "without" else nullcontext():
                    start = time.process_time()
                    while engine.consolidation.learn_passages(memory.name):
                        pass
                print(f"{label}, {setting} triplets: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
