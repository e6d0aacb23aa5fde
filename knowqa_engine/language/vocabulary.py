"""The words, codes and acronyms that some texts use, as those texts spell them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from knowqa_engine.language.codes import codes, kind_of, plain
from knowqa_engine.language.en import asking as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.tally import Tally
from knowqa_engine.language.terms import STOP_WORDS, terms

_WORD = re.compile(r"[^\W\d_]{3,30}")
# The last heading before a text.
_SECTION = re.compile(r"(?:[:>] |^)((\d+(?:\.\d+)*)\.? [^:>\n]{1,80}): ")
_SHORTENED = {short: word for short, word in (english.SHORTHAND | russian.SHORTHAND).items() if len(terms(word)) == 1}
_SHORTHAND = re.compile(rf"\b(?:{'|'.join(_SHORTENED)})\b")
_ACRONYM = re.compile(r" \(([A-ZА-Я]{2,6})\)")

MAX_WORDS = 500_000  # more than a language has in use; dumps of encoded data have millions
_BUCKETS = 2**16

Table = dict[str, Counter[str]]


class Identifiers:
    """The spellings of each. Every row of a table may have its own, so they are packed some to a string."""

    def __init__(self) -> None:
        self._texts = Tally()
        self._buckets: dict[int, str] = {}

    def __bool__(self) -> bool:
        return bool(self._buckets)

    @property
    def bytes(self) -> int:
        return 3 * self._texts.bytes + 120 * len(self._buckets)

    def get(self, code: str, default: Sequence[str] = ()) -> Sequence[str]:
        return [each for each in self._buckets.get(hash(code) % _BUCKETS, "").split() if plain(each) == code] or default

    def count(self, code: str, spelling: str, change: int) -> None:
        before, bucket = self._texts[spelling], hash(code) % _BUCKETS
        self._texts.add([spelling], change)
        if not before:
            self._buckets[bucket] = f"{self._buckets.get(bucket, ' ')}{spelling} "
        elif not before + change and (rest := self._buckets.pop(bucket).replace(f" {spelling} ", " ")).strip():
            self._buckets[bucket] = rest


class Vocabulary:
    """It counts texts, so that a word goes with the last one that has it."""

    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.common: Counter[str] = Counter()  # those met in lower case, which are no names
        self.identifiers = Identifiers()
        self.acronyms: Table = {}  # what each stands for
        self.sections: Table = {}  # the headings that have each number

    @property
    def bytes(self) -> int:
        tables = len(self.acronyms) + len(self.sections)
        return 120 * len(self.words) + 40 * len(self.common) + self.identifiers.bytes + 400 * tables

    def count(self, text: str, change: int) -> None:
        spelled = set(_WORD.findall(text))
        common = {fold(word) for word in spelled if word.islower()}
        _add(self.common, common, change)
        _add(self.words, common.union(fold(word) for word in spelled if not word.islower()), change)
        for code, spelling in {(code, found[0]) for code, found in codes(text) if kind_of(code) == "identifier"}:
            self.identifiers.count(code, spelling, change)
        sections = ((found[2], found[1]) for found in _SECTION.finditer(text))
        for table, pairs in ((self.acronyms, _definitions(text)), (self.sections, sections)):
            for key, value in set(pairs):
                _add(counts := table.setdefault(key, Counter()), [value], change)
                if not counts:
                    del table[key]


def _add(counts: Counter[str], keys: Iterable[str], change: int) -> None:
    for key in keys:
        if (count := counts.get(key, 0) + change) <= 0:
            counts.pop(key, None)
        elif key in counts or len(counts) < MAX_WORDS:
            counts[key] = count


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
