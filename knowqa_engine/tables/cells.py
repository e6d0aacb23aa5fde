"""Looks up a table's cell or a "Key: value" line: the question names a key and, if there are several, a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from knowqa_engine.answer import Answer
from knowqa_engine.documents.lines import fields
from knowqa_engine.language.labels import FILLERS, is_verb, other_stems, synonyms, wanted
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms, words
from knowqa_engine.reading.phrases import PIPELINE
from knowqa_engine.recall.index import context_of
from knowqa_engine.recall.search import Recalled, refusal
from knowqa_engine.records import Episode

# Similar rows score alike, so far more are compared than the reader would be given.
SEARCHED_ROWS = 20
MAX_LISTED = 5
EXACT, INEXACT = 0.95, 0.75  # confidences

_COMPOUND = re.compile(r"[^\W\d]+-[^\W\d]+")


@dataclass(frozen=True)
class _Lookup:
    text: str
    sequence: tuple[tuple[str, str], ...]  # each word and its term, "" for a stop word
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

    episode: Episode
    record: Span
    span: Span
    named: frozenset[str]  # the question's terms that pick this row
    missing: frozenset[str]  # those that nothing in it accounts for
    key: frozenset[str]  # those that pick this column
    exact: bool  # the question has a whole cell of the row, or the whole key
    fit: tuple[float, ...]


def answer_from_cells(text: str, recalled: Recalled) -> Answer | None:
    """None leaves the question to the reader. A table that has the column but not the row is a refusal."""
    if not any(hit.episode.passage.kind == "row" or any(fields(hit.episode.text)) for hit in recalled.hits):
        return None
    question = _parse(text, recalled)
    weights = {term: recalled.weights.get(term, max(recalled.weights.values())) for term in question.terms}
    episodes = [hit.episode for index in recalled.indexes for hit in index.search(weights, SEARCHED_ROWS)]
    cells = [
        cell
        for episode in episodes
        for record in _records(episode, question)
        for cell in _cells(episode, record, question)
    ]
    if not cells:
        return None
    best = max(cells, key=lambda cell: (cell.fit, cell.episode.id))
    if best.missing:
        return refusal(recalled) if _row_is_absent(best, question, recalled) else None
    # Among equals, the newest document supersedes the others.
    equals = [cell for cell in cells if cell.fit == best.fit and cell.episode.document_id == best.episode.document_id]
    if len(equals) > MAX_LISTED:
        return replace(refusal(recalled), explanation=("many rows fit the question equally",)) if best.named else None
    equals.sort(key=lambda cell: (cell.episode.id, cell.span))
    citations = tuple(cell.episode.cite(*cell.record, cell.span) for cell in equals)
    values = dict.fromkeys(cell.episode.text[slice(*cell.span)] for cell in equals)
    sentence = "\n".join(citation.quote.replace("\n", "; ") for citation in citations)
    confidence = EXACT if best.exact and len(values) == 1 else INEXACT
    steps = (f"looked up the key in {len(equals)} matching of {len(episodes)} recalled passages",)
    return Answer("; ".join(values), sentence, confidence, PIPELINE, citations, explanation=steps)


def _stem(word: str) -> str:
    return "".join(terms(word))


def _parse(text: str, recalled: Recalled) -> _Lookup:
    def is_known(term: str) -> bool:
        return any(index.frequency(term) for index in recalled.indexes)

    text = _COMPOUND.sub(lambda word: plain if is_known(_stem(plain := word[0].replace("-", ""))) else word[0], text)
    capitals = {word.lower() for word in re.findall(r"(?<=\w )[A-ZА-Я]\w*", text) if word != "I"}
    sequence = []
    for word in words(text):
        term = _stem(word) or (word if word in capitals and not text.isupper() and not text.istitle() else "")
        if term in recalled.unknown:
            term = next(filter(is_known, other_stems(term)), term)
        sequence.append((word, term))
    return _Lookup(text, tuple(sequence), frozenset(term for _, term in sequence if term), wanted(text))


def _records(episode: Episode, question: _Lookup) -> Iterator[list[_Field]]:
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


def _cells(episode: Episode, record: list[_Field], question: _Lookup) -> Iterator[_Cell]:
    asked = question.terms
    is_row = episode.passage.kind == "row"
    naming = [field for field in record if field.value & asked]
    if any(not field.value <= asked for field in naming):
        # "Widget 12" is not the row of Widget 7 with 12 in stock.
        naming = [f for f in naming if f is record[0] or f.key & asked or not all(map(str.isdigit, f.value))]
    context = question.terms_of(context_of(episode))
    for field in record:
        others = [other for other in naming if other is not field]
        if field.value and field.value <= asked:
            continue
        named = asked & frozenset().union(*(other.value for other in others))
        key = (
            frozenset(term for term in asked - named if synonyms(term) & field.key) - FILLERS
            or asked & field.key - named
        )
        whole = any(other.value <= asked for other in others)
        is_only_other = is_row and len(record) == 2 and whole and not question.wanted and asked <= named | FILLERS
        if not (key or field.key & question.wanted or is_only_other):
            continue
        if not (named or key or asked & context) or (key <= FILLERS and key and not named):
            continue
        key_share = sum(bool(synonyms(term) & (asked | question.wanted)) for term in field.key) / (len(field.key) or 1)
        if not is_row and key_share < (0.6 if question.wanted else 0.5):  # "Office phone" is not where it is
            continue
        explained = named | key | context | FILLERS
        missing = frozenset(term for term in asked - explained if not any(synonyms(term) & o.key for o in others))
        spare = min((len(other.value - asked) for other in others), default=0)
        is_wanted_row = bool(record[0].value & question.wanted)  # where the columns are the things compared
        fit = (-len(missing), len(key), is_wanted_row, whole, -spare, len(key & field.key), key_share)
        quoted = (record[0].line[0], record[-1].line[1]) if is_row or others else field.line
        yield _Cell(episode, quoted, field.span, named, missing, key, whole or (not named and key_share == 1), fit)


def _row_is_absent(best: _Cell, question: _Lookup, recalled: Recalled) -> bool:
    """Whether the words that the best row lacks are part of a name, and no prose speaks of that name either."""
    subject = (best.named | best.missing) & recalled.weights.keys()
    is_in_prose = any(hit.episode.passage.kind != "row" and subject <= hit.terms for hit in recalled.hits)
    if best.episode.passage.kind != "row" or is_in_prose:
        return False
    if not best.named:
        return recalled.hits[0].episode.passage.kind == "row"
    for (first, before), (second, after) in pairwise(question.sequence):
        if before in best.missing and after in best.named and not is_verb(first, question.text, after_subject=False):
            return True
        if before in best.named and after in best.missing and not is_verb(second, question.text, best.exact):
            return True
    return any(not term.isalpha() or len(term) == 1 for term in best.missing)
