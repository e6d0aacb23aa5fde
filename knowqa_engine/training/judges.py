"""Trains the adapters with which a model says whether a text answers yes or no to a question, or neither."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from knowqa_engine.ask.question import Question
from knowqa_engine.conversation.selection import bearing_on
from knowqa_engine.conversation.transcript import transcript
from knowqa_engine.language.persons import is_personal
from knowqa_engine.models.catalogue import JUDGES
from knowqa_engine.training import chats, lora, message_examples
from knowqa_engine.training.labelled import Trial
from knowqa_engine.training.stories.cast import Cast, options
from knowqa_engine.training.student import Student

SEED = 0
SHAPES = {"en": (6, 2, 8), "ru": (11, 1, 16)}  # layers, those that stay frozen, and the rank
PASSES = {"en": {"en": 2}, "ru": {"ru": 5, "en": 2}}
WARM_UP = 0.06
BATCH = 32
WITH_SPEAKER = 0.5
BY_ANOTHER = 0.15  # of the questions that say "I" of a text that does
OUTCOMES = ("yes", "no", None)

Lesson = tuple[str, str, str | None]  # a text, a question and its verdict


def train(data: Path, out: Path, languages: Sequence[str] = tuple(JUDGES)) -> None:
    recalled = {language: message_examples.recalled(language) for language in JUDGES}
    for language in languages:
        fit(language, recalled).save(out / f"{language}.safetensors")


def fit(language: str, recalled: dict[str, list[message_examples.Recalled]]) -> Student:
    torch.manual_seed(SEED)
    rng, lessons = random.Random(SEED), list[Lesson]()
    for told, count in PASSES[language].items():
        for _ in range(count):
            lessons += [each for trial in chats.verdicts(told, False) for each in of_statement(trial, told, rng)]
            lessons += [each for asked in recalled[told] for each in _of_chat(asked, rng)]
    rng.shuffle(lessons)
    student = Student(JUDGES[language], *SHAPES[language])
    batches = [lessons[first : first + BATCH] for first in range(0, len(lessons), BATCH)]
    lora.descend(student, (_loss(student, batch) for batch in batches), len(batches), lora.rise_and_fall(WARM_UP))
    return student


def logits(student: Student, lessons: Sequence[Lesson]) -> torch.Tensor:
    """Of each of the outcomes."""
    encodings = student.tokenizer.encode_batch([(text, question) for text, question, _ in lessons])
    said = lora.by_length(student.encoder, encodings, lambda states, _: student.head(states[:, 0].float()))
    return torch.nn.functional.pad(said, (0, 1))


def of_statement(trial: Trial, language: str, rng: random.Random) -> Iterator[Lesson]:
    cast, told = Cast(language, rng), [each.text for each in trial.facts]
    speaker, other = (cast.phrase(each).words for each in rng.sample(options(cast.words["people"]), 2))
    is_named = rng.random() < WITH_SPEAKER
    for labelled in trial.questions:
        are_two = is_named and is_personal(labelled.text) and is_personal(told[0]) and rng.random() < BY_ANOTHER
        question = Question(labelled.text, labelled.text, other if are_two else speaker if is_named else None)
        text, _ = message_examples.spoken(told, [speaker if is_named else None] * len(told), question)
        yield text, question.spoken(question.text), None if are_two else labelled.verdict


def _of_chat(asked: message_examples.Recalled, rng: random.Random) -> Iterator[Lesson]:
    labelled, question = asked.labelled, asked.question
    if asked.cited and (labelled.verdict or (question.kind == "polar" and not labelled.evidence)):
        lines = message_examples.lines_of(asked, True, rng)
        own = next(line for line in lines if line.message is asked.cited[-1])
        text, _ = transcript(bearing_on(own, lines, question, asked.timeline), question, asked.timeline)
        yield text, question.spoken(question.asking), labelled.verdict


def _loss(student: Student, batch: Sequence[Lesson]) -> torch.Tensor:
    targets = torch.tensor([OUTCOMES.index(verdict) for *_, verdict in batch])
    return torch.nn.functional.cross_entropy(logits(student, batch), targets)
