"""Trains the network that chooses a table's query."""

import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from knowqa_engine.ask.proposal import named
from knowqa_engine.ask.question import understand
from knowqa_engine.ask.spelling import Speller
from knowqa_engine.language.vocabulary import Vocabulary
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import Settings
from knowqa_engine.tables.answerer import in_question
from knowqa_engine.tables.asked import Asked
from knowqa_engine.tables.catalogue import Catalogue, form_in
from knowqa_engine.tables.chooser import SHIPPED
from knowqa_engine.tables.features import Described, describe
from knowqa_engine.tables.queries import Result, run
from knowqa_engine.tables.results import Telling
from knowqa_engine.tables.table import Table
from knowqa_engine.training import labelled, table_questions
from knowqa_engine.training.labelled import Labelled, Trial
from knowqa_engine.training.marking import is_right
from knowqa_engine.training.size import sized, thinned
from knowqa_engine.training.table_drills import as_form, drilled
from knowqa_engine.training.table_questions import Sheet, episodes_of

SEED = 0
MEMBERS = 4
WORD_WIDTH, WIDTH = 24, 40
EPOCHS = 14
BATCH = 48  # questions
DECAY = 0.1
DROPOUT = 0.2  # of the features
MADE_WEIGHT = 0.4  # of a question that was made by a rule, beside a written one

Marking = Callable[[Result, int], bool]  # given how many words the query leaves over


@dataclass(frozen=True)
class Example:
    described: Described
    right: np.ndarray  # for each query; if none is, the table has no answer
    weight: float = 1.0


def train(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    save_file(fit(list(examples(data, Models(Settings())))), out / SHIPPED.name)


def examples(data: Path, models: Models) -> Iterator[Example]:
    rng, sheets = random.Random(SEED), table_questions.sheets(kept=False)
    for sheet in table_questions.with_spoiled(sheets, rng):
        yield from of_sheet(sheet, models)
    for sheet in sheets:
        yield from of_sheet(drilled(sheet, sheets, rng), models, MADE_WEIGHT)
        yield from of_trial(as_form(sheet, rng), models)
    for trial in thinned(labelled.load(data, "small")[::2], 3):
        yield from of_trial(trial, models)


def of_sheet(sheet: Sheet, models: Models, weight: float = 1.0) -> Iterator[Example]:
    reading, is_spoiled = _reader(sheet.text, models), not any(each.asks for each in sheet.questions)
    for meant in sheet.questions:
        answers = partial(_is_among, {each.gist for each in sheet.results(meant)})
        yield from _example(reading(meant.text), sheet.table, answers, MADE_WEIGHT if is_spoiled else weight)


def of_trial(trial: Trial, models: Models) -> Iterator[Example]:
    """The scorer's small memories have tables beside prose, and "Key: value" lines."""
    tables: list[Table] = []
    for name, text in trial.files.items():
        catalogue, episodes = Catalogue(), episodes_of(name, text)
        catalogue.update((), episodes)
        tables += [*catalogue.tables, *filter(None, (form_in(each) for each in episodes if each.passage.kind != "row"))]
    reading = _reader(" ".join(trial.files.values()), models)
    for question in (each for each in trial.questions if tables and not each.after):
        asked = reading(question.text)
        for table in tables:
            yield from _example(asked, table, partial(_answers, question, asked, table))


def fit(examples: Sequence[Example], members: int = MEMBERS, epochs: int = EPOCHS) -> dict[str, np.ndarray]:
    torch.manual_seed(SEED)
    rng, first = random.Random(SEED), examples[0].described
    shapes = {
        "words": (first.words.shape[1], WORD_WIDTH),
        "words_bias": (1, WORD_WIDTH),
        "wholes": (first.wholes.shape[1], WIDTH),
        "pooled": (WORD_WIDTH, WIDTH),
        "bias": (1, WIDTH),
        "output": (WIDTH, 1),
        "direct": (WORD_WIDTH, 1),
        "linear": (first.wholes.shape[1], 1),
    }
    weights = {name: torch.nn.Parameter(0.05 * torch.randn(members, *shape)) for name, shape in shapes.items()}
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=DECAY)
    orders = [rng.sample(examples, len(examples)) for _ in range(sized(epochs, 2))]
    batches = [order[at : at + BATCH] for order in orders for at in range(0, len(order), BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        _loss(weights, batch).backward()
        optimizer.step()
        schedule.step()
    return {name: each.detach().numpy().astype(np.float16) for name, each in weights.items()}


def _loss(weights: dict[str, torch.nn.Parameter], batch: Sequence[Example]) -> torch.Tensor:
    """Of all the right queries together, or of choosing none. A feature is dropped for a whole question."""
    sizes, members = [len(each.right) for each in batch], len(weights["bias"])
    starts = np.cumsum([0, *sizes])
    question = torch.from_numpy(np.repeat(np.arange(len(batch)), sizes))
    owners = torch.from_numpy(
        np.concatenate([each.described.owners + at for each, at in zip(batch, starts, strict=False)])
    )

    def inputs(name: str, questions: torch.Tensor) -> torch.Tensor:
        rows = torch.from_numpy(np.concatenate([getattr(each.described, name) for each in batch]))
        return rows * torch.nn.functional.dropout(torch.ones(len(batch), rows.shape[1]), DROPOUT)[questions]

    def through(rows: torch.Tensor, name: str) -> torch.Tensor:
        return torch.einsum("ri,mio->mro", rows, weights[name])

    words, wholes = (
        (through(inputs("words", question[owners]), "words") + weights["words_bias"]).relu(),
        inputs("wholes", question),
    )
    pooled = torch.zeros(members, len(question), WORD_WIDTH).index_add(1, owners, words)
    hidden = through(wholes, "wholes") + pooled @ weights["pooled"] + weights["bias"]
    odds = (
        (hidden.relu() @ weights["output"] + pooled @ weights["direct"] + through(wholes, "linear"))[..., 0]
        .double()
        .exp()
    )
    right = torch.from_numpy(np.concatenate([each.right for each in batch]))
    none = torch.tensor([float(not each.right.any()) for each in batch], dtype=torch.double).expand(members, -1)
    losses = torch.ones_like(none).index_add(1, question, odds).log() - none.index_add(1, question, odds * right).log()
    return (losses * torch.tensor([each.weight for each in batch])).mean(1).sum()


def _example(asked: Asked, table: Table, answers: Marking, weight: float = 1.0) -> Iterator[Example]:
    if in_question(asked, [table]) and (described := describe(asked, table)):
        results = zip((run(query, table) for query in described.queries), described.left, strict=True)
        yield Example(described, np.array([bool(each and answers(each, left)) for each, left in results]), weight)


def _is_among(gists: set[Hashable], result: Result, left: int) -> bool:
    return result.gist in gists


def _answers(question: Labelled, asked: Asked, table: Table, result: Result, left: int) -> bool:
    """A whole row has every cell, so it counts only where no phrase is wanted."""
    operation = result.query.operation
    are_several = operation == "cell" and len(result.rows) > 1 and bool(result.query.selection.conditions)
    if (not question.evidence and (left or not are_several)) or (operation == "row" and question.answers):
        return False
    return is_right(
        Telling(result, table, asked).proposal(named("table", are_several=are_several, left=left)), question
    )


def _reader(text: str, models: Models) -> Callable[[str], Asked]:
    """Questions are mended as they would be in a memory of this text."""
    vocabulary = Vocabulary()
    vocabulary.count(text, 1)
    speller = Speller([vocabulary], lambda: models.vectors)
    return lambda typed: Asked(understand(typed, None, speller, table_questions.TODAY), models)
