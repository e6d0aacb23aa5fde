"""Puts a query's result into words, with the rows that it came from."""

from dataclasses import dataclass

import numpy as np

from knowqa_engine.answer import Citation
from knowqa_engine.ask.proposal import Features, Proposal
from knowqa_engine.language.terms import terms
from knowqa_engine.tables import values
from knowqa_engine.tables.asked import Asked
from knowqa_engine.tables.conditions import Condition
from knowqa_engine.tables.queries import NONE, Result
from knowqa_engine.tables.table import Table

MAX_LISTED = 20  # values in an answer, and rows that it cites
MAX_WHOLE_ROWS = 5
LEAST_OFFERED = 0.45  # a doubtful passage is still worth reading, and a doubtful cell or sum is not

_NAMED_CELLS = 3


@dataclass(frozen=True)
class Telling:
    result: Result
    table: Table
    asked: Asked

    def proposal(self, features: Features) -> Proposal:
        query, table = self.result.query, self.table
        # A bare "no" from a cell could be taken for the answer to a question that is put the other way round.
        is_whole = query.operation == "row" or (len(self.result.rows) == 1 and self._is_about_yes_or_no())
        text, rows = self._whole_rows() if is_whole else self._computed() if self._is_computed else self._cells()
        citations = tuple(map(self._cite, rows))
        headers = (table.columns[at].header for at in (query.wanted, query.measure) if at != NONE)
        about = self.asked.question.terms.union(*map(terms, headers)) & frozenset(terms(citations[0].quote))
        return Proposal(
            "tables",
            "passage" if is_whole and len(rows) == 1 else "phrase",
            text,
            text if is_whole else "\n".join(each.quote.replace("\n", "; ") for each in citations),
            citations,
            features,
            table.lead,
            about=about,
            least=LEAST_OFFERED,
            explanation=(self._explanation(len(rows)),),
        )

    def _cite(self, row: int) -> Citation:
        """The row; or only a form's line, if no other line picked it."""
        query, table = self.result.query, self.table
        line, value = (query.wanted != NONE and table.field(row, query.wanted)) or (None, None)
        is_alone = table.is_form and not query.selection.conditions
        return table.episodes[row].cite(*(line if line and is_alone else table.span(row)), value)

    @property
    def _is_computed(self) -> bool:
        return self.result.query.operation in ("count", "kinds", "sum", "mean")

    def _is_about_yes_or_no(self) -> bool:
        query, question = self.result.query, self.asked.question
        is_polar = question.kind == "polar" and question.language == "en"
        return query.operation == "cell" and (is_polar or self.table.columns[query.wanted].kind == "truth")

    def _whole_rows(self) -> tuple[str, list[int]]:
        rows = self.result.rows[:MAX_WHOLE_ROWS].tolist()
        texts = [self.table.episodes[row].text[slice(*self.table.span(row))] for row in rows]
        return "\n\n".join([*texts, *self._more(len(self.result.rows) - len(rows))]), rows

    def _computed(self) -> tuple[str, list[int]]:
        query = self.result.query
        what = self.asked.language.SAYING[query.operation].format(self.table.columns[query.wanted].header)
        number = amount(self.result, self.table)
        return f"{number} ({'; '.join([what, *self._conditions()])})", self.result.rows[:MAX_LISTED].tolist()

    def _cells(self) -> tuple[str, list[int]]:
        """Each different cell once. Where each row has its own, the rows' names tell them apart."""
        query, table, rows = self.result.query, self.table, self.result.rows
        if self.result.beside:
            given = (
                f"{table.cell(rows[0], at)} ({table.columns[at].header})" for at in (query.wanted, *self.result.beside)
            )
            return "; ".join(given), rows.tolist()
        is_name = query.wanted == table.name
        column = table.columns[query.wanted]
        firsts = rows[np.sort(np.unique(column.codes[rows], return_index=True)[1])]
        is_each_its_own = len(firsts) > 1 and (len(firsts) == len(rows) or column.kind in ("number", "phone"))
        listed = rows if is_each_its_own or (is_name and len(table.names) > 1) else firsts
        shown = listed[:MAX_LISTED].tolist()
        items = [self._name(row) if is_name else table.cell(row, query.wanted) for row in shown]
        if not is_name and (is_each_its_own or query.wanted == query.measure):
            items = [
                f"{item} ({name})" if (name := self._name(row)) else item
                for item, row in zip(items, shown, strict=True)
            ]
        text = "; ".join([*items, *self._more(len(listed) - len(shown))])
        if query.operation != "cell" and query.wanted != query.measure:
            is_bare_code = query.operation == "top" and "code" in column.held and not (is_name or is_each_its_own)
            text += f" ({'; '.join(filter(None, (self._name(rows[0]) * is_bare_code, self._measure())))})"
        return text, shown if len(rows) > MAX_LISTED and len(listed) > 1 else rows[:MAX_LISTED].tolist()

    def _measure(self) -> str:
        query, saying = self.result.query, self.asked.language.SAYING
        header = self.table.columns[query.measure].header
        if query.operation == "top":
            return f"{header}: {self.table.cell(self.result.rows[0], query.measure)}".removeprefix(": ")
        what = saying["count" if query.measure == NONE else "sum"].format(header)
        return f"{what}: {amount(self.result, self.table)}"

    def _name(self, row: int) -> str:
        return " ".join(filter(None, (self.table.cell(row, at) for at in self.table.names)))

    def _more(self, count: int) -> list[str]:
        return [self.asked.language.SAYING["more"].format(count)] * (count > 0)

    def _conditions(self) -> list[str]:
        return list(map(self._condition, self.result.query.selection.conditions))

    def _condition(self, condition: Condition) -> str:
        column, said = self.table.columns[condition.column], condition.said
        is_negated = bool(condition.traits.get("is_negated") and not condition.traits.get("by_truth"))
        if not said:
            codes = np.flatnonzero(condition.cells[1:] != is_negated) + 1
            rows = [int((column.codes == code).argmax()) for code in codes[:_NAMED_CELLS]]
            said = ", ".join(
                [*(self.table.cell(row, condition.column) for row in rows), *self._more(len(codes) - len(rows))]
            )
        said = self.asked.language.SAYING["not"].format(said) if is_negated else said
        headers = " / ".join(self.table.columns[at].header for at in condition.columns)
        return f"{headers}: {said}".removeprefix(": ")

    def _explanation(self, cited: int) -> str:
        query, columns = self.result.query, self.table.columns
        wanted, measure = (columns[at].header for at in (query.wanted, query.measure))
        end = "greatest" if query.direction > 0 else "least"
        done = {
            "cell": f"looked up {wanted!r} in",
            "row": "gave",
            "count": "counted",
            "kinds": f"counted the different values of {wanted!r} in",
            "sum": f"added up {wanted!r} over",
            "mean": f"averaged {wanted!r} over",
            "top": f"found the {end} {measure!r} in",
            "top_sum": f"found the {wanted!r} with the {end} sum of {measure!r} in",
            "top_count": f"found the {wanted!r} with the {end} number of rows in",
        }[query.operation]
        count = len(query.selection.rows if query.direction else self.result.rows)
        where = f" where {' and '.join(conditions)}" if (conditions := self._conditions()) else ""
        rest = f", of which {cited} are cited" if cited < len(self.result.rows) else ""
        return f"{done} {count} {'row' if count == 1 else 'rows'}{where}{rest}"


def amount(result: Result, table: Table) -> str:
    """The number that was computed, written as its column writes them."""
    query = result.query
    if query.operation not in ("sum", "mean", "top_sum"):
        return f"{result.number:.0f}"
    column = table.columns[query.measure if query.operation == "top_sum" else query.wanted]
    return values.written_like(result.number or 0, column.model, column.has_decimal_comma)
