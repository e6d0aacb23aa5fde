"""Trains the adapter with which one model says whether a short text answers a question, and whether with yes or no."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from knowqa_engine.ask.question import Question
from knowqa_engine.conversation.selection import exchange
from knowqa_engine.conversation.transcript import Line
from knowqa_engine.language.persons import is_personal
from knowqa_engine.models.catalogue import JUDGE, JUDGE_ADAPTER
from knowqa_engine.training import chats, lora, message_examples, pairs, reader_data
from knowqa_engine.training.labelled import Trial
from knowqa_engine.training.reader_examples import Example, examples
from knowqa_engine.training.stories.cast import Cast, options
from knowqa_engine.training.student import Student

SEED = 0
SHAPE = 12, 5, 16  # layers, those that stay frozen, and the rank
WARM_UP, PACE = 0.06, 0.7
BATCH = 36
LANGUAGES = "en", "ru"
WITH_SPEAKER = 0.5
WITH_STRANGER = 0.12  # the share of statements that follow one about something else
BY_ANOTHER = 0.15  # of the questions that say "I" of a text that does
ANSWERED = 0.55  # the share of the chats' questions with an answer that are taken; all without one are
MISPLACED = 0.15  # the share of those that are also put to a message that does not answer
PAIRS, PUBLIC = 0.08, 0.06  # the shares of these sets that are taken
OUTCOMES = ("yes", "no", None)

# A text, a question and its verdict. For a question that wants more than yes or no, "yes" is that the text answers it.
Lesson = tuple[str, str, str | None]


def train(data: Path, out: Path) -> None:
    fit(lessons(data)).save(out / JUDGE_ADAPTER.name)


def lessons(data: Path) -> list[Lesson]:
    rng, found = random.Random(SEED), list[Lesson]()
    for language in LANGUAGES:
        statements = chats.verdicts(language, kept=False)
        for trial in statements:
            found += of_statement(trial, language, rng.choice(statements).facts[0].text, rng)
        found += (each for asked in message_examples.recalled(language) for each in of_chat(asked, rng))
        found += map(_of_example, message_examples.readings(language))
        found += _of_pairs(language, rng)
    found += _of_public(data, rng)
    rng.shuffle(found)
    return found


def fit(lessons: Sequence[Lesson]) -> Student:
    torch.manual_seed(SEED)
    student = Student(JUDGE, *SHAPE)
    batches = [lessons[first : first + BATCH] for first in range(0, len(lessons), BATCH)]
    losses = (_loss(student, batch) for batch in batches)
    lora.descend(student, losses, len(batches), lora.rise_and_fall(WARM_UP, PACE))
    return student


def of_statement(trial: Trial, language: str, stranger: str, rng: random.Random) -> Iterator[Lesson]:
    cast, told = Cast(language, rng), [each.text for each in trial.facts]
    speaker, other = (cast.phrase(each).words for each in rng.sample(options(cast.words["people"]), 2))
    is_named = rng.random() < WITH_SPEAKER
    shown = [stranger, *told] if rng.random() < WITH_STRANGER else told
    for labelled in trial.questions:
        are_two = is_named and is_personal(labelled.text) and is_personal(told[0]) and rng.random() < BY_ANOTHER
        question = Question(labelled.text, labelled.text, other if are_two else speaker if is_named else None)
        text, _ = message_examples.spoken(shown, [speaker if is_named else None] * len(shown), question)
        yield text, question.spoken(question.text), None if are_two else labelled.verdict


def of_chat(asked: message_examples.Recalled, rng: random.Random) -> Iterator[Lesson]:
    labelled, question = asked.labelled, asked.question
    lines, spoken = message_examples.lines_of(asked, True, rng), question.spoken(question.asking)

    def shown(line: Line) -> str:
        return exchange(line, lines, question, asked.timeline)

    if not labelled.evidence:
        tempting = asked.cited[-1] if asked.cited else asked.ranked[0]
        yield from ((shown(line), spoken, None) for line in lines if line.message is tempting)
    elif labelled.verdict or rng.random() < ANSWERED:
        yield from (
            (shown(line), spoken, labelled.verdict or "yes") for line in lines if line.message is asked.cited[-1]
        )
        if labelled.kind in ("plain", "paraphrase", "speaker", "terse") and rng.random() < MISPLACED:
            others = (shown(line) for message in asked.ranked for line in lines if line.message is message)
            silent = (text for text in others if not any(each in text for each in labelled.evidence))
            yield from ((text, spoken, None) for text in [*silent][:1])


def _of_pairs(language: str, rng: random.Random) -> Iterator[Lesson]:
    """Their labels do not tell yes from no."""
    for document in pairs.documents(language, 1, rng):
        for pair, question in ((each, text) for each in document for text in each.questions):
            if rng.random() < PAIRS and not Question(question, question).may_be_polar:
                yield pair.text, question, "yes"
                if rng.random() < 0.5 and (other := rng.choice(document)) is not pair:
                    yield other.text, question, None


def _of_public(data: Path, rng: random.Random) -> Iterator[Lesson]:
    articles = [
        each for name in ("train-newwiki-en", "train-tydi-en") for each in reader_data.english(data, name, False)
    ]
    for each in examples(articles, rng, (1, 2)):
        if rng.random() < PUBLIC * (1 if each.answers else 3):
            yield _of_example(each)


def _of_example(example: Example) -> Lesson:
    return example.text, example.question, "yes" if example.answers else None


def logits(student: Student, lessons: Sequence[Lesson]) -> torch.Tensor:
    """Of each of the outcomes."""
    encodings = student.tokenizer.encode_batch([(text, question) for text, question, _ in lessons])
    said = lora.by_length(student.encoder, encodings, lambda states, _: student.head(states[:, 0].float()))
    return torch.nn.functional.pad(said, (0, 1))


def _loss(student: Student, batch: Sequence[Lesson]) -> torch.Tensor:
    targets = torch.tensor([OUTCOMES.index(verdict) for *_, verdict in batch])
    return torch.nn.functional.cross_entropy(logits(student, batch), targets)
