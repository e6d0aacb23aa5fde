"""Time and memory of each call, on small and large memories.

python -m benchmarks.speed --data DATA [PART...]
"""

import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path

import click
import numpy as np

from benchmarks.common import data_option, scratch_engine
from knowqa_engine import Engine, Memory
from knowqa_engine.training import squad
from knowqa_engine.training.stories import everyday

PAGE_CHARS = 3000


def report(label: str, calls: Iterable[Callable[[], object]]) -> None:
    milliseconds = []
    for call in calls:
        start = time.perf_counter()
        call()
        milliseconds.append(1000 * (time.perf_counter() - start))
    median, p95 = np.percentile(milliseconds, [50, 95])
    print(f"{label:<58} median {median:8.1f} ms   p95 {p95:8.1f} ms   n={len(milliseconds)}", flush=True)


def report_memory() -> None:
    print(f"peak resident memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)


def articles(data: Path, name: str) -> list[squad.Article]:
    return squad.load(data / "qa" / f"{name}.json")


def asking(memory: Memory, asked: Sequence[squad.Article], count: int = 200, **options: object) -> list[Callable]:
    questions = [question.text for article in asked for question in article.questions]
    return [partial(memory.ask, question, **options) for question in random.Random(0).sample(questions, count)]


def hundred_pages(data: Path) -> tuple[list[squad.Article], str]:
    chosen = articles(data, "train-newwiki-en")[:12]
    return chosen, "\n\n".join(article.text for article in chosen)[: 100 * PAGE_CHARS]


def as_pdf(text: str) -> bytes:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(file := BytesIO())
    for start in range(0, len(text), PAGE_CHARS):
        lines = canvas.beginText(50, 800)
        lines.setFont("Helvetica", 10)
        paragraphs = text[start : start + PAGE_CHARS].split("\n\n")
        lines.textLines("\n\n".join(textwrap.fill(paragraph, 100) for paragraph in paragraphs))
        canvas.drawText(lines)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def pdf(data: Path) -> None:
    """A 100-page PDF from `add_file` to its first answer, then its consolidation."""
    chosen, text = hundred_pages(data)
    with scratch_engine() as engine, tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "manual.pdf")).write_bytes(as_pdf(text))
        engine.warm_up()
        memory, question = engine.memory("manual"), chosen[0].questions[0].text
        report("add a 100-page PDF and answer from it", [lambda: (memory.add_file(path), memory.ask(question))])
        report("ask, 100 pages", asking(memory, chosen[:8]))
        memory.consolidate()
        copy = engine.memory("copy")
        copy.add_text(text, "copy")
        start = time.perf_counter()
        copy.consolidate()
        print(f"consolidation: {len(text.split()) / (time.perf_counter() - start):.0f} words/s")
        memory.add_text(text, "again")
        report("ask while background consolidation is behind", asking(memory, chosen[:8]))
        learning = threading.Thread(target=memory.consolidate)
        learning.start()
        report("ask while another thread is in consolidate()", asking(memory, chosen[:8]))
        learning.join()
        report("ask with brain2text, 200 pages", asking(memory, chosen[:8], pipeline="brain2text"))
    report_memory()


def large(data: Path) -> None:
    """15,000 words against 850,000, with the same questions."""
    small = articles(data, "dev-xquad-en")
    names = ("train-newwiki-en", "train-reddit-en", "train-tydi-en")
    texts = {name: "\n\n".join(article.text for article in articles(data, name)) for name in names}
    with scratch_engine() as engine:
        engine.warm_up()
        memory = engine.memory("growing")
        for article in small:
            memory.add_text(article.text, article.title)
        for size in ("15,000", "850,000"):
            if size == "850,000":
                report("add 835,000 words", [lambda: [memory.add_text(text, name) for name, text in texts.items()]])
            report(f"ask, {size} words", asking(memory, small))
            notes = [f"note {number}" for number in range(10)]
            report(f"add a note, {size} words", [partial(memory.add_text, f"This is {note}.", note) for note in notes])
            report(f"remove a note, {size} words", [partial(memory.remove, note) for note in notes])
            report(f"list the documents, {size} words", [memory.documents] * 10)
            report(f"export, {size} words", [memory.export])
    report_memory()


def facts(_: Path) -> None:
    """10,000 told facts from generated stories."""
    rng = random.Random("speed")
    stories = [everyday.story("en", rng) for _ in range(2200)]
    sentences = [sentence for story in stories for sentence in story.sentences][:10_000]
    questions = [question.text for story in stories[:1900] for question in story.questions]
    with scratch_engine() as engine:
        engine.warm_up()
        memory = engine.memory("facts")
        report("tell, the first 9,800 facts", [partial(memory.tell, sentence) for sentence in sentences[:-200]])
        report("ask, first of 9,800 facts", [partial(memory.ask, questions[0])])
        report("tell, with the memory in use", [partial(memory.tell, sentence) for sentence in sentences[-200:]])
        report("ask, 10,000 facts", [partial(memory.ask, question) for question in rng.sample(questions, 200)])
        report("forget, 10,000 facts", [partial(memory.forget, fact.id) for fact in rng.sample(memory.facts(), 10)])
    report_memory()


def many(data: Path) -> None:
    """10,000 memories of one paragraph each, and five of 100 pages, in one database."""
    chosen, text = hundred_pages(data)
    paragraphs = [paragraph for article in chosen for paragraph in article.paragraphs if paragraph.questions]
    with scratch_engine() as engine:
        engine.warm_up()
        small = [(engine.memory(str(number)), paragraphs[number % len(paragraphs)]) for number in range(10_000)]
        report("add a paragraph to a new memory", [partial(memory.add_text, p.text, "note") for memory, p in small])
        manuals = [engine.memory(f"manual {number}") for number in range(5)]
        for memory in manuals:
            memory.add_text(text, "manual")
        report("first question to each of them", [partial(memory.ask, p.questions[0].text) for memory, p in small])
        question = chosen[0].questions[0].text
        report("first question to a cold 100-page memory", [partial(memory.ask, question) for memory in manuals])
    report_memory()


def command_line(data: Path) -> None:
    """Whole processes, with the models on disk."""
    chosen, text = hundred_pages(data)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".env").write_text("KNOWQA_URL=sqlite:///knowqa.db")
        Path(folder, "manual.txt").write_text(text, encoding="utf-8")
        with Engine.open(f"sqlite:///{folder}/knowqa.db") as engine:
            engine.warm_up()
        for arguments in (
            ["--help"],
            ["add", "manual.txt"],
            ["ask", chosen[0].questions[0].text],
            ["ask", "Who painted the ceiling of the church?"],
            ["documents"],
            ["tell", "The spare key is in the drawer."],
            ["ask", "Where is the spare key?"],
        ):
            command = [sys.executable, "-m", "knowqa_engine", *arguments]
            run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
            report(f"knowqa {' '.join(arguments)[:48]}", [run] * (1 if arguments[0] == "add" else 3))


PARTS = {part.__name__: part for part in (pdf, large, facts, many, command_line)}


@click.command()
@data_option
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: Sequence[str]) -> None:
    if len(parts) == 1:
        return PARTS[parts[0]](data)
    for part in parts or PARTS:  # a process each, so that each has its own peak of memory
        subprocess.run([sys.executable, "-m", "benchmarks.speed", "--data", data, part], check=True)
    return None


if __name__ == "__main__":
    main()
