"""Trains the adapters with which a reader follows messages: replies, corrections, wishes and what was never said."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file

from knowqa_engine.models.catalogue import MESSAGE_READERS, READER_RU
from knowqa_engine.training import message_examples, reader_ru
from knowqa_engine.training.lora import SCALE, LowRank, rise_and_fall
from knowqa_engine.training.reader_examples import Example
from knowqa_engine.training.student import Student

SEED = 0
RANK = 12
ENGLISH_SHAPE = 12, 4, 8  # layers, those that stay frozen, and the rank
WARM_UP = 0.04
# For each reader, the passes over each language's written stories, and over its chats.
STORY_PASSES = {"en": {"en": 1}, "ru": {"ru": 2}}
CHAT_PASSES = {"en": {"en": 2}, "ru": {"ru": 3, "en": 1}}


def train(data: Path, out: Path, languages: Sequence[str] = tuple(MESSAGE_READERS)) -> None:
    for language in languages:
        fit(language).save(out / f"{language}.safetensors")


def fit(language: str) -> Student:
    torch.manual_seed(SEED)
    rng, lessons = random.Random(SEED), list[Example]()
    for told, count in STORY_PASSES[language].items():
        lessons += message_examples.of_stories(told, count, rng)
    for told, count in CHAT_PASSES[language].items():
        for number in range(count):  # short readings teach more for their cost
            is_whole = number == 0 and told == language
            asked = message_examples.recalled(told)
            lessons += filter(None, (message_examples.of_chat(each, is_whole, rng) for each in asked))
    rng.shuffle(lessons)
    student = _english_student() if language == "en" else _russian_student()
    student.fit(lessons, rise_and_fall(WARM_UP), rng)
    return student


def _english_student() -> Student:
    student = Student(MESSAGE_READERS["en"], *ENGLISH_SHAPE)
    taught = transformers.AutoModelForQuestionAnswering.from_pretrained(MESSAGE_READERS["en"])
    student.head.load_state_dict(taught.qa_outputs.state_dict())
    return student


def _russian_student() -> Student:
    """It starts from the main directions of the Russian reader's adapter."""
    student = Student(MESSAGE_READERS["ru"], reader_ru.LAYERS, reader_ru.FROZEN_LAYERS, RANK)
    adapter = load_file(READER_RU)
    student.head.load_state_dict({part: adapter[f"qa_outputs.{part}"] for part in ("weight", "bias")})
    for name, module in student.encoder.named_modules():
        if isinstance(module, LowRank):
            update = adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
            left, sizes, right = torch.svd_lowrank(update, len(adapter[f"{name}.down"]))
            up, down = (left * sizes)[:, :RANK] / SCALE, right.T[:RANK]
            module.up, module.down = (torch.nn.Parameter(each.contiguous()) for each in (up, down))
    return student
