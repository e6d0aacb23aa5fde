"""Checks that the CPU and the GPU give the same answers, and measures questions per second by the number of askers.

python -m benchmarks.gpu [--random-readers] [--device cpu]

The exit status is 1 if the devices disagree.
"""

import argparse
import copy
import itertools
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers
from tokenizers import Encoding

from knowqa_engine import Answer
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.models.catalogue import JUDGE
from knowqa_engine.models.cuda import CudaTransformer
from knowqa_engine.models.loading import Transformer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.settings import MULTILINGUAL, Settings

# The CPU runs 8-bit weights and the GPU 16-bit ones, so close calls may go either way.
LEAST_SAME_PARSES = 0.99
LEAST_SAME_ANSWERS = 0.9
LEAST_CORRELATION = 0.98

HANDBOOK = (Path(__file__).parents[1] / "examples" / "handbook.md").read_text("utf-8")
RUSSIAN = """Мастерская работает с 9 до 21 часа по будням. Абонемент стоит 35 евро в месяц. Студенты платят 20 евро.

Аптечка висит рядом с дверью кухни. При пожаре все собираются на парковке за пекарней."""
QUESTIONS = """When is the workshop open on weekdays? When is it closed? What is the last hour of each day kept for?
How much does membership cost? How much do students pay? How many guests may a member bring? What must guests sign?
Who do I write to in order to cancel? Where are goggles required? Where is the first aid kit?
Where do we meet in a fire? When are inductions held? How long can the laser cutter be booked for?
What does the laser cutter cut? Why is PVC forbidden? Where are the shelves of members?
Where are projects left on the benches moved? Who founded the workshop?
Сколько стоит абонемент? Где висит аптечка? Сколько платят студенты?"""
DOCUMENT_QUESTIONS = [f"{question.strip()}?" for question in QUESTIONS.split("?")[:-1]]

_SMALL = {"hidden_size": 384, "intermediate_size": 1536, "num_attention_heads": 12}
_ROBERTA = {"vocab_size": 50265, "max_position_embeddings": 514, "type_vocab_size": 1}
_DEFAULTS = Settings.model_construct()
SHAPES = {
    _DEFAULTS.reader_en: transformers.RobertaConfig(num_hidden_layers=6, **_ROBERTA),
    _DEFAULTS.second_reader_en: transformers.RobertaConfig(num_hidden_layers=12, **_ROBERTA),
    _DEFAULTS.reranker: transformers.BertConfig(vocab_size=30522, num_hidden_layers=6, **_SMALL),
    _DEFAULTS.encoder_en: transformers.BertConfig(vocab_size=30522, num_hidden_layers=12, **_SMALL),
    _DEFAULTS.encoder: transformers.BertConfig(vocab_size=250037, num_hidden_layers=12, **_SMALL),
    JUDGE: transformers.DebertaV2Config(
        vocab_size=251000,
        hidden_size=768,
        intermediate_size=3072,
        num_attention_heads=12,
        num_hidden_layers=12,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
    ),
    MULTILINGUAL: transformers.XLMRobertaConfig(
        vocab_size=250002, num_hidden_layers=12, max_position_embeddings=514, type_vocab_size=1, **_SMALL
    ),
}
HEADS = {
    "spans": transformers.AutoModelForQuestionAnswering,
    "relevance": transformers.AutoModelForSequenceClassification,
}


def story() -> tuple[list[str], list[str]]:
    """Told facts in which people and things move about, and questions on them."""
    chance = random.Random(0)
    people, things = ["Anna", "Ben", "Maria", "Omar", "Priya"], ["key", "ladder", "passport", "torch", "camera"]
    places = ["kitchen", "garden", "office", "garage", "cellar", "attic"]
    facts = ["Олег положил паспорт в сейф.", "Ирина ушла в библиотеку."]
    for person, thing in [*zip(people, things, strict=True)] * 2:
        facts += [f"{person} put the {thing} in the {chance.choice(places)}."]
        facts += [f"{person} went to the {chance.choice(places)}."]
    questions = [f"Where is {person}?" for person in people] + [f"Where is the {thing}?" for thing in things]
    questions += [f"Who put the {thing} away?" for thing in things] + ["Где паспорт?", "Куда ушла Ирина?"]
    return facts, questions


@cache
def stand_in(spec: ModelSpec, scratch: Path) -> ModelSpec:
    """A model of the same shape with seeded random weights, and a tokenizer that knows the texts' words."""
    folder = scratch / f"random-{spec.task}-{Path(spec.name).name}"
    torch.manual_seed(0)
    shape = copy.deepcopy(SHAPES[spec.name])
    shape.num_labels = 1 if spec.task == "relevance" else 2
    HEADS.get(spec.task, transformers.AutoModel).from_config(shape).save_pretrained(folder)
    tokenizer = tokenizers.BertWordPieceTokenizer()
    tokenizer.train_from_iterator([HANDBOOK, RUSSIAN, QUESTIONS, *story()[0]], min_frequency=1, show_progress=False)
    vocabulary = {word: id for id, word in enumerate(sorted(tokenizer.get_vocab()), 2)} | {"[PAD]": 0, "<pad>": 1}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return replace(spec, name=str(folder))


class Recorder:
    """A transformer that notes what it was given, so that the other device can be given the same."""

    def __init__(self, transformer: Transformer) -> None:
        self.transformer = transformer
        self.tokenizer = transformer.tokenizer
        self.inputs: dict[tuple[int, ...], Encoding] = {}

    def run(self, encoding: Encoding) -> np.ndarray:
        return self.run_all([encoding])[0]

    def run_all(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        self.inputs |= {tuple(encoding.ids): encoding for encoding in encodings}
        return self.transformer.run_all(encodings)


class Side:
    """An engine on one device, with its own database."""

    def __init__(self, device: str, scratch: Path, *, batched: bool, random_readers: bool) -> None:
        settings = Settings(device=device, **({"cache_dir": scratch} if random_readers else {}))
        self.engine = LocalEngine(f"sqlite:///{scratch}/{'batched' if batched else 'reference'}.db", settings)
        self.readers: dict[ModelSpec, Recorder] = {}
        load = self.engine.models.transformer

        def transformer(spec: ModelSpec) -> Recorder:
            if spec not in self.readers:
                actual = stand_in(spec, scratch) if random_readers else spec
                self.readers[spec] = Recorder(CudaTransformer(actual, device) if batched else load(actual))
            return self.readers[spec]

        self.engine.models.transformer = transformer  # type: ignore[method-assign]
        facts, fact_questions = story()
        self.documents, told = self.engine.memory("documents"), self.engine.memory("facts")
        self.documents.add_text(HANDBOOK, "handbook")
        self.documents.add_text(RUSSIAN, "правила")
        for fact in facts:
            told.tell(fact)
        for memory in (self.documents, told):
            memory.consolidate()
        parsed = self.engine.models.parser.parse([*HANDBOOK.split("\n\n"), RUSSIAN, *facts, *DOCUMENT_QUESTIONS])
        self.words = [word for sentences in parsed for sentence in sentences for word in sentence.words]
        self.fact_answers = {question: told.ask(question, "knowledgebot") for question in fact_questions}
        self.document_answers = {question: self.documents.ask(question) for question in DOCUMENT_QUESTIONS}

    def questions_per_second(self, askers: int, seconds: float) -> float:
        questions = itertools.cycle(DOCUMENT_QUESTIONS)
        with ThreadPoolExecutor(askers) as pool:
            started = time.perf_counter()

            def keep_asking(_: int) -> int:
                return _repeat(lambda: self.documents.ask(next(questions)), started + seconds)

            return sum(pool.map(keep_asking, range(askers))) / (time.perf_counter() - started)


def _repeat(work: Callable[[], object], until: float) -> int:
    count = 0
    while not count or time.perf_counter() < until:
        work()
        count += 1
    return count


def _same(first: Answer, second: Answer) -> bool:
    return first.says_the_same(second) if first.text and second.text else first.text == second.text


def agree(cpu: Side, gpu: Side, random_readers: bool) -> bool:
    verdicts, differences = [], []

    def report(what: str, figure: str, passed: bool | None) -> None:
        verdicts.append(passed is not False)
        print(f"| {what} | {figure} | {({True: 'yes', False: 'NO', None: 'not judged'})[passed]} |")

    def compare(what: str, ours: dict[str, Answer], theirs: dict[str, Answer], least: float | None) -> None:
        differing = [question for question in ours if not _same(ours[question], theirs[question])]
        differences.extend(f"- {each} CPU: {ours[each].text!r}, other: {theirs[each].text!r}" for each in differing)
        same, answered = len(ours) - len(differing), sum(each.text is not None for each in ours.values())
        figure = f"{same} of {len(ours)} the same; the CPU answers {answered}"
        report(what, figure, None if least is None else same >= least * len(ours))

    print("\n| part | CPU against the second device | agree |\n|---|---|---|")
    same = sum(first == second for first, second in zip(cpu.words, gpu.words, strict=True))
    report("parser", f"{same} of {len(cpu.words)} words the same", same >= LEAST_SAME_PARSES * len(cpu.words))
    compare("Knowledgebot, told facts", cpu.fact_answers, gpu.fact_answers, LEAST_SAME_ANSWERS)
    # A random reader's best span is a near tie, which says nothing about the devices.
    compare("documents", cpu.document_answers, gpu.document_answers, None if random_readers else LEAST_SAME_ANSWERS)
    for spec, reader in cpu.readers.items():
        inputs = list(reader.inputs.values())
        if len(inputs) < 2:
            continue
        with ThreadPoolExecutor(16) as pool:  # at once, so that padded batches are what is checked
            theirs = list(pool.map(gpu.engine.models.transformer(spec).run, inputs))
        ours = [reader.transformer.run(encoding) for encoding in inputs]
        correlation = np.corrcoef(np.concatenate(ours).ravel(), np.concatenate(theirs).ravel())[0, 1]
        # Nor does one random logit vary more with its input than with the rounding.
        passed = None if random_readers and ours[0].size == 1 else bool(correlation >= LEAST_CORRELATION)
        report(f"{Path(spec.name).name}, {spec.task}", f"correlation {correlation:.4f} on {len(inputs)} inputs", passed)
    print("", *differences, sep="\n")
    return all(verdicts)


def measure(cpu: Side, gpu: Side, askers: Sequence[int], seconds: float) -> None:
    print("\n| askers | questions/s, CPU | second device |\n|---|---|---|")
    for count in askers:
        ours, theirs = (side.questions_per_second(count, seconds) for side in (cpu, gpu))
        print(f"| {count} | {ours:.1f} | {theirs:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cpu tries this check without a GPU")
    parser.add_argument("--random-readers", action="store_true", help="for a machine that cannot reach the hub")
    parser.add_argument("--askers", type=int, nargs="+", default=[1, 4, 32])
    parser.add_argument("--seconds", type=float, default=5, help="for each number of askers")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("torch finds no GPU. Install a CUDA build, or try this check with --device cpu.")
    transformers.logging.disable_progress_bar()
    name = torch.cuda.get_device_name() if options.device == "cuda" else "the CPU, through the GPU's code"
    readers = "seeded random ones of the real shape" if options.random_readers else "the real ones"
    print(f"Second device: {name}. Readers: {readers}. torch {torch.__version__}.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        cpu = Side("cpu", Path(scratch), batched=False, random_readers=options.random_readers)
        gpu = Side(options.device, Path(scratch), batched=True, random_readers=options.random_readers)
        with cpu.engine, gpu.engine:
            agreed = agree(cpu, gpu, options.random_readers)
            measure(cpu, gpu, options.askers, options.seconds)
    sys.exit(0 if agreed else 1)


if __name__ == "__main__":
    main()
