"""Makes questions that have no answer out of those that have one."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowqa_engine.language.codes import codes, kind_of
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.training.labelled import Labelled, Trial
from knowqa_engine.training.marking import shows

_NAME = re.compile(r"(?<=\w )[A-ZА-Я][a-zа-я]{2,}")
_LAST_WORD = re.compile(r"(?<= )[^\W\d]{4,}(?=\W*$)")


def near_misses(trial: Trial, others: Sequence[Trial], share: float, rng: random.Random) -> Iterator[Labelled]:
    """With another code than the memory's and, for this share of them, another name."""
    text = " ".join([*trial.files, *trial.files.values()])
    held = {code for code, _ in codes(text)}
    for question in (each for each in trial.questions if each.evidence):
        for code, found in codes(question.text):
            if code in held and (kind_of(code) != "number" or any(shows(each, code) for each in question.evidence)):
                variants = {_varied(found[0], rng) for _ in range(1 if kind_of(code) == "number" else 3)}
                for other in sorted(each for each in variants if held.isdisjoint(dict(codes(each)))):
                    yield _unanswerable(question, "other-code", question.text.replace(found[0], other))
        names = [name for name in _NAME.findall(question.text) if name[:-1] in text]
        strange = [name for each in rng.choice(others).questions for name in _NAME.findall(each.text)]
        strange = [name for name in strange if name[:-1] not in text and name.isascii() == question.text.isascii()]
        if names and strange and rng.random() < share:
            yield _unanswerable(question, "other-name", question.text.replace(rng.choice(names), rng.choice(strange)))


def off_topic(others: Sequence[Trial], count: int, rng: random.Random) -> Iterator[Labelled]:
    asked = [question for each in others for question in each.questions if not question.after]
    for question in rng.sample(asked, min(count, len(asked))):
        yield Labelled("off-topic", question.text)


def astray(trial: Trial, others: Sequence[Trial], rng: random.Random) -> Iterator[Labelled]:
    """Follow-ups that belong to other conversations."""
    strange = [question.text for each in others for question in each.questions if question.after]
    for question in trial.questions:
        if question.after and strange:
            yield Labelled("off-topic", rng.choice(strange), after=question.after)


def withheld(trial: Trial, question: Labelled) -> Trial | None:
    """The memory without the sentence or row that answers, so that only look-alikes are left."""
    files = dict(trial.files)
    for name, text in trial.files.items():
        for start, end in reversed(sentence_spans(text)):
            if any(shows(text[start:end], each) for each in question.evidence):
                files[name] = files[name][:start] + files[name][end:].removeprefix("\n")
    if not question.answers or files == trial.files or shows(" ".join(files.values()), question.answers[0]):
        return None
    return replace(trial, files=files, questions=(_unanswerable(question, "withheld", question.text),))


def _varied(code: str, rng: random.Random) -> str:
    places = [at for at, sign in enumerate(code) if sign.isalnum()]
    at = places[-1] if code.isdigit() else rng.choice(places)
    alphabet = "123456789" if code[at].isdigit() else "BDKMPRST" if code[at].isascii() else "БДКМПРСТ"
    sign = rng.choice(alphabet)
    return code[:at] + (sign.lower() if code[at].islower() else sign) + code[at + 1 :]


def _unanswerable(question: Labelled, kind: str, text: str) -> Labelled:
    return Labelled(kind, text, after=question.after)


def of_another_thing(trial: Trial, others: Sequence[Trial], share: float, rng: random.Random) -> Iterator[Labelled]:
    """The last word, if the text has it, gives way to another question's, which it has not: "reset my router"."""
    said = set(terms(" ".join(trial.files.values())))
    for question in (each for each in trial.questions if each.evidence and not each.after):
        own, other = (_LAST_WORD.search(each.text) for each in (question, rng.choice(rng.choice(others).questions)))
        is_chosen = rng.random() < share or question.kind == "howto"
        if is_chosen and own and other and said & {*terms(own[0])} and {*terms(other[0])} - said:
            yield Labelled("another-thing", question.text[: own.start()] + other[0] + question.text[own.end() :])
