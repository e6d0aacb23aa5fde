"""The tables of one memory, kept in step with its episodes."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from knowqa_engine.documents.lines import fields
from knowqa_engine.language.segment import Span
from knowqa_engine.records import Episode
from knowqa_engine.tables.table import Table

MAX_COLUMNS = 1000  # a list of objects with ever new keys is cut into tables of so many


class Catalogue:
    def __init__(self) -> None:
        self.tables: Sequence[Table] = ()  # replaced whole, so a question needs no lock

    def update(self, removed: Collection[int], added: Sequence[Episode]) -> None:
        """A document's passages come and go together."""
        kept = [each for each in self.tables if each.episodes[0].id not in removed] if removed else self.tables
        new = [Table(rows) for rows in _grouped(each for each in added if each.passage.kind == "row")]
        if new or removed:
            self.tables = [*kept, *new]


def form_in(episode: Episode) -> Table | None:
    """A passage's "Key: value" lines. Another row starts where a key comes again."""
    spans: list[Span] = []
    seen: set[str] = set()
    for line, key, _ in fields(episode.text):
        if not spans or key in seen:
            spans.append(line)
            seen.clear()
        seen.add(key)
        spans[-1] = spans[-1][0], line[1]
    return Table([episode] * len(spans), spans) if spans else None


def _grouped(rows: Iterable[Episode]) -> Iterator[list[Episode]]:
    """Runs of a document's rows with the same headers. A row lacks those of its empty cells."""
    run: list[Episode] = []
    known: set[str] = set()
    for row in rows:
        headers = {key for _, key, _ in fields(row.text, is_row=True)}
        if run and not _goes_on(run[-1], known, row, headers):
            yield run
            run, known = [], set()
        run.append(row)
        known |= headers
    if run:
        yield run


def _goes_on(last: Episode, known: set[str], row: Episode, headers: set[str]) -> bool:
    if row.document_id != last.document_id or len(known) > MAX_COLUMNS:
        return False
    if row.passage.place.heading != last.passage.place.heading:
        return headers <= known and 2 * len(headers) > len(known) and headers != {""}
    return 2 * len(headers & known) > min(len(headers), len(known))
