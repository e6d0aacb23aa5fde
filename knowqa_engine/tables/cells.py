"""Looks up a table's cell or a "Key: value" line: the question names a key and, if there are several, a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowqa_engine.ask.proposal import Proposal, named
from knowqa_engine.documents.lines import fields
from knowqa_engine.language.labels import FILLERS, other_stems, synonyms, wanted
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms, words
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.lookup import Lookup
from knowqa_engine.recall.pieces import Piece
from knowqa_engine.recall.search import Search
from knowqa_engine.records import Episode

# Similar rows score alike, so more are compared than are reranked.
SEARCHED_ROWS = 20
MAX_LISTED = 5

_FIT = ("missing", "key_terms", "is_wanted_row", "is_whole", "spare", "own_key_terms", "key_share")
_COMPOUND = re.compile(r"[^\W\d]+-[^\W\d]+")


@dataclass(frozen=True)
class _Asked:
    """The question's terms as a table has them, and the labels that its question word wants."""

    terms: frozenset[str]
    wanted: frozenset[str]

    def terms_of(self, text: str) -> frozenset[str]:
        """A label's terms, spelt as the question spells them. A stop word counts if it is asked for: "size M"."""
        joined = _COMPOUND.sub(
            lambda word: plain if _stem(plain := word[0].replace("-", "")) in self.terms else word[0], text
        )
        return frozenset(terms(joined)) | self.terms.intersection(words(joined))


@dataclass(frozen=True)
class _Field:
    key: frozenset[str]
    value: frozenset[str]
    line: Span
    span: Span


@dataclass(frozen=True)
class _Cell:
    """A possible answer."""

    piece: Piece
    record: Span
    span: Span
    picked: frozenset[str]  # the question's terms that pick this row
    missing: frozenset[str]  # those that nothing in it accounts for
    key: frozenset[str]  # those that pick this column
    exact: bool  # the question has a whole cell of the row, or the whole key
    fit: tuple[float, ...]


def propose(search: Search) -> list[Proposal]:
    hits = [hit for hit in search.hits if not hit.episode.is_message]
    tabular = {hit.episode.id: hit for hit in reversed(hits) if _has_fields(hit.episode)}
    if not tabular or search.question.wants_a_passage:
        return []
    lookup = next(hit.lookup for hit in hits if hit.episode.id in tabular)
    question = _parse(search.question.text, lookup, search.indexes)
    weights = {term: max(lookup.weights.values()) for term in question.terms} | dict(lookup.searched)
    by_words = (
        piece for index in search.indexes for piece, _ in index.by_words(weights, lookup.language, SEARCHED_ROWS)
    )
    pieces = {each.episode.id: each for each in (*by_words, *(hit.piece for hit in tabular.values()))}
    cells = [
        cell
        for piece in pieces.values()
        for record in (_records(piece.episode, question) if not piece.episode.is_message else ())
        for cell in _cells(piece, record, question)
    ]
    best = max((cell.fit for cell in cells), default=None)
    by_document: dict[int | None, list[_Cell]] = {}
    for cell in sorted((cell for cell in cells if cell.fit == best), key=lambda cell: (cell.piece.key, cell.span)):
        by_document.setdefault(cell.piece.episode.document_id, []).append(cell)
    return [
        _proposal(equals, lookup, hits)
        for equals in by_document.values()
        # "Iced green tea" is not the row of green tea.
        if len(equals) <= (1 if equals[0].missing else MAX_LISTED)
        and not any(a in equals[0].missing and b in equals[0].picked for a, b in search.question.neighbours)
    ]


def _proposal(equals: Sequence[_Cell], lookup: Lookup, hits: Sequence[Hit]) -> Proposal:
    """The cells of one document that fit the question equally well."""
    cell = equals[0]
    citations = tuple(each.piece.episode.cite(*each.record, each.span) for each in equals)
    values = dict.fromkeys(each.piece.episode.text[slice(*each.span)] for each in equals)
    own = [hit for hit in hits if any(hit.episode is each.piece.episode for each in equals)]
    features = named(
        "cell",
        **dict(zip(_FIT, cell.fit, strict=True)),
        is_complete=not cell.missing,
        missing_weight=lookup.coverage(cell.missing),
        missing_unknown=bool(cell.missing & lookup.unknown),
        is_named=bool(cell.picked),
        is_exact=cell.exact,
        is_row=cell.piece.episode.passage.kind == "row",
        are_several=len(values) > 1,
        **({"score": own[0].score, "behind": hits[0].score - own[0].score} if own else {"is_unranked": 1}),
    )
    return Proposal(
        "tables",
        "phrase",
        "; ".join(values),
        "\n".join(citation.quote.replace("\n", "; ") for citation in citations),
        citations,
        features,
        cell.piece.context,
        about=(cell.picked | cell.key) & frozenset(terms(citations[0].quote)),
        explanation=(f"looked up the key in {len(equals)} matching {'rows' if len(equals) > 1 else 'row'}",),
    )


def _has_fields(episode: Episode) -> bool:
    return episode.passage.kind == "row" or any(fields(episode.text))


def _stem(word: str) -> str:
    return "".join(terms(word))


def _parse(text: str, lookup: Lookup, indexes: Sequence[TextIndex]) -> _Asked:
    def is_known(term: str) -> bool:
        return any(index.frequency(term) for index in indexes)

    text = _COMPOUND.sub(lambda word: plain if is_known(_stem(plain := word[0].replace("-", ""))) else word[0], text)
    capitals = {word.lower() for word in re.findall(r"(?<=\w )[A-ZА-Я]\w*", text) if word != "I"}
    asked = set()
    for word in words(text):
        term = _stem(word) or (word if word in capitals and not text.isupper() and not text.istitle() else "")
        if term in lookup.unknown:
            term = next(filter(is_known, other_stems(term)), term)
        asked.add(term)
    return _Asked(frozenset(asked - {""}), wanted(text))


def _records(episode: Episode, question: _Asked) -> Iterator[list[_Field]]:
    """A row, or a run of "Key: value" lines up to where a key comes again."""
    is_row = episode.passage.kind == "row"
    record: list[_Field] = []
    for line, key, span in fields(episode.text, is_row):
        field = _Field(question.terms_of(key), question.terms_of(episode.text[slice(*span)]), line, span)
        if not is_row and any(field.key == earlier.key for earlier in record):
            yield record
            record = []
        record.append(field)
    if record:
        yield record


def _cells(piece: Piece, record: list[_Field], question: _Asked) -> Iterator[_Cell]:
    asked = question.terms
    is_row = piece.episode.passage.kind == "row"
    naming = [field for field in record if field.value & asked]
    if any(not field.value <= asked for field in naming):
        # "Widget 12" is not the row of Widget 7 with 12 in stock.
        naming = [f for f in naming if f is record[0] or f.key & asked or not all(map(str.isdigit, f.value))]
    context = question.terms_of(piece.context)
    for field in record:
        others = [other for other in naming if other is not field]
        if field.value and field.value <= asked:
            continue
        picked = asked & frozenset().union(*(other.value for other in others))
        key = (
            frozenset(term for term in asked - picked if synonyms(term) & field.key) - FILLERS
            or asked & field.key - picked
        )
        whole = any(other.value <= asked for other in others)
        is_only_other = is_row and len(record) == 2 and whole and not question.wanted and asked <= picked | FILLERS
        if not (key or field.key & question.wanted or is_only_other):
            continue
        if not (picked or key or asked & context) or (key <= FILLERS and key and not picked):
            continue
        key_share = sum(bool(synonyms(term) & (asked | question.wanted)) for term in field.key) / (len(field.key) or 1)
        explained = picked | key | context | FILLERS
        missing = frozenset(term for term in asked - explained if not any(synonyms(term) & o.key for o in others))
        spare = min((len(other.value - asked) for other in others), default=0)
        is_wanted_row = bool(record[0].value & question.wanted)  # where the columns are the things compared
        fit = (-len(missing), len(key), is_wanted_row, whole, -spare, len(key & field.key), key_share)
        quoted = (record[0].line[0], record[-1].line[1]) if is_row or others else field.line
        yield _Cell(piece, quoted, field.span, picked, missing, key, whole or (not picked and key_share == 1), fit)
