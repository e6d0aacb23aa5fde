"""Trains the Russian reader's adapter: on English questions, with Russian mixed in, then after the English reader."""

import random
from dataclasses import replace
from pathlib import Path

import torch
from tqdm import tqdm

from knowqa_engine.models.catalogue import READER_RU, reader_specs
from knowqa_engine.models.reader import read
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import MULTILINGUAL, Settings
from knowqa_engine.training import treebank
from knowqa_engine.training.code_switching import Switcher
from knowqa_engine.training.lora import rise_and_fall
from knowqa_engine.training.reader_data import taught
from knowqa_engine.training.reader_examples import LONG, Example, examples
from knowqa_engine.training.size import thinned
from knowqa_engine.training.student import Student

SEED = 0
# The base's last layer serves its relevance score, and leaves the tokens nearly alike.
LAYERS = 11
FROZEN_LAYERS = 2
WARM_UP = 0.03
# The share of each set that the second pass takes again.
ENGLISH = {"train-newwiki-en": 1.0, "train-reddit-en": 0.75, "train-tydi-en": 0.75}
RUSSIAN_REPEATS = 3
HINTED_EPOCHS = 2
SWITCHED_QUESTIONS, SWITCHED_TEXTS = 0.22, 0.12


def train(data: Path, out: Path) -> None:
    """Writes the adapter into the folder `out`. The scorer must then be fitted again."""
    torch.manual_seed(SEED)
    student = Student(MULTILINGUAL, LAYERS, FROZEN_LAYERS)
    english_pass(student, data, random.Random(SEED))
    mixed_pass(student, data, random.Random(SEED + 1))
    hinted_pass(student, data, random.Random(SEED + 2))
    student.save(out / READER_RU.name)


def english_pass(student: Student, data: Path, rng: random.Random) -> None:
    lessons = [example for name in ENGLISH for example in examples(taught(data, name), rng)]
    rng.shuffle(lessons)
    student.fit(lessons, lambda done: min((done + 1e-3) / WARM_UP, 1), rng)


def mixed_pass(student: Student, data: Path, rng: random.Random) -> None:
    switcher = _switcher(data, rng)

    def switched(example: Example) -> Example:
        example = switcher.question(example) if rng.random() < SWITCHED_QUESTIONS else example
        return switcher.text(example) if rng.random() < SWITCHED_TEXTS else example

    lessons = [
        switched(example)
        for name, share in ENGLISH.items()
        for example in examples(taught(data, name), rng)
        if rng.random() < share
    ]
    lessons += examples(taught(data, "train-tydi-ru") * RUSSIAN_REPEATS, rng)
    rng.shuffle(lessons)
    student.fit(lessons, rise_and_fall(WARM_UP), rng)


def hinted_pass(student: Student, data: Path, rng: random.Random) -> None:
    """The English reader learned from several times as many questions, and its marks pass some of that on."""
    teacher = Models(Settings()).transformer(reader_specs(Settings(), "en")[0])
    switcher = _switcher(data, rng)
    english = thinned([example for name in ENGLISH for example in examples(taught(data, name), rng, LONG)], 16)
    hinted = [replace(each, hints=read(teacher, each.question, each.text)) for each in tqdm(english, mininterval=10)]
    lessons = []
    for _ in range(HINTED_EPOCHS):
        epoch = [switcher.question(each) if rng.random() < SWITCHED_QUESTIONS else each for each in hinted]
        epoch += examples(taught(data, "train-tydi-ru") * RUSSIAN_REPEATS, rng, LONG)
        lessons += rng.sample(epoch, len(epoch))
    student.fit(lessons, rise_and_fall(WARM_UP), rng)


def _switcher(data: Path, rng: random.Random) -> Switcher:
    trees = [tree for path in sorted((data / "ud").glob("train-ru_*")) for tree in treebank.read(path)]
    sentences = [" ".join(token.form for token in tree) for tree in trees]
    return Switcher([*thinned(sentences, 200), *(article.text for article in taught(data, "train-tydi-ru"))], rng)
