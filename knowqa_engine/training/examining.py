"""Puts the questions of trials to a real engine."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tqdm import tqdm

from knowqa_engine.ask import follow_up
from knowqa_engine.ask.question import Question
from knowqa_engine.errors import UnreadableDocument
from knowqa_engine.local.answering import Answering
from knowqa_engine.local.consolidation import BATCH_CHARS
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.settings import Settings
from knowqa_engine.training.labelled import Labelled, Trial


def examined(trials: Iterable[Trial]) -> Iterator[tuple[Trial, Labelled, Question, Answering]]:
    """Each question as it is understood; a follow-up once for each of its readings."""
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalEngine(f"sqlite:///{folder}/trials.db", Settings()) as engine,
        engine.background.paused(),
    ):
        for number, trial in enumerate(tqdm(list(trials), mininterval=20)):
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
