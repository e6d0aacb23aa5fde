"""An incremental BM25 index in memory, on Tantivy."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, cast

import tantivy

_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("episode", indexed=True, fast=True)
    .add_integer_field("part", fast=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .add_text_field("any", tokenizer_name="raw", index_option="basic")
    .build()
)
_WRITER_BYTES = 15_000_000  # Tantivy's minimum


def idf(frequency: int, total: int) -> float:
    """Inverse document frequency, as Tantivy computes it."""
    return math.log(1 + (total - frequency + 0.5) / (frequency + 0.5))


class Bm25:
    """Scores numbered parts of episodes. The caller weighs the terms, so several indexes can share one scale."""

    def __init__(self) -> None:
        self._index = tantivy.Index(_SCHEMA)
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    def update(self, removed: Collection[int], added: Iterable[tuple[int, int, Iterable[str]]]) -> None:
        """Drops the removed episodes, then adds (episode, part, terms)."""
        writer = self._index.writer(_WRITER_BYTES, 1)
        if removed:
            writer.delete_documents_by_query(tantivy.Query.term_set_query(_SCHEMA, "episode", list(removed)))
        for episode, part, terms in added:
            document = tantivy.Document()
            document.add_integer("episode", episode)
            document.add_integer("part", part)
            document.add_text("terms", " ".join(_codes(terms)))
            document.add_text("any", "part")
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, weights: Mapping[str, float], limit: int) -> dict[tuple[int, int], float]:
        """The best scores by (episode, part), with `weights` in place of the index's own idf."""
        # Tantivy's idf counts deleted parts until it merges them away; `num_docs` does not, `doc_freq` does.
        total = self._searcher.doc_freq("any", "part")
        clauses = []
        for term, weight in weights.items():
            boost = weight / idf(self._searcher.doc_freq("terms", next(_codes([term]))), total)
            clauses.append((tantivy.Occur.Should, tantivy.Query.boost_query(_term(term), boost)))
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        return dict(zip(self._parts(hits), (score for score, _ in hits), strict=True))

    def latest(self, terms: Iterable[str], limit: int) -> list[tuple[int, int]]:
        """The newest parts that have all these terms."""
        query = tantivy.Query.boolean_query([(tantivy.Occur.Must, _term(term)) for term in terms])
        return self._parts(self._searcher.search(query, limit, count=False, order_by_field="episode").hits)

    def _parts(self, hits: list[tuple[Any, tantivy.DocAddress]]) -> list[tuple[int, int]]:
        addresses = [address for _, address in hits]
        episodes, parts = (self._searcher.fast_field_values(field, addresses) for field in ("episode", "part"))
        return cast("list[tuple[int, int]]", list(zip(episodes, parts, strict=True)))


def _codes(terms: Iterable[str]) -> Iterator[str]:
    """Tantivy keeps deleted terms until it merges, so it gets only their hashes, which each process salts anew."""
    return map(hex, map(hash, terms))


def _term(term: str) -> tantivy.Query:
    return tantivy.Query.term_query(_SCHEMA, "terms", next(_codes([term])), index_option="freq")
