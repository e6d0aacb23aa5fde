"""Trains the adapters with which a reader follows messages: replies, corrections, wishes and what was never said."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file

from knowqa_engine.models.catalogue import JUDGE_ADAPTER, MESSAGE_READERS
from knowqa_engine.training import judge, message_examples
from knowqa_engine.training.lora import SCALE, LowRank, rise_and_fall
from knowqa_engine.training.student import Student

SEED = 0
RANK = 12
ENGLISH_SHAPE = 12, 4, 8  # layers, those that stay frozen, and the rank
WARM_UP = 0.04
MISLED = 1200  # lessons that are given again, with a correction of something else
WHOLE = {"en": 1.0, "ru": 0.4}  # the share of the chats' questions that are also read with all that recall finds


def train(data: Path, out: Path, languages: Sequence[str] = tuple(MESSAGE_READERS)) -> None:
    for language in languages:
        fit(language).save(out / f"{language}.safetensors")


def fit(language: str) -> Student:
    torch.manual_seed(SEED)
    rng, asked = random.Random(SEED), message_examples.recalled(language)
    whole = rng.sample(asked, round(WHOLE[language] * len(asked)))
    lessons = [*message_examples.of_stories(language, rng), *message_examples.readings(language)]
    for questions, is_whole in ((asked, False), (whole, True)):  # short readings teach more for their cost
        lessons += filter(None, (message_examples.of_chat(each, is_whole, rng) for each in questions))
    lessons += [message_examples.misled(each, language, rng) for each in rng.sample(lessons, MISLED)]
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
    """It starts from the main directions of the judge's adapter."""
    student, adapter = Student(MESSAGE_READERS["ru"], *judge.SHAPE[:2], RANK), load_file(JUDGE_ADAPTER)
    for name, module in student.encoder.named_modules():
        if isinstance(module, LowRank):
            update = adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
            left, sizes, right = torch.svd_lowrank(update, len(adapter[f"{name}.down"]))
            up, down = (left * sizes)[:, :RANK] / SCALE, right.T[:RANK]
            module.up, module.down = (torch.nn.Parameter(each.contiguous()) for each in (up, down))
    return student
