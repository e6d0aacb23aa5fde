"""Long lists on the admin page: their pages, the search of names, and a document's rows as tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Generic, TypeVar

from knowqa_engine.language.terms import words
from knowqa_engine.records import Document, Episode

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    every: Sequence[Item]
    wanted: int  # from 1; a list that has shrunk shows its last page
    size: int = 25

    @property
    def last(self) -> int:
        return max(1, -(-len(self.every) // self.size))

    @property
    def number(self) -> int:
        return min(max(self.wanted, 1), self.last)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def shown(self) -> Sequence[Item]:
        return self.every[self.start : self.start + self.size]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its episode's id


def found(query: str, items: Iterable[Item], name: Callable[[Item], str]) -> list[Item]:
    """Those whose name has each word of the query, whatever its case and accents. The closest names come first."""
    if not query:
        return list(items)
    wanted = words(query)

    def matches(item: Item) -> bool:
        folded = " ".join(words(name(item)))
        return all(word in folded for word in wanted) if wanted else query in name(item)

    return sorted(filter(matches, items), key=lambda item: len(name(item)))


def versions(documents: Iterable[Document], histories: Collection[int]) -> dict[int, list[Document]]:
    """For each document's id, all that have its name, in the order given. Exports of all chats share a name."""
    named: dict[int | str, list[Document]] = defaultdict(list)
    for document in documents:
        named[document.id if document.id in histories else document.name].append(document)
    return {each.id: alike for alike in named.values() for each in alike}


def sections(episodes: Iterable[Episode]) -> Iterator[tuple[str, list[Episode] | Table]]:
    """Runs of text and of rows, each with its place."""

    def key(episode: Episode) -> tuple[str, bool]:
        return str(replace(episode.passage.place, row=None, seconds=None)), episode.passage.kind == "row"

    for (place, are_rows), run in groupby(episodes, key):
        yield place, (_table if are_rows else list)(run)


def _table(episodes: Iterable[Episode]) -> Table:
    rows = {episode.id: dict(_cells(episode.text)) for episode in episodes}
    # A row has no line for an empty cell, so the fullest gives the columns' order.
    columns = list(dict.fromkeys(column for cells in sorted(rows.values(), key=len, reverse=True) for column in cells))
    body = [(id, [cells.get(column, "") for column in columns]) for id, cells in rows.items()]
    return Table([name for name, _ in columns], body)


def _cells(row: str) -> Iterator[tuple[tuple[str, int], str]]:
    """Columns may share a name, or have none, so each is numbered among its namesakes."""
    seen: Counter[str] = Counter()
    for line in row.split("\n"):
        name, value = line.split(": ", 1) if ": " in line else ("", line)
        seen[name] += 1
        yield (name, seen[name]), value
