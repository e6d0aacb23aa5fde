"""Model-written tables with questions, each labelled with its query. `questions/README.md` has the format."""

import csv
import io
import operator
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np

from knowqa_engine.documents.formats import read_as_text, suffix_of
from knowqa_engine.records import Episode
from knowqa_engine.tables.catalogue import Catalogue
from knowqa_engine.tables.queries import NONE, Operation, Query, Result, Selection, run
from knowqa_engine.tables.results import MAX_LISTED, amount
from knowqa_engine.tables.table import Table
from knowqa_engine.training.labelled import FOLDER, Labelled, Trial
from knowqa_engine.training.size import thinned

SEED = 0
TODAY = date(2025, 3, 12)  # on which the chooser is asked
KEPT_EVERY = 5  # one table in so many is kept from the chooser, for the scorer

_CONDITION = re.compile(r"(?P<column>[^=<>~!]+?)(?P<relation>[<>!]=|[=<>~])(?P<value>.*)")
_OPERATION = re.compile(r"(?:(row|count|kinds|sum|mean|max|min|most|least)(?: |$))?([^>]*?) ?(?:> (.+))?")
_ORDER = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}


@dataclass(frozen=True)
class Meant:
    text: str
    asks: Sequence[str] = ()  # any of these will do; none if the table has no answer
    conditions: Sequence[str] = ()


@dataclass(frozen=True)
class Sheet:
    source: str
    name: str
    text: str
    questions: Sequence[Meant]

    @cached_property
    def table(self) -> Table:
        catalogue = Catalogue()
        catalogue.update((), episodes_of(self.name, self.text))
        return max(catalogue.tables, key=len)

    def results(self, meant: Meant) -> list[Result]:
        rows = np.flatnonzero(np.all([~self.table.is_total, *map(self._meeting, meant.conditions)], 0))
        found = [run(self._query(each, Selection((), rows)), self.table) for each in meant.asks] if len(rows) else []
        return list(filter(None, found))

    def trial(self) -> Trial:
        return Trial(self.source, tuple(map(self._labelled, self.questions)), {self.name: self.text})

    def spoiled(self, rng: random.Random) -> Iterator["Sheet"]:
        """Without a column, or without some rows, and with the questions that then have no answer."""
        table, answered = self.table, [each for each in self.questions if each.asks]
        for at in range(len(table.columns)) if self.name.endswith(".csv") and len(table.columns) > 2 else ():
            is_like_another = any(
                each.keys & table.columns[at].keys or each.subjects & table.columns[at].subjects
                for each in table.columns
                if each is not table.columns[at]
            )
            if (
                at != table.name
                and not is_like_another
                and (needing := [each for each in answered if self._needs(each, at)])
            ):
                yield self._without(needing, column=at)
        for meant in (each for each in answered if each.conditions and self.name.endswith(".csv")):
            condition = rng.choice(meant.conditions)
            gone = self._meeting(condition)
            is_only_there = self.text.lower().count(re.split("[=~]", condition)[-1].lower()) <= gone.sum()
            if (
                is_only_there
                and not re.search("[<>!]| or ", condition)
                and gone.sum() < len(table) - 2
                and rng.random() < 0.5
            ):
                yield self._without(
                    [meant], rows={table.episodes[row].passage.place.row for row in np.flatnonzero(gone).tolist()}
                )

    def _needs(self, meant: Meant, at: int) -> bool:
        queries = [self._query(each, Selection((), np.arange(0))) for each in meant.asks]
        picking = (self._column(found["column"]) for found in map(_CONDITION.fullmatch, meant.conditions) if found)
        is_elsewhere = any(
            "=" in each and self.text.count(f"{each.partition('=')[2]}") > self._meeting(each).sum()
            for each in meant.conditions
        )
        return all(at in (each.wanted, each.measure) for each in queries) or (at in picking and not is_elsewhere)

    def _without(self, questions: Sequence[Meant], column: int = NONE, rows: set[int | None] | None = None) -> "Sheet":
        delimiter = max(";,", key=self.text.partition("\n")[0].count) if ";" not in self.text[:40] else ";"
        lines, written = list(csv.reader(self.text.splitlines(), delimiter=delimiter)), io.StringIO()
        gone = NONE if column == NONE else lines[0].index(self.table.columns[column].header)
        csv.writer(written, delimiter=delimiter).writerows(
            [cell for at, cell in enumerate(line) if at != gone]
            for number, line in enumerate(lines, 1)
            if number not in (rows or ())
        )
        return replace(self, text=written.getvalue(), questions=[Meant(each.text) for each in questions])

    def _labelled(self, meant: Meant) -> Labelled:
        if not (results := self.results(meant)):
            return Labelled("none-near", meant.text)
        rows = results[0].rows[:MAX_LISTED].tolist()
        evidence = tuple(self.table.episodes[row].text for row in rows)
        return Labelled(
            "table", meant.text, evidence, tuple(each for result in results for each in self._openings(result))
        )

    def _openings(self, result: Result) -> list[str]:
        """What a right answer may start with."""
        query, table, row = result.query, self.table, int(result.rows[0])
        if query.operation in ("count", "kinds", "sum", "mean"):
            return [f"{amount(result, table)} ("]
        if query.operation == "row":
            return [table.episodes[row].text]
        columns = [query.wanted]
        if query.wanted in (table.name, query.measure):
            columns += [table.names[0], *[query.measure] * (query.operation == "top")]
        return [table.cell(row, at) for at in columns if table.cell(row, at)]

    def _query(self, asks: str, selection: Selection) -> Query:
        word, first, second = cast("re.Match[str]", _OPERATION.fullmatch(asks)).groups()
        column = self._column(first) if first else NONE
        if word in ("max", "min", "most", "least"):
            operation: Operation = "top" if word in ("max", "min") else "top_sum" if first else "top_count"
            wanted = self._column(second) if second else self.table.name
            return Query(operation, selection, wanted, column, 1 if word in ("max", "most") else -1)
        is_one = word == "sum" and len(selection.rows) == 1
        return Query("cell" if is_one else cast("Operation", word or "cell"), selection, column)

    def _column(self, start: str) -> int:
        found = [at for at, each in enumerate(self.table.columns) if (each.header or "_").startswith(start)]
        if not found:
            raise ValueError(f"{self.name} has no column {start!r}")
        return min(found, key=lambda at: len(self.table.columns[at].header))

    def _meeting(self, condition: str) -> np.ndarray:
        table, found = self.table, _CONDITION.fullmatch(condition)
        if not found:
            texts = (f"{each.passage.place.heading} {each.text}" for each in table.episodes)
            return np.array([any(part in text for part in condition.split(" or ")) for text in texts])
        at, relation, parts = self._column(found["column"]), found["relation"], found["value"].split(" or ")
        if relation in _ORDER:
            column = table.columns[at]
            return _ORDER[relation](column.numbers[column.codes] / column.size, float(parts[0]))
        cells = [table.cell(row, at) for row in range(len(table))]
        if relation == "~":
            return np.array([any(part in cell for part in parts) for cell in cells])
        return np.array([(cell in parts) == (relation == "=") for cell in cells])


def load(*paths: Path) -> list[Sheet]:
    return [
        _sheet(f"tables/{path.stem}", block)
        for path in paths or sorted((FOLDER / "tables").glob("*.txt"))
        for block in path.read_text(encoding="utf-8").split("=====TABLE ")[1:]
    ]


def sheets(kept: bool) -> list[Sheet]:
    return thinned([each for number, each in enumerate(load()) if (number % KEPT_EVERY == 2) == kept], 4)


def with_spoiled(written: Sequence[Sheet], rng: random.Random) -> Iterator[Sheet]:
    """Each is also asked some questions about the rows of other tables."""
    for sheet in written:
        others = [other for other in written if other.table.language == sheet.table.language and other is not sheet]
        strange = [
            Meant(each.text)
            for other in others
            for each in other.questions
            if each.conditions and not any(re.search("[=<>~]", part) or part in sheet.text for part in each.conditions)
        ]
        yield replace(sheet, questions=[*sheet.questions, *rng.sample(strange, min(len(strange), 5))])
        yield from sheet.spoiled(rng)


def on_tables(data: Path) -> Iterator[Trial]:
    """For the scorer."""
    rng = random.Random(SEED)
    return (
        each.trial() for each in with_spoiled(sheets(kept=True), rng) if len(each.questions) > 1 or rng.random() < 0.3
    )


def episodes_of(name: str, text: str) -> list[Episode]:
    passages = read_as_text(text, suffix_of(name)).passages
    return [Episode(id, each, 1, name, None, datetime.now(UTC)) for id, each in enumerate(passages)]


def _sheet(source: str, block: str) -> Sheet:
    name, _, rest = block.partition("\n")
    text, _, lines = rest.partition("=====QUESTIONS\n")
    return Sheet(source, name, text, [_meant(*line.split(" | ")) for line in lines.splitlines() if line])


def _meant(text: str, asks: str = "", conditions: str = "") -> Meant:
    return Meant(text, asks.split(" ;; ") if asks else (), conditions.split("; ") if conditions else ())
