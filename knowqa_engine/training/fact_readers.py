"""Trains the adapters with which a reader follows told facts: corrections, look-alikes and what was never said."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file

from knowqa_engine.knowledgebot.transcript import spoken, transcript
from knowqa_engine.models.catalogue import FACT_READERS, READER_RU, fact_reader_spec
from knowqa_engine.settings import Settings
from knowqa_engine.training import reader_ru
from knowqa_engine.training.lora import SCALE, LowRank, rise_and_fall
from knowqa_engine.training.reader_examples import Example
from knowqa_engine.training.stories import everyday, freehand
from knowqa_engine.training.stories.aspects import aspect_threads
from knowqa_engine.training.stories.cast import Cast, options
from knowqa_engine.training.stories.story import Story
from knowqa_engine.training.student import Student

SEED = 0
RANK = 8
ENGLISH_LAYERS, ENGLISH_FROZEN = 6, 2
WARM_UP = 0.04
# For each reader, the passes over each language's written stories.
PASSES = {"en": {"en": 2}, "ru": {"ru": 3, "en": 1}}
GENERATED_STORIES = 120  # of each of two kinds, in each pass
WITH_STRANGER = 0.25  # the share of stories that get a message from another
WITH_SPEAKER = 0.5
BY_NAME = 0.4  # of the questions about the speaker
# What a first-person word becomes when somebody else asks, as a format of the name.
_THIRD_PERSON = {
    "en": {"i": "{}", "me": "{}", "my": "{:own}"},
    "ru": {"я": "{}", "мне": "{:datv}", **dict.fromkeys(("меня", "мой", "моя", "мои"), "{:gent}")},
}


def train(out: Path, languages: Sequence[str] = tuple(FACT_READERS)) -> None:
    for language in languages:
        torch.manual_seed(SEED)
        rng = random.Random(SEED)
        student = _english_student() if language == "en" else _russian_student()
        lessons = [each for told, count in PASSES[language].items() for each in _lessons(told, count, rng)]
        rng.shuffle(lessons)
        student.fit(lessons, rise_and_fall(WARM_UP), rng)
        student.save(Path(str(fact_reader_spec(Settings(knowledgebot=out), language).adapter)))


def _english_student() -> Student:
    student = Student(FACT_READERS["en"], ENGLISH_LAYERS, ENGLISH_FROZEN)
    taught = transformers.AutoModelForQuestionAnswering.from_pretrained(FACT_READERS["en"])
    student.head.load_state_dict(taught.qa_outputs.state_dict())
    for _, module in _updates(student):
        _start_from(module, module.up[:, :RANK], module.down[:RANK])
    return student


def _russian_student() -> Student:
    """It starts from the main directions of the Russian reader's adapter."""
    student, adapter = Student(FACT_READERS["ru"], reader_ru.LAYERS, reader_ru.FROZEN_LAYERS), load_file(READER_RU)
    student.head.load_state_dict({part: adapter[f"qa_outputs.{part}"] for part in ("weight", "bias")})
    for name, module in _updates(student):
        update = adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
        left, sizes, right = torch.svd_lowrank(update, len(adapter[f"{name}.down"]))
        _start_from(module, (left * sizes)[:, :RANK] / SCALE, right.T[:RANK])
    return student


def _updates(student: Student) -> list[tuple[str, LowRank]]:
    return [(name, module) for name, module in student.encoder.named_modules() if isinstance(module, LowRank)]


def _start_from(module: LowRank, up: torch.Tensor, down: torch.Tensor) -> None:
    module.up, module.down = (torch.nn.Parameter(each.detach().contiguous()) for each in (up, down))


def _lessons(language: str, passes: int, rng: random.Random) -> Iterator[Example]:
    written = [story for story in freehand.load()[0] + freehand.contrasts()[0] if story.source.endswith(language)]
    written += [each for story in written for each in freehand.withheld(story)]
    for _ in range(passes):
        stories = [freehand.retyped(story, rng.randrange(freehand.RETYPINGS), rng) for story in written]
        stories += [everyday.story(language, rng, only) for only in (None, aspect_threads) * GENERATED_STORIES]
        for story in stories:
            yield from examples(story, language, rng.choice(written).sentences[0], rng)


def examples(story: Story, language: str, stranger: str, rng: random.Random) -> Iterator[Example]:
    """`stranger` is a message about something else."""
    cast = Cast(language, rng)
    person = cast.phrase(rng.choice(options(cast.words["people"])))
    speaker = person.words if rng.random() < WITH_SPEAKER else None
    for question in (each for each in story.questions if each.outcome in ("mention", "unknown")):
        others = [number for number in range(len(story.sentences)) if number not in question.support]
        shown = sorted({*question.support, *rng.sample(others, min(len(others), 3))})
        messages = [story.sentences[number] for number in shown]
        if rng.random() < WITH_STRANGER:
            at = rng.choice((0, len(shown)))
            shown.insert(at, -1)
            messages.insert(at, stranger)
        text, starts = transcript([(message, speaker) for message in messages])
        asked = question.text
        if speaker and rng.random() < BY_NAME:
            for word, form in _THIRD_PERSON[language].items():
                asked = re.sub(rf"(?i)\b{word}\b(?!')", form.format(person), asked)
        if question.outcome == "unknown":
            yield Example(spoken(asked, speaker), text, ())
        else:
            at, answer = shown.index(question.support[-1]), question.answers[0]
            if found := re.search(rf"(?i)(?<!\w){re.escape(answer)}", messages[at]):
                yield Example(spoken(asked, speaker), text, ((starts[at] + found.start(), starts[at] + found.end()),))
