"""Fits the scorer of proposals, and the support below which the answer is "I don't know"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from knowqa_engine.answer import Pipeline
from knowqa_engine.ask.decide import Scored, support
from knowqa_engine.ask.proposal import PRIOR, Features, Proposal
from knowqa_engine.ask.question import Question
from knowqa_engine.ask.scorer import SHIPPED, Scales, Scorer, features_of
from knowqa_engine.training import calibration, story_trials, trials
from knowqa_engine.training.examining import examined
from knowqa_engine.training.labelled import Labelled, Trial
from knowqa_engine.training.marking import is_right
from knowqa_engine.training.table_questions import on_tables

SEED = 0
WIDTH = 48
EPOCHS = 14
DROPOUT = 0.05  # of the features
LEAST_COUNT = 20  # of a feature
# Of the labelled questions that are on a text's topic and have no answer in it. Each sets one of the thresholds.
REFUSED = {"real/": 0.8, "small/": 0.88, "chats/.*-en": 0.86, "chats/.*-ru": 0.86}


@dataclass(frozen=True)
class Record:
    source: str
    labelled: Labelled
    question: Question
    proposals: Sequence[Proposal]

    @cached_property
    def rows(self) -> list[Features]:
        return [features_of(each, self.question) for each in self.proposals]


def train(data: Path, out: Path) -> None:
    sets = (
        *(trials.on_real_text, trials.on_small_memories, trials.on_other_things, trials.on_articles, trials.on_notes),
        *(trials.on_told_facts, trials.on_supplied_answers, trials.on_chats, trials.on_statements),
        *(story_trials.on_stories, story_trials.on_chains, on_tables),
    )
    records = [*record(chain(*(each(data) for each in sets)), "auto")]
    fit([*records, *record(for_brain2text(data), "brain2text")]).save(out / SHIPPED.name)


def for_brain2text(data: Path) -> Iterator[Trial]:
    """It has trained on the public questions."""
    yield from trials.with_meaningless(each for each in trials.on_articles(data) if each.source.startswith("articles/"))
    yield from (each for each in trials.on_told_facts(data) if "written" in each.source)
    yield from trials.on_notes(data)


def record(memories: Iterable[Trial], pipeline: Pipeline) -> Iterator[Record]:
    for trial, labelled, question, answering in examined(memories):
        yield Record(trial.source, labelled, question, answering.proposals(answering.recall(question), pipeline))


def fit(records: Sequence[Record]) -> Scorer:
    rows = [row for each in records for row in each.rows]
    right = np.array([is_right(proposal, each.labelled) for each in records for proposal in each.proposals])
    scales, priors = _scales(rows), np.array([row.get(PRIOR, 0.0) for row in rows])
    scorer = Scorer(scales, calibration.fit_scaled(scales.inputs(rows), right, SEED, priors, WIDTH, EPOCHS, DROPOUT))
    thresholds = [np.quantile(_supports(records, scorer, source), share) for source, share in REFUSED.items()]
    return replace(scorer, network=replace(scorer.network, threshold=np.array(thresholds)))


def _supports(records: Sequence[Record], scorer: Scorer, source: str) -> list[float]:
    asked = (each for each in records if re.match(source, each.source) and each.labelled.kind.startswith("none"))
    return [support(list(map(Scored, each.proposals, scorer.probabilities(each.rows)))) for each in asked]


def _scales(rows: Sequence[Features]) -> Scales:
    """A feature that is only 0 or 1 stays as it is."""
    names = tuple(sorted(name for name, count in Counter(chain(*rows)).items() if count >= LEAST_COUNT))
    values = [np.array([row[name] for row in rows if name in row], np.float32) for name in names]
    scales = [(0, 1) if np.isin(each, (0, 1)).all() else (each.mean(), each.std() + 1e-3) for each in values]
    return Scales(names, *np.array(scales, np.float32).T)
