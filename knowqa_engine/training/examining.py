"""Puts the questions of trials to a real engine."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from tqdm import tqdm

from knowqa_engine.ask import follow_up
from knowqa_engine.ask.question import Question
from knowqa_engine.errors import UnreadableDocument
from knowqa_engine.local.answering import Answering
from knowqa_engine.local.consolidation import BATCH_CHARS
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.settings import Settings
from knowqa_engine.training.labelled import Labelled, Trial
from knowqa_engine.training.size import is_quick, thinned


def examined(trials: Iterable[Trial]) -> Iterator[tuple[Trial, Labelled, Question, Answering]]:
    """Each question as it is understood; a follow-up once for each of its readings."""
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalEngine(f"sqlite:///{folder}/trials.db", Settings()) as engine,
        engine.background.paused(),
    ):
        for number, trial in enumerate(tqdm(_few(trials) if is_quick() else list(trials), mininterval=20)):
            memory = engine.memory(str(number))
            for name, text in trial.files.items():
                with suppress(UnreadableDocument):  # nothing may be left of it
                    memory.add_bytes(text.encode(), name)
            ids: list[int] = []
            for fact in trial.facts:
                answered = None if fact.reply_to is None else ids[fact.reply_to]
                ids.append(memory.tell(fact.text, fact.speaker, time=fact.time, reply_to=answered).id)
            while engine.consolidation.learn_vectors(memory.name, BATCH_CHARS):
                pass
            answering = engine.answering(memory.name)
            for labelled in trial.questions:
                parser = engine.models.parser
                readings = follow_up.readings(labelled.text, labelled.after, "", parser) if labelled.after else []
                for text in readings or [labelled.text]:
                    yield trial, labelled, answering.understand(text, labelled.asker), answering


def _few(trials: Iterable[Trial]) -> list[Trial]:
    """Of each folder, two memories with one question of each kind, and only a few of their files."""
    folders: dict[str, list[Trial]] = {}
    for trial in trials:
        folders.setdefault(trial.source.partition("/")[0], []).append(trial)
    few = []
    for trial in (each for alike in folders.values() for each in thinned(alike, 2)[:2]):
        questions = tuple({each.kind: each for each in reversed(trial.questions)}.values())
        evidence = [words for each in questions for words in each.evidence]
        files = sorted(trial.files.items(), key=lambda file: not any(words in file[1] for words in evidence))
        few.append(replace(trial, questions=questions, files={name: text[:6000] for name, text in files[:3]}))
    return few
