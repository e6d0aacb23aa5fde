"""Brain2Text alone: the paper's table 6 protocol, people's questions, and what learning and answering cost.

python -m benchmarks.brain2text table6|xquad|timing --data DATA [--language ru]
python -m benchmarks.brain2text pronouns [--language ru] [--show]
python -m benchmarks.brain2text prose --data DATA [--language ru] [--show]
"""

import json
import random
import tempfile
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click
import numpy as np

from benchmarks.answers import calibration_error, load, refused, timed
from benchmarks.common import data_option, scratch_engine
from knowqa_engine import Answer, Engine
from knowqa_engine.brain2text import wording
from knowqa_engine.brain2text.clause import source_clause
from knowqa_engine.brain2text.composition import Composer
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import phrase_terms
from knowqa_engine.brain2text.referents import Said
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.records import Episode
from knowqa_engine.training import generated, squad
from knowqa_engine.training.squad import RIGHT_F1, Article, SquadQuestion

WORDS = 8000
QUESTIONS = 6000
# The text, and the source of off-topic questions. The ranker has seen neither.
TREEBANKS = {"en": ("en_ewt-test", "en_ewt-dev"), "ru": ("ru_gsd-test", "train-ru_taiga-1")}

language_option = click.option("--language", type=click.Choice(list(TREEBANKS)), default="en")


def article(data: Path, treebank: str, language: str, words: int) -> Article:
    paragraphs = generated.paragraphs(data / "ud" / f"{treebank}.conllu", language, words, random.Random(0))
    return Article("text", tuple(paragraphs))


def points(answer: Answer, question: SquadQuestion, least_f1: float) -> float:
    """The paper's scoring: a point for a match, and half of one for a match among the alternatives."""
    if squad.f1(answer.text, question.answers) >= least_f1:
        return 1.0
    return 0.5 * any(squad.f1(other.text, question.answers) >= least_f1 for other in answer.alternatives)


def report_composition(answers: Sequence[Answer]) -> None:
    made = Counter(answer.explanation[-1] for answer in answers if answer.text)
    print(f"  source clause in place of a composed one {1 - made['Sentence: composed'] / made.total():.1%}")


@click.group()
def main() -> None:
    pass


@main.command()
@data_option
@language_option
@click.option("--questions", "count", default=QUESTIONS)
def table6(data: Path, language: str, count: int) -> None:
    """Up to a third of the questions are on topic, up to a third off topic, and the rest meaningless."""
    rng = random.Random(0)
    own, foreign = TREEBANKS[language]
    text, other = article(data, own, language, WORDS), article(data, foreign, language, 4 * WORDS)
    on_topic, off_topic = (rng.sample(each.questions, min(len(each.questions), count // 3)) for each in (text, other))
    junk = [generated.meaningless(text.text, language, rng) for _ in range(count - len(on_topic) - len(off_topic))]
    with scratch_engine() as engine:
        memory = load(engine, "text", [text])
        answers = [memory.ask(question.text, "brain2text") for question in on_topic]
        stray, fooled = (
            sum(memory.ask(question, "brain2text").text is not None for question in group)
            for group in ([question.text for question in off_topic], junk)
        )
    print(f"{len(text.text.split())} words; {len(on_topic)} questions on topic")
    given = sum(answer.text is not None for answer in answers) + stray + fooled
    for name, least_f1 in (("token F1 of 0.5", RIGHT_F1), ("the exact words", 1.0)):
        earned = sum(points(*pair, least_f1) for pair in zip(answers, on_topic, strict=True))
        scores = f"precision {earned / given:.3f}, recall {earned / len(on_topic):.3f}"
        print(f"  a match is {name}: {scores}, F {2 * earned / (given + len(on_topic)):.3f}")
    print(f"  answered: {stray} of {len(off_topic)} off topic, {fooled} of {len(junk)} meaningless")
    report_composition(answers)


@main.command()
@data_option
@language_option
def xquad(data: Path, language: str) -> None:
    articles = squad.load(data / "qa" / f"dev-xquad-{language}.json")
    questions, half = [question for each in articles for question in each.questions], len(articles) // 2
    with scratch_engine() as engine:
        memory = load(engine, "all", articles)
        answers = [memory.ask(question.text, "brain2text") for question in questions]
        off_topic = [question for each in articles[half:] for question in each.questions]
        refusals = refused(load(engine, "half", articles[:half]), off_topic, "brain2text")
    f1 = np.mean([squad.f1(answer.text, q.answers) for answer, q in zip(answers, questions, strict=True)])
    print(f"open-memory F1 {100 * f1:.1f}; answered {np.mean([answer.text is not None for answer in answers]):.1%}")
    print(f"  expected calibration error {calibration_error(answers, questions):.3f}")
    print(f"  off-topic questions refused {refusals:.1%}")
    report_composition(answers)


@main.command()
@language_option
@click.option("--show", is_flag=True, help="Print each sentence, to be read for a change of meaning.")
def pronouns(language: str, show: bool) -> None:
    """Questions whose answer's sentence has a pronoun. A case lists the words that must stand in its place."""
    lines = (Path(__file__).parent / "cases" / f"pronouns-{language}.jsonl").read_text(encoding="utf-8").splitlines()
    marks: Counter[str] = Counter()
    with scratch_engine() as engine:
        for number, case in enumerate(map(json.loads, lines)):
            memory = engine.memory(str(number))
            if "text" in case:
                memory.add_text(case["text"], name="notes")
            for speaker, text in case.get("tell", ()):
                memory.tell(text, speaker=speaker)
            answer = memory.ask(case["ask"], "brain2text")
            # An answer from the sentence before has the referent without any composing.
            source = case.get("text") or case["tell"][-1][1]
            if answer.sentence is None or not source.endswith(answer.citations[0].quote):
                mark = "no answer from that sentence"
            elif all(each in fold(answer.sentence) for each in case["referents"]):
                is_inside = fold(answer.sentence).strip(".") in fold(source)
                mark = "referent in the source clause" if is_inside else "referent put in"
            else:
                mark = "without its referent"
            marks[mark] += 1
            if show:
                print(f"{mark}: {source} -> {answer.sentence}")
    print(dict(marks))


@main.command()
@data_option
@language_option
@click.option("--show", is_flag=True, help="Print each changed sentence, to be read for a change of meaning.")
def prose(data: Path, language: str, show: bool) -> None:
    """XQuAD's clauses that hold an answer, and a pronoun whose referent is not in the clause."""
    parser, marks = Parser(), Counter[bool]()
    articles = squad.load(data / "qa" / f"dev-xquad-{language}.json")
    for paragraph in (each for article in articles for each in article.paragraphs):
        episode = Episode(0, Passage(paragraph.text), 0, "text", None, datetime.now(UTC))
        knowledge, starts = Knowledge.of([episode], parser), [start for start, _ in sentence_spans(paragraph.text)]
        for question in paragraph.questions:
            number = bisect_right(starts, question.start) - 1
            said = knowledge.said(0, number, set(phrase_terms(question.text.rstrip("?"))))
            at = next((word.index for word in said.tree.words if word.end > question.start), 0)
            mlsu = knowledge.statement(0, number).mlsu_at(at)
            if _points_outside(said, range(mlsu.start, mlsu.end)):
                source = source_clause(said.tree, mlsu).text
                made, _ = wording.sentence(said, mlsu, Composer(), parser)
                marks[made != source] += 1
                if show and made != source:
                    print(f"{paragraph.text[starts[max(number - 1, 0)] : starts[number]]}| {source}\n -> {made}")
    print(f"a referent put in: {marks[True]} of {marks.total()}")


def _points_outside(said: Said, clause: range) -> bool:
    own = (each for at, each in said.referents.items() if at in clause)
    return any(each and not (each.said is said and each.noun.index in clause) for each in own)


@main.command()
@data_option
def timing(data: Path) -> None:
    """With the models loaded. Learning includes parsing."""
    for language, (treebank, _) in TREEBANKS.items():
        text = article(data, treebank, language, WORDS)
        questions = random.Random(0).sample(text.questions, 200)
        with tempfile.TemporaryDirectory() as folder:
            with Engine.open(f"sqlite:///{folder}/knowqa.db") as engine:
                load(engine, "warm", [Article("text", text.paragraphs[:1])]).ask(questions[0].text, "brain2text")
                start = time.perf_counter()
                memory = load(engine, "text", [text])
                memory.ask(questions[0].text, "brain2text")  # builds the counts
                seconds = time.perf_counter() - start
                _, milliseconds = timed(lambda question, memory=memory: memory.ask(question, "brain2text"), questions)
            megabytes = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        print(
            f"{language}: {len(text.text.split())} words learned in {seconds:.1f} s; database {megabytes:.1f} MB; "
            f"answer median {np.median(milliseconds):.1f} ms, p95 {np.percentile(milliseconds, 95):.1f} ms"
        )


if __name__ == "__main__":
    main()
