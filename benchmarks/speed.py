"""Time and memory of each call, on small and large memories.

python -m benchmarks.speed --data DATA [PART...]
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from io import BytesIO
from itertools import accumulate, count, cycle, islice, takewhile
from pathlib import Path
from typing import get_args

import click
import numpy as np

from benchmarks.common import data_option, scratch_engine
from benchmarks.meter import Meter, processor, times
from knowqa_engine import Engine, Memory
from knowqa_engine.answer import Pipeline
from knowqa_engine.language.detection import language_of
from knowqa_engine.local import background
from knowqa_engine.store import scrubbing
from knowqa_engine.training import squad
from knowqa_engine.training.stories import everyday

PAGE_CHARS = 3000
MANUALS = 15  # with their views, more than the default cache holds
SAMPLES = {
    "en": ("The spare key is in the blue drawer.", "Where is the spare key?"),
    "ru": ("Запасной ключ лежит в синем ящике.", "Где лежит запасной ключ?"),
}


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def report(label: str, calls: Iterable[Callable[[], object]]) -> None:
    milliseconds = list(map(timed, calls))
    print(f"{label:<62} {times(milliseconds)}   max {max(milliseconds):7.1f}   n={len(milliseconds)}", flush=True)


def report_questions(label: str, engine: Engine, questions: Iterable[Callable[[], object]]) -> None:
    """With what each model did."""
    meter = Meter(engine.models)
    for question in questions:
        meter.timed(question)
    print(f"{label:<62} {times(meter.milliseconds)}   n={len(meter.milliseconds)}")
    meter.report()


def report_memory() -> None:
    print(f"peak resident memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)


def articles(data: Path, name: str) -> list[squad.Article]:
    return squad.load(data / "qa" / f"{name}.json")


def asking(memory: Memory, asked: Sequence[squad.Article], size: int = 200, **options: object) -> list[Callable]:
    questions = [question.text for article in asked for question in article.questions]
    return [partial(memory.ask, question, **options) for question in random.Random(0).sample(questions, size)]


def text_of(chosen: Iterable[squad.Article]) -> str:
    return "\n\n".join(article.text for article in chosen)


def hundred_pages(data: Path, language: str = "en") -> tuple[list[squad.Article], str]:
    """The articles whose whole text is in the pages, and the pages."""
    names = {"en": ["train-newwiki-en"], "ru": ["train-tydi-ru", "dev-xquad-ru"]}[language]
    every = [article for name in names for article in articles(data, name)]
    ends = accumulate(len(article.text) + 2 for article in every)
    chosen = [article for article, end in zip(every, ends, strict=True) if end <= 100 * PAGE_CHARS]
    return chosen, text_of(every)[: 100 * PAGE_CHARS]


def told(language: str, size: int) -> tuple[list[str], list[str]]:
    """Sentences of generated stories, and questions about them."""
    rng = random.Random("speed")
    sentences: list[str] = []
    questions: list[str] = []
    while len(sentences) < size:
        story = everyday.story(language, rng)
        sentences += story.sentences
        questions += [question.text for question in story.questions]
    return sentences[:size], questions


def as_pdf(text: str) -> bytes:
    """Russian needs the DejaVu fonts."""
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    font = "DejaVuSans" if language_of(text) == "ru" else "Helvetica"
    if font not in pdfmetrics.standardFonts:
        pdfmetrics.registerFont(ttfonts.TTFont(font, next(Path("/usr/share/fonts").rglob(f"{font}.ttf"))))
    canvas = Canvas(file := BytesIO())
    for start in range(0, len(text), PAGE_CHARS):
        lines = canvas.beginText(50, 800)
        lines.setFont(font, 8)
        paragraphs = text[start : start + PAGE_CHARS].split("\n\n")
        lines.textLines("\n\n".join(textwrap.fill(paragraph, 100) for paragraph in paragraphs))
        canvas.drawText(lines)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def pdf(data: Path) -> None:
    """A 100-page PDF from its upload to its first answer, and to its last vector while a question comes each second."""

    def clocks() -> np.ndarray:
        return np.array([time.perf_counter(), sum(os.times()[:4])])

    def since(label: str, start: np.ndarray) -> None:
        print(f"{label:<62}", "{:.2f} s, and {:.2f} s of processor time".format(*clocks() - start), flush=True)

    with scratch_engine() as engine:
        for language in SAMPLES:
            load_models(engine, language)
            (chosen, text), memory = hundred_pages(data, language), engine.memory(f"manual {language}")
            pages, questions, start = as_pdf(text), cycle(asking(memory, chosen, 20)), clocks()
            memory.add_bytes(pages, "manual.pdf")
            since(f"{language}: 100 pages are stored", start)
            next(questions)()
            since(f"{language}: and answer by their words", start)
            index = engine.indexes.visible(memory.name)[0].documents
            for tenths in takewhile(lambda _, index=index: index.vectors < index.languages.total(), count(1)):
                time.sleep(0.1)
                if tenths % 10 == 0:
                    next(questions)()
            since(f"{language}: and by meaning", start)
            memory.consolidate()
            report_questions(f"{language}: ask the pages", engine, islice(questions, 20))
    report_memory()


def languages(data: Path) -> None:
    """Every call in each language, on 100 pages and on 200 told facts."""
    with scratch_engine() as engine:
        for language in ("en", "ru"):
            (chosen, text), (sentences, questions) = hundred_pages(data, language), told(language, 200)
            load_models(engine, language)
            manual, chat = engine.memory(f"manual {language}"), engine.memory(f"chat {language}")
            report(f"{language}: add 100 pages", [partial(manual.add_text, text, "manual")])
            print(f"{language}: consolidation, {1000 * len(text.split()) / timed(manual.consolidate):.0f} words/s")
            report(f"{language}: tell", [partial(chat.tell, sentence) for sentence in sentences])
            for pipeline in get_args(Pipeline):
                of_facts = [partial(chat.ask, question, pipeline) for question in questions]
                for what, asked in (("pages", asking(manual, chosen, 100, pipeline=pipeline)), ("facts", of_facts)):
                    report_questions(f"{language}: ask the {what}, {pipeline}", engine, asked)
    report_memory()


def load_models(engine: Engine, language: str) -> None:
    memory = engine.memory(f"warming up {language}")
    text, question = SAMPLES[language]
    memory.add_text(text, "note")
    for pipeline in get_args(Pipeline):
        memory.ask(question, pipeline)
    memory.tell(text)
    memory.ask(question)


def meanwhile(data: Path) -> None:
    """Each question's time beside long work over its time alone: with no pauses, then with pauses to resume in."""
    chosen, text = hundred_pages(data)
    with scratch_engine() as engine, ThreadPoolExecutor(1) as other:
        load_models(engine, "en")
        memory, pages = engine.memory("manual"), as_pdf(text * 10)
        memory.add_text(text, "manual")
        memory.consolidate()
        questions = asking(memory, chosen, 40, asker="Anna")
        alone = np.median([list(map(timed, questions)) for _ in range(3)], axis=0)
        print(f"ask alone: {times(alone)}")

        def beside(label: str, pause: float, work: Future) -> float:
            start, ratios = time.perf_counter(), []
            for question, usual in takewhile(lambda _: not work.done(), cycle(zip(questions, alone, strict=True))):
                time.sleep(pause)
                ratios.append(timed(question) / usual)
            work.result()
            mean, p95, most = np.mean(ratios), np.percentile(ratios, 95), max(ratios)
            label = f"ask {label}, {pause * 1000:.0f} ms apart"
            print(f"{label:<62} mean {mean:.2f}x   p95 {p95:.2f}x   max {most:.1f}x   n={len(ratios)}", flush=True)
            return time.perf_counter() - start

        for pause in (0, 0.05):
            beside("alone", pause, other.submit(time.sleep, 5))
            (copy := engine.memory(f"copy {pause}")).add_text(text, "copy")
            seconds = beside("while another thread is in consolidate()", pause, other.submit(copy.consolidate))
            print(f"  which learned {len(text.split()) / seconds:.0f} words/s")
            beside("while another chat adds a 1,000-page PDF", pause, other.submit(copy.add_bytes, pages, "large.pdf"))
            time.sleep(background.PATIENCE_SECONDS)
            beside("while that is consolidated in the background", pause, other.submit(time.sleep, 8))
            copy.clear()
            time.sleep(scrubbing.DELAY_SECONDS + 1)  # for the vacuum


def large(data: Path, consolidated: bool = False) -> None:
    """15,000 words against 850,000, with the same questions."""
    small = articles(data, "dev-xquad-en")
    texts = {name: text_of(articles(data, name)) for name in ("train-newwiki-en", "train-reddit-en", "train-tydi-en")}
    with scratch_engine() as engine:
        load_models(engine, "en")
        memory = engine.memory("growing")
        for article in small:
            memory.add_text(article.text, article.title)
        for size in ("15,000", "850,000"):
            if size == "850,000":
                report("add 835,000 words", [lambda: [memory.add_text(text, name) for name, text in texts.items()]])
            if consolidated:
                report(f"consolidate, {size} words", [memory.consolidate])
                report(f"ask with brain2text, {size} words", asking(memory, small, 100, pipeline="brain2text"))
            report(f"ask, {size} words", asking(memory, small))
            notes = [f"note {number}" for number in range(10)]
            report(f"add a note, {size} words", [partial(memory.add_text, f"This is {note}.", note) for note in notes])
            if consolidated:
                memory.consolidate()
            report(f"remove a note, {size} words", [partial(memory.remove, note) for note in notes])
            report(f"list the documents, {size} words", [memory.documents] * 10)
            report(f"export, {size} words", [memory.export])
    report_memory()


def large_consolidated(data: Path) -> None:
    """The same once consolidation has caught up, with Brain2Text's view loaded."""
    large(data, consolidated=True)


def facts(_: Path) -> None:
    """10,000 told facts from generated stories."""
    rng, (sentences, questions) = random.Random("speed"), told("en", 10_000)
    with scratch_engine() as engine:
        load_models(engine, "en")
        memory = engine.memory("facts")
        report("tell, the first 9,800 facts", [partial(memory.tell, sentence) for sentence in sentences[:-200]])
        report("ask, first of 9,800 facts", [partial(memory.ask, questions[0])])
        report("tell, with the memory in use", [partial(memory.tell, sentence) for sentence in sentences[-200:]])
        report("ask, 10,000 facts", [partial(memory.ask, question) for question in rng.sample(questions, 200)])
        report("forget, 10,000 facts", [partial(memory.forget, fact.id) for fact in rng.sample(memory.facts(), 10)])
    report_memory()


def many(data: Path) -> None:
    """10,000 memories in one database, with every model loaded. The cache overflows with small ones, then large."""
    chosen, text = hundred_pages(data)
    question, (sentences, about_facts) = chosen[0].questions[0].text, told("en", 100)
    with scratch_engine() as engine:
        load_models(engine, "en")
        load_models(engine, "ru")
        report_memory()
        manuals = [engine.memory(f"manual {number}") for number in range(MANUALS)]

        def use(memory: Memory) -> None:
            memory.add_text(text, "manual")
            for sentence in sentences:
                memory.tell(sentence)
            memory.consolidate()
            for asked in (SAMPLES["ru"][1], about_facts[0]):
                memory.ask(asked)
            memory.ask(question, "brain2text")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(use, manuals))
        report_memory()
        small = [engine.memory(str(number)) for number in range(10_000 - len(engine.memories()))]
        note, about_note = SAMPLES["en"]
        report("add a note to a new memory", [partial(memory.add_text, note, "note") for memory in small])
        report("first question to every fifth of them", [partial(memory.ask, about_note) for memory in small[::5]])
        report("first question to a cold 100-page memory", [partial(memory.ask, question) for memory in manuals])
    report_memory()


def command_line(data: Path) -> None:
    """Whole processes, with the models on disk. The memories are consolidated, as a running bot leaves them."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".env").write_text("KNOWQA_URL=sqlite:///knowqa.db")

        def run(label: str, *arguments: str, repeats: int = 3) -> None:
            command = [sys.executable, "-m", "knowqa_engine", *arguments]
            report(
                f"knowqa {label}",
                [partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)] * repeats,
            )

        run("--help", "--help")
        for language, (fact, about_fact) in SAMPLES.items():
            (chosen, text), memory = hundred_pages(data, language), ("--memory", language)
            Path(folder, "manual.txt").write_text(text, encoding="utf-8")
            run(f"add, 100 pages, {language}", "add", "manual.txt", *memory, repeats=1)
            with Engine.open(f"sqlite:///{folder}/knowqa.db") as engine:
                load_models(engine, language)
                engine.memory(language).consolidate()
            question = chosen[0].questions[0].text
            run(f"ask, {language}", "ask", question, *memory)
            run(f"ask --pipeline brain2text, {language}", "ask", question, "--pipeline", "brain2text", *memory)
            run(f"tell, {language}", "tell", fact, *memory)
            run(f"ask, from a told fact, {language}", "ask", about_fact, *memory)
        run("ask, Russian of English pages and facts", "ask", "Кто расписал потолок церкви?", "--memory", "en")
        run("documents", "documents", "--memory", "en")


PARTS = {
    part.__name__: part for part in (pdf, languages, meanwhile, large, large_consolidated, facts, many, command_line)
}


@click.command()
@data_option
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: Sequence[str]) -> None:
    if len(parts) == 1:
        print(processor())
        return PARTS[parts[0]](data)
    for part in parts or PARTS:  # a process each, so that each has its own peak of memory
        subprocess.run([sys.executable, "-m", "benchmarks.speed", "--data", data, part], check=True)
    return None


if __name__ == "__main__":
    main()
