"""A question's words as a table sees them: their forms and senses, its values, and what it wants computed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import dropwhile, takewhile
from operator import or_

import numpy as np

from knowqa_engine.ask.question import Question
from knowqa_engine.language import ud
from knowqa_engine.language.dates import Dated, Period, dates_in
from knowqa_engine.language.en import querying as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import querying as russian
from knowqa_engine.language.ru.forms import analyser, inflected_stems
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.models.registry import Models
from knowqa_engine.tables import values
from knowqa_engine.tables.keys import MONTHS, TOKEN, WEEKDAYS, compounds, key
from knowqa_engine.tables.subjects import Sense, entry, senses, spellings

Mask = int  # some of the question's words, a bit for each

MAX_WORDS = 60
LANGUAGES = {"en": english, "ru": russian}

_LITERAL = {
    name: re.compile(rf"(?<![\w.,:/]){pattern}")
    for name, pattern in (("date", values.NUMERIC_DATE), ("time", values.TIME), ("number", values.QUANTITY))
}


@dataclass(frozen=True)
class Word:
    text: str
    span: Span
    key: str
    keys: frozenset[str]  # of all its forms
    denied: frozenset[str]  # that of "paid", for "unpaid"
    spellings: frozenset[str]
    sense: Sense
    is_stop: bool  # so no cell is found by it


@dataclass(frozen=True)
class Literal:
    """A value in the question, and how the cells must compare with it."""

    kind: str  # "number", "time", "date" in digits, or "period" in words
    value: re.Match[str] | Dated
    words: Mask
    relation: str = "="
    relating: Mask = 0  # the words that say so
    upper: "Literal | None" = None  # of "between"


class Asked:
    def __init__(self, question: Question, models: Models, translations: Mapping[str, str] | None = None) -> None:
        """`translations` gives the question's term for a stem in the other language."""
        self.question, self.models, self.translations = question, models, translations or {}
        starts = [each.start() for each in TOKEN.finditer(question.text)]
        self.text = question.text[starts[-MAX_WORDS] :] if len(starts) > MAX_WORDS else question.text
        self.language = LANGUAGES[question.language]
        self._plain = "".join(folded if len(folded := fold(sign)) == 1 else sign for sign in self.text)
        self._dates = [each for each in dates_in(self.text, question.today) if each.form != "vague"]
        found = list(TOKEN.finditer(self.text))[:MAX_WORDS]
        spelled = [spellings(each[0]) for each in found]
        self.words = [
            Word(
                each[0],
                each.span(),
                key(each[0]),
                self._keys(each),
                self._denied(each[0]),
                frozenset(forms),
                sense,
                self._is_stop(each),
            )
            for each, forms, sense in zip(found, spelled, senses(spelled), strict=True)
        ]

    def within(self, start: int, end: int) -> Mask:
        return mask_of(start < word.span[1] and word.span[0] < end for word in self.words)

    def saying(self, pattern: str) -> Mask:
        return union(self.within(*each.span()) for each in re.finditer(rf"\b(?:{pattern})\b", self._plain))

    def tagged(self, *tags: str) -> Mask:
        return mask_of(each and each.upos in tags for each in self.parsed)

    def flags(self, *masks: Mask) -> np.ndarray:
        """A row for each word, and a column for each mask."""
        return np.array(masks, np.int64) >> np.arange(len(self.words))[:, None] & 1

    def among(self, listed: str) -> Mask:
        return mask_of(not _spelled(listed).isdisjoint(word.spellings) for word in self.words)

    @cached_property
    def cues(self) -> dict[str, Mask]:
        """The words that may ask for an operation, or that need no explaining."""
        language = self.language
        return {
            "counting": self.saying(language.COUNTING),
            "adding": self.saying(language.ADDING),
            "amount": self.saying(language.AMOUNTS),
            "averaging": self.saying(language.AVERAGING),
            "describing": self.saying(language.DESCRIBING),
            "nothing": self.saying(language.NOTHING),
            "without": self.saying(language.WITHOUT),
            "either": self.among(language.EITHER),
            "upcoming": self.among(language.UPCOMING),
            "light": self.among(language.LIGHT),
            "ranking": self._ranking,
        }

    def direction(self, of_moments: bool) -> int:
        """1 if it wants the greatest or latest, -1 for the least or earliest, and 0 if it says neither."""
        language, ranking = self.language, self._ranking
        up, down = (language.LATEST, language.EARLIEST) if of_moments else (language.MOST, language.LEAST)
        intensifiers = self._exactly(language.INTENSIFIERS)
        ups, downs = (self._exactly(each) & ranking for each in (up, down))
        if downs or ups & ~intensifiers:
            return -1 if downs else 1
        is_known = self._exactly(f"{language.LATEST} {language.EARLIEST}") & ranking
        return int(bool(ranking) and not of_moments and not is_known)

    @cached_property
    def literals(self) -> list[Literal]:
        found = []
        for kind, pattern in _LITERAL.items():
            for each in pattern.finditer(self._plain):
                start, end = each.span()
                if kind == "number":  # what follows may be no unit
                    start, end = each.start("digits"), max(each.end("digits"), each.end("multiple"))
                covered = [self.words[at].span for at in places(self.within(start, end))]
                if covered and start <= covered[0][0] and covered[-1][1] <= end:  # the 14 of TL-14 is none
                    found.append(self._related(Literal(kind, each, self.within(start, end)), each.start(), end))
        found += [self._related(Literal("period", each, self.within(*each.span)), *each.span) for each in self._dates]
        dated = union(each.words for each in found if each.kind == "period")
        for at, word in enumerate(self.words):
            if not word.is_stop and not dated >> at & 1 and word.key in MONTHS:
                first = self.question.today.replace(month=MONTHS.index(word.key) + 1, day=1)
                period = Period.around(first, "month", True)
                found.append(self._related(Literal("period", Dated(word.span, "stated", period), 1 << at), *word.span))
        return [*self._ranges(found), *found]

    @cached_property
    def parsed(self) -> list[ud.Word | None]:
        """Each word's place in the parse. Heads are places among these words, or -1."""
        (sentences,) = self.models.parser.parse([self.text])
        found: list[ud.Word | None] = [None] * len(self.words)
        for sentence in sentences:
            covering = [places(self.within(each.start, each.end)) for each in sentence.words]
            for each, covered in zip(sentence.words, covering, strict=True):
                head = covering[each.head][-1] if each.head >= 0 and covering[each.head] else -1
                for at in covered:
                    found[at] = found[at] or replace(each, head=head)
        return found

    @cached_property
    def asking(self) -> Mask:
        return self.saying("|".join(self.language.ASKING.split()))

    @cached_property
    def focus(self) -> Mask:
        """The words that say what is asked for: "which [shelf]", "how many [paid orders]", "what is the [price] of"."""
        opening = self.asking | self.cues["counting"]
        passed = opening | self.cues["ranking"] | self.cues["adding"] | self._exactly(self.language.BEFORE_THE_FOCUS)
        nominal = self.tagged("NOUN", "ADJ") | self.among(self.language.ROWS)
        nominal |= opening << 1 & self.content & mask_of(word.sense.names for word in self.words)
        following = range(places(opening)[0] if opening else 0, len(self.words))
        run = takewhile(lambda at: (nominal & ~passed) >> at & 1, dropwhile(lambda at: passed >> at & 1, following))
        return union(1 << at for at in run)

    @cached_property
    def content(self) -> Mask:
        return mask_of(not word.is_stop for word in self.words)

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.models.vectors.embed([word.text for word in self.words])

    @cached_property
    def _ranking(self) -> Mask:
        """Superlatives, and comparatives that compare with no value."""
        language = self.language
        intensifiers = self._exactly(language.INTENSIFIERS)
        listed = self._exactly(f"{language.MOST} {language.LEAST} {language.LATEST} {language.EARLIEST}")
        if language is russian:
            listed &= mask_of(map(_is_russian_degree, self.words)) | self._exactly(russian.ALWAYS_RANKING)
        else:
            listed |= self.saying(r"\w{3,}est") & mask_of(not word.sense.names for word in self.words)
        following = (intensifiers | self._exactly(language.DIMINISHERS)) << 1 & (1 << len(self.words)) - 1
        relating = union(each.relating for each in self.literals)
        return (listed | intensifiers | following) & ~relating

    def _exactly(self, listed: str) -> Mask:
        return self.among(listed) if self.language is russian else self.saying("|".join(listed.split()))

    def _keys(self, found: re.Match[str]) -> frozenset[str]:
        keys = {key(found[0]), *(inflected_stems(fold(found[0])) if found[0].isalpha() else ())}
        keys.update(joined for (start, end), joined in compounds(self.text) if start <= found.start() < end)
        days = (each for each in self._dates if each.form == "day" and each.span[0] <= found.start() < each.span[1])
        return frozenset(keys).union(WEEKDAYS[each.period.first.weekday()] for each in days)

    def _denied(self, word: str) -> frozenset[str]:
        found = re.fullmatch(rf"(?:{self.language.NEGATING_PREFIX})(\w{{4,}})", fold(word))
        return frozenset([key(found[1])] if found else ())

    def _is_stop(self, found: re.Match[str]) -> bool:
        """ "Size M", "in IT", "for May" and "ask Will" have none."""
        word, before = found[0], self._plain[: found.start()]
        if re.search(rf"\d(?:{self.language.NUMBER_ENDING})$", before + fold(word)):
            return True
        if fold(word) not in STOP_WORDS:
            return False
        is_marked = not word.islower() and not self.text.isupper() and not self.text.istitle() and word != "I"
        is_in_a_title = len(word) > 1 and self.text[found.end() :].lstrip()[:1].isupper()  # "The Salt Road"
        if is_marked and ((before.rstrip()[-1:].isalnum() and not is_in_a_title) or (word.isupper() and len(word) > 1)):
            return False
        return not re.search(rf"\b(?:{self.language.NO_STOP_WORD})$", before + fold(word))

    def _related(self, literal: Literal, start: int, end: int) -> Literal:
        before, after = self._plain[:start], self._plain[end:]
        spans = [
            (found.span(), relation)
            for relation, pattern in self.language.BOUNDS.items()
            if (found := re.search(rf"(?<!\w)(?:{pattern}) ?(?:the |an? )?$", before))
        ] or [
            ((end + found.start(1), end + found.end()), relation)
            for relation, pattern in self.language.BOUNDS_AFTER.items()
            if (found := re.match(rf"(?: \w+)?? ?({pattern})(?!\w)", after))
        ]
        if not spans:
            return literal
        span, relation = min(spans)
        return replace(literal, relation=relation, relating=self.within(*span))

    def _ranges(self, literals: list[Literal]) -> Iterator[Literal]:
        opening, joining = self.language.BETWEEN
        for lower in literals:
            for upper in (each for each in literals if each.words > lower.words and not each.words & lower.words):
                first, last = self.words[places(lower.words)[0]], self.words[places(lower.words)[-1]]
                between = self._plain[last.span[1] : self.words[places(upper.words)[0]].span[0]]
                opened = re.search(rf"\b(?:{opening}) \W?$", self._plain[: first.span[0]])
                if opened and re.fullmatch(rf"(?: \w+)? ?(?:{joining}) ?\W?", between):
                    relating = self.within(opened.start(), opened.end() - 1)
                    yield Literal(lower.kind, lower.value, lower.words | upper.words, "=", relating, upper)


def mask_of(flags: Iterable[object]) -> Mask:
    return sum(1 << at for at, flag in enumerate(flags) if flag)


def union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


def places(mask: Mask) -> list[int]:
    return [at for at in range(mask.bit_length()) if mask >> at & 1]


def _is_russian_degree(word: Word) -> bool:
    return any({"COMP", "Supr"} & each.tag.grammemes for each in analyser().parse(word.text))


@cache
def _spelled(listed: str) -> frozenset[str]:
    return frozenset(map(entry, listed.split()))
