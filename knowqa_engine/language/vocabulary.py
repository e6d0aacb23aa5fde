"""The words, codes and acronyms that some texts use, as those texts spell them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from knowqa_engine.language.codes import codes, kind_of
from knowqa_engine.language.en import asking as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.terms import STOP_WORDS, terms

_WORD = re.compile(r"[^\W\d_]{3,30}")
# The last heading before a text.
_SECTION = re.compile(r"(?:[:>] |^)((\d+(?:\.\d+)*)\.? [^:>\n]{1,80}): ")
_SHORTENED = {short: word for short, word in (english.SHORTHAND | russian.SHORTHAND).items() if len(terms(word)) == 1}
_SHORTHAND = re.compile(rf"\b(?:{'|'.join(_SHORTENED)})\b")
_ACRONYM = re.compile(r" \(([A-ZА-Я]{2,6})\)")

# Most keys have one value, met once. That is a tuple, since a counter for each row's code takes five times as much.
Table = dict[str, tuple[str] | Counter[str]]


class Vocabulary:
    """It counts texts, so that a word goes with the last one that has it."""

    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.common: Counter[str] = Counter()  # those met in lower case, which are no names
        self.identifiers: Table = {}  # the spellings of each
        self.acronyms: Table = {}  # what each stands for
        self.sections: Table = {}  # the headings that have each number

    def count(self, text: str, change: int) -> None:
        spelled = set(_WORD.findall(text))
        _add(self.words, set(map(fold, spelled)), change)
        _add(self.common, {fold(word) for word in spelled if word.islower()}, change)
        identifiers = ((code, found[0]) for code, found in codes(text) if kind_of(code) == "identifier")
        sections = ((found[2], found[1]) for found in _SECTION.finditer(text))
        for table, pairs in (
            (self.identifiers, identifiers),
            (self.acronyms, _definitions(text)),
            (self.sections, sections),
        ):
            for key, value in set(pairs):
                _add_to(table, key, value, change)


def _add_to(table: Table, key: str, value: str, change: int) -> None:
    if (held := table.get(key)) is None:
        table[key] = (value,)
        return
    table[key] = counts = held if isinstance(held, Counter) else Counter(held)
    _add(counts, [value], change)
    if not counts:
        del table[key]


def _add(counts: Counter[str], keys: Iterable[str], change: int) -> None:
    for key in keys:
        counts[key] += change
        if not counts[key]:
            del counts[key]


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    """As in "paid time off (PTO)", and the chat shorthand that it uses."""
    yield from ((short, _SHORTENED[short]) for short in _SHORTHAND.findall(text.lower()))
    for found in _ACRONYM.finditer(text):
        acronym, before = fold(found[1]), text[max(found.start() - 100, 0) : found.start()].lower().split()
        for size in range(len(acronym), len(acronym) + 3):
            name = before[-size:]
            initials = ("".join(word[0] for word in name if word not in skipped) for skipped in ((), STOP_WORDS))
            if acronym in initials:
                yield acronym, " ".join(name)
                break
