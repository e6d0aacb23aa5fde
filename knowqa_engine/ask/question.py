"""A question as every later step sees it."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise

from knowqa_engine.ask.spelling import Speller, spelled_out
from knowqa_engine.language.codes import codes
from knowqa_engine.language.dates import Dated, dates_in
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.en import asking as english_asking
from knowqa_engine.language.en import interrogatives as english
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.labels import task_of, wants_a_list
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.persons import is_personal
from knowqa_engine.language.polarity import negations
from knowqa_engine.language.ru import asking as russian_asking
from knowqa_engine.language.ru import interrogatives as russian
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import STOP_WORDS, terms, terms_in_place, words
from knowqa_engine.language.tree import GRAMMARS

_NAME = re.compile(r"(?<=[\w,] )[A-ZА-ЯЁ][a-zа-яё][^\W\d_]*\b(?!-?\d)")  # "HR" and "PDF" are no names
_MARK = re.compile(r"(?<=[!?])\s+")  # it ends a sentence before a small letter too
_WANTS_A_DATE = re.compile(f"{english_asking.WANTS_A_DATE}|{russian_asking.WANTS_A_DATE}", re.IGNORECASE)
_WANTS_MESSAGES = re.compile(f"{english_asking.WANTS_MESSAGES}|{russian_asking.WANTS_MESSAGES}", re.IGNORECASE)
_WANTS_SEVERAL = re.compile(f"{english_asking.SEVERAL}|{russian_asking.SEVERAL}", re.IGNORECASE | re.VERBOSE)
_DATE = re.compile(f"{english_asking.DATE}|{russian_asking.DATE}", re.IGNORECASE)
_WHEN = re.compile(russian_asking.WHEN, re.IGNORECASE)
_CLAUSE = re.compile(r"[,;:]\s| [-–—] ")


@dataclass(frozen=True)
class Question:
    text: str  # with its typos mended
    wording: str  # and with its acronyms spelled out, for search
    asker: str | None = None
    is_mended: bool = False
    today: date = field(default_factory=date.today)  # in the memory's time zone
    acronyms: tuple[tuple[str, str], ...] = ()  # those in `wording`, each with what it stands for
    says_date: bool = False  # as it was typed, so a weekday is not enough

    @cached_property
    def language(self) -> str:
        return question_language(self.text)

    @cached_property
    def asking(self) -> str:
        """The sentence that asks. Any others give the circumstances."""
        parts = (part[slice(*span)] for part in _MARK.split(self.text) for span in sentence_spans(part))
        sentences = [each for each in parts if words(each)] or [self.text]
        return next((each for each in reversed(sentences) if each.endswith("?")), sentences[-1])

    @cached_property
    def kind(self) -> str:
        """A kind of `interrogatives`, or "how_to", "list", "polar", or "topic" for words that ask nothing."""
        clauses = [*_CLAUSE.split(self.asking), self.text]
        kinds = [kind for kind in map(_kind, clauses) if kind]
        if len(kinds) > 2 and kinds[0] == "when":  # "when I am ill, who do I tell?"
            return kinds[1]
        # Russian asks for yes or no with no change to a statement's words.
        return kinds[0] if kinds else "polar" if self.language == "ru" and len(words(self.asking)) > 3 else "topic"

    @property
    def wants_a_passage(self) -> bool:
        """Whether a phrase would be only a fragment of the answer."""
        return self.kind in ("how_to", "why", "polar")

    @property
    def may_be_polar(self) -> bool:
        """A short Russian one may be either: «Олегу можно орехи?», «Пароль от вайфая?»."""
        return self.kind == "polar" or (self.kind == "topic" and len(self.terms) > 1 and self.language == "ru")

    @cached_property
    def wants_a_time(self) -> bool:
        return self.kind == "when" or bool(_WANTS_A_DATE.search(self.asking))

    @cached_property
    def wants_several(self) -> bool:
        return self.kind == "list" or bool(_WANTS_SEVERAL.search(self.asking))

    @cached_property
    def wanted_messages(self) -> list[str]:
        """The person, if any, and the topic of "what did Olga say about the move?". Empty for other questions."""
        found = _WANTS_MESSAGES.fullmatch(self.asking)
        return [each for each in found.groups() if each] if found else []

    @cached_property
    def offers_choices(self) -> bool:
        return _offers_choices(words(self.asking))

    @cached_property
    def period(self) -> Dated | None:
        """The time that it asks about. Beside a calendar date, "last weekend" is not counted from today."""
        named = (each for each in dates_in(self.asking, self.today) if each.form not in ("weekday", "vague"))
        return max(named, key=lambda each: each.form == "stated", default=None)

    @cached_property
    def is_personal(self) -> bool:
        return is_personal(self.text)

    def spoken(self, text: str) -> str:
        """Its words after the name of whoever says "I" in them, as a reader of messages is shown them."""
        return f"{self.asker}: {text}" if self.asker and self.is_personal else text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def neighbours(self) -> list[tuple[str, str]]:
        """Each two terms that stand side by side, with "" for a stop word."""
        return list(pairwise(terms_in_place(self.asking)))

    @cached_property
    def codes(self) -> frozenset[str]:
        """Those of the circumstances count unless it has its own: "I have order AB-7. Where is it?"."""
        return frozenset(dict(codes(self.asking)) or dict(codes(self.text)))

    @cached_property
    def names(self) -> frozenset[str]:
        """The terms that it writes with a capital."""
        return frozenset(terms(" ".join(_NAME.findall(self.asking))))

    @cached_property
    def is_negated(self) -> bool:
        return negations(self.asking) % 2 == 1


def understand(text: str, asker: str | None, speller: Speller, today: date) -> Question:
    mended = speller.mended(text)
    plain, says_date = _WHEN.sub("когда", mended), bool(_DATE.search(mended))
    acronyms = speller.acronyms(plain)
    wording = spelled_out(plain, acronyms)
    return Question(plain, wording, asker, mended != text, today, tuple(acronyms.items()), says_date)


def _offers_choices(said: list[str]) -> bool:
    return any(not grammar.alternatives.isdisjoint(said) for grammar in GRAMMARS.values())


def _kind(clause: str) -> str | None:
    said = words(clause)
    kind, place = next(iter(interrogatives(said)), (None, slice(0)))
    if said and (_is_auxiliary(said[0]) or russian.POLAR in said[: place.start]) and not _is_request(said):
        return "which" if _offers_choices(said) else "polar"
    if task_of(clause) is not None and kind in (None, "how", "what"):
        return "how_to"
    if kind == "name" or (kind in ("what", "which") and wants_a_list(clause)):
        return "list"
    following = "".join(said[place.stop :][:1])
    is_measure = kind == "how" and following.isascii() and following not in STOP_WORDS  # "how deep"
    return "extent" if is_measure else kind


def _is_auxiliary(word: str) -> bool:
    return lemma(word) in english.POLAR.split() if word.isascii() else word in russian.MODALS.split()


def _is_request(said: list[str]) -> bool:
    """Such as "do you know where the key is?", which wants no yes or no."""
    return bool(re.match(english.REQUEST, " ".join(said)))
