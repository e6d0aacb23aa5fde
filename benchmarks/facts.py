"""Reasoning over told facts, through `tell` and `ask` on raw text.

python -m benchmarks.facts babi --data DATA [--renamed] [--documents]
python -m benchmarks.facts ablations --data DATA
python -m benchmarks.facts everyday [FILE...]
"""

import json
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np

from benchmarks.common import data_option, scratch_engine
from knowqa_engine import Answer, Engine, Memory
from knowqa_engine.language.en.closed import NUMBERS
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import words
from knowqa_engine.training.stories import babi
from knowqa_engine.training.stories.story import Story, StoryQuestion

ANALOGY = 16  # this task asks for a guess by analogy, which is refused
TASKS = [task for task in range(1, 21) if task != ANALOGY]
PASS_ERROR = 5.0
CASES = sorted((Path(__file__).parent / "cases").glob("everyday-*.jsonl"))


@click.group()
def main() -> None: ...


def is_right(text: str | None, question: StoryQuestion) -> bool:
    """Word for word but for articles and number: the memory says "wolves" where the gold answer is "wolf"."""
    said = [lemma(word) for word in words(text or "") if word not in ("the", "a")]
    match question.outcome:
        case "count":
            return text == NUMBERS[len(question.answers)]
        case "list":
            return sorted(said) == sorted(map(lemma, question.answers or ["nothing"]))
        case "yes" | "no" | "maybe":
            return text == question.outcome
        case _:
            return said == list(map(lemma, question.answers))


def asked(engine: Engine, stories: Sequence[Story]) -> Iterator[tuple[Memory, StoryQuestion]]:
    """Each question, with a memory that has been told the story up to it."""
    for number, story in enumerate(stories):
        memory, told = engine.memory(f"{story.source} {number}"), 0
        for question in story.questions:
            for sentence in story.sentences[told : question.told]:
                memory.tell(sentence)
            told = question.told
            yield memory, question


def asked_of_documents(engine: Engine, stories: Sequence[Story]) -> Iterator[tuple[Memory, StoryQuestion]]:
    """Each question, with a memory whose one document is the story up to it."""
    for number, story in enumerate(stories):
        for question in story.questions:
            memory = engine.memory(f"{story.source} {number} {question.told}")
            memory.add_bytes(" ".join(story.sentences[: question.told]).encode(), "story.txt")
            yield memory, question


def stories_of(data: Path, task: int, share: float, renamed: bool = False) -> list[Story]:
    stories = babi.load(data / "babi", task, "test")
    stories = list(babi.renamed(stories, random.Random(f"test {task}"))) if renamed else stories
    return stories[: max(round(share * len(stories)), 1)]


def _remember_parses(engine: Engine) -> None:
    """bAbI repeats a few sentences thousands of times. Nothing is timed here, so each is parsed once."""
    parser = engine.models.parser
    parse = cache(lambda text: type(parser).parse(parser, [text])[0])
    parser.parse = lambda texts: list(map(parse, texts))


def task_errors(data: Path, share: float, renamed: bool, documents: bool, task: int) -> tuple[float, float]:
    """The error without the questions about what was never told, and with them."""
    with scratch_engine() as engine:
        _remember_parses(engine)
        loaded = asked_of_documents if documents else asked
        results = [
            (not is_right(memory.ask(question.text).text, question), question.outcome != "unknown")
            for memory, question in loaded(engine, stories_of(data, task, share, renamed))
        ]
    wrong, counted = np.array(results).T
    return 100 * wrong[counted].mean(), 100 * wrong.mean()


@main.command("babi")
@data_option
@click.option("--renamed", is_flag=True, help="With made-up words for all people, places and things.")
@click.option("--documents", is_flag=True, help="Each story as a file, not told.")
@click.option("--share", default=1.0, help="Of each task's stories, from the first.")
@click.option("--processes", default=1)
def babi_command(data: Path, renamed: bool, documents: bool, share: float, processes: int) -> None:
    errors = {}
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        tasks = [*TASKS, ANALOGY]
        for task, error in zip(
            tasks, pool.map(partial(task_errors, data, share, renamed, documents), tasks), strict=True
        ):
            errors[task] = error
            print(f"task {task:2}: {error[0]:5.1f}% wrong", flush=True)
    counted, everything = np.array([errors[task][0] for task in TASKS]), np.array([*errors.values()])[:, 1]
    print(f"mean error {counted.mean():.2f}%, {sum(counted <= PASS_ERROR)} of {len(TASKS)} passed")
    print(f'with task 16 and "Where will ... go?": {everything.mean():.2f}%, {sum(everything <= PASS_ERROR)} of 20')


def _randomised(part: str, folder: Path) -> Path:
    """A copy of the shipped weights in which one part is as it was before training."""
    import torch
    from safetensors.torch import load_file, save_file

    from knowqa_engine.knowledgebot.network.model import WEIGHTS, Network
    from knowqa_engine.language.vectors import WordVectors
    from knowqa_engine.models.calibration import ASSETS

    torch.manual_seed(0)
    fresh = {name: each for name, each in Network(WordVectors.load().dim).state_dict().items() if name.startswith(part)}
    shutil.copytree(ASSETS / "knowledgebot", folder / part)
    save_file(load_file(ASSETS / "knowledgebot" / WEIGHTS) | fresh, folder / part / WEIGHTS)
    return folder / part


@main.command()
@data_option
@click.option("--share", default=0.05, help="Of each task's stories, from the first.")
def ablations(data: Path, share: float) -> None:
    from knowqa_engine.conversation import answerer as conversation
    from knowqa_engine.knowledgebot import facts
    from knowqa_engine.knowledgebot.episodic import EpisodicMemory
    from knowqa_engine.settings import Settings

    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/knowqa.db"
        whole = Engine.open(url)
        boltzmann, key = (
            Engine.open(url, Settings(knowledgebot=_randomised(part, Path(folder))))
            for part in ("neuroknowledge", "lookup.knowledge_key")
        )

        def one_hop(name: str, question: str) -> Answer:
            answering = whole.answering(name)
            with whole.indexes.view(answering.visible[0], EpisodicMemory) as episodic:
                return Answer(facts.reason(answering.understand(question), episodic, whole.models, max_hops=1).text)

        def reader_only(name: str, question: str) -> Answer:
            answering = whole.answering(name)
            read = conversation.propose(answering.recall(answering.understand(question)), answering.visible[0].facts)
            return Answer(next((each.text for each in read if each.shape != "passage"), None))

        systems: Mapping[str, Callable[[str, str], Answer]] = {
            "whole system": lambda name, question: whole.memory(name).ask(question),
            "Boltzmann machine randomised": lambda name, question: boltzmann.memory(name).ask(question),
            "knowledge key randomised": lambda name, question: key.memory(name).ask(question),
            "one hop": one_hop,
            "reader only": reader_only,
        }
        wrong = defaultdict(lambda: defaultdict(list))
        _remember_parses(whole)
        with whole, boltzmann, key:
            for task in TASKS:
                for memory, question in asked(whole, stories_of(data, task, share)):
                    for system, ask in systems.items() if question.outcome != "unknown" else ():
                        wrong[system][task].append(not is_right(ask(memory.name, question.text).text, question))
    for system, tasks in wrong.items():
        print(f"{system:<30} mean error {100 * np.mean([np.mean(each) for each in tasks.values()]):5.1f}%")


def case_is_right(text: str | None, case: Mapping) -> bool:
    if case["expect"] is None or text is None:
        return case["expect"] is text
    if case.get("kind") == "yesno":
        return text == case["expect"]
    return case["expect"].lower() in text.lower() and not (case.get("stale") and case["stale"].lower() in text.lower())


@main.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--show", is_flag=True, help="Print the wrong answers.")
def everyday(files: Sequence[Path], show: bool) -> None:
    """Each line of a file tells some sentences, then asks."""
    for file in files or CASES:
        results, given = defaultdict(list), []
        with scratch_engine() as engine:
            for number, case in enumerate(map(json.loads, file.read_text(encoding="utf-8").splitlines())):
                memory = engine.memory(str(number))
                for sentence in case["tell"]:
                    memory.tell(sentence)
                answer = memory.ask(case["ask"])
                results[case.get("kind", "all")].append(right := case_is_right(answer.text, case))
                given += [(answer.confidence, right)] * (answer.text is not None)
                if show and not right:
                    print(case["tell"], case["ask"], case["expect"], "->", answer.text, answer.explanation)
        kinds = ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in results.items())
        print(f"{file.name}: {sum(map(sum, results.values())) / (number + 1):.1%} ({kinds})")
        print("  answers given: mean confidence {:.2f}, share right {:.2f}".format(*np.mean(given, axis=0)))


if __name__ == "__main__":
    main()
