"""What columns commonly hold, and the words that name or ask for each such subject, from `language/*/subjects.txt`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.ru.forms import analyser
from knowqa_engine.tables.keys import key

WIDEST = ("thing", "person", "organisation", "place", "moment", "money", "measure", "period")
ROW_SUBJECTS = frozenset(("thing", "person"))  # what a row as a whole may be


@dataclass
class Sense:
    """The subjects that a word names, as "price" does, and those that it asks for, as "cheap" does."""

    names: set[str] = field(default_factory=set)
    cues: set[str] = field(default_factory=set)

    @property
    def subjects(self) -> set[str]:
        return self.names | self.cues


@dataclass(frozen=True)
class _Lexicon:
    broader: dict[str, list[str]]
    by_first_word: dict[str, list[tuple[list[str], str, bool]]]  # the rest of the phrase, its subject, is it a name


def broader(subjects: Iterable[str]) -> set[str]:
    return {each for subject in subjects for each in _lexicon().broader.get(subject, ())}


def are_rivals(ours: Set[str], theirs: Set[str]) -> bool:
    """Whether they are different sorts of one thing, as a start and an end are, or a mobile and an extension."""
    return bool(broader(ours) & broader(theirs) - broader(ours & theirs))


def entry(listed: str) -> str:
    """A word of a list. Russian ones are listed in their dictionary form, since short stems collide."""
    return key(listed) if listed.isascii() else listed


def spellings(word: str) -> set[str]:
    """The entries that it may be a form of."""
    if word.isascii() or not word.isalpha():
        return {key(word), key(lemma(word))}
    parses = analyser().parse(word := fold(word))
    return {word, *(fold(each.normal_form) for each in parses if each.score >= parses[0].score / 4)}


def senses(spelled: Sequence[Set[str]]) -> list[Sense]:
    """Of a run of words, given the `spellings` of each. A word of a name such as "shelf life" has no other sense."""
    found, of_phrases = [Sense() for _ in spelled], defaultdict[int, Sense](Sense)
    for start, forms in enumerate(spelled):
        for rest, subject, is_name in (each for form in forms for each in _lexicon().by_first_word.get(form, ())):
            places = range(start, start + 1 + len(rest))
            if places.stop <= len(spelled) and all(word in spelled[at] for at, word in enumerate(rest, start + 1)):
                for at in places:
                    sense = of_phrases[at] if rest and is_name else found[at]
                    (sense.names if is_name else sense.cues).add(subject)
    return [of_phrases.get(at, sense) for at, sense in enumerate(found)]


def names_by_subject(language: str) -> dict[str, list[str]]:
    return {subject: [each.replace("_", " ") for each in names] for subject, _, names, _ in _lines(language)}


@cache
def _lexicon() -> _Lexicon:
    lexicon = _Lexicon({}, defaultdict(list))
    for subject, wider, names, cues in (*_lines("en"), *_lines("ru")):
        lexicon.broader.setdefault(subject, wider)
        for at, phrase in enumerate((*names, *cues)):
            first, *rest = map(entry, phrase.split("_"))
            lexicon.by_first_word[first].append((rest, subject, at < len(names)))
    return lexicon


def _lines(language: str) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
    text = (files("knowqa_engine.language") / language / "subjects.txt").read_text(encoding="utf-8")
    for line in (each for each in text.splitlines() if not each.startswith("#")):
        head, _, phrases = line.partition(": ")
        (subject, _, wider), (names, cues) = head.partition(" < "), phrases.split("|")
        yield subject, wider.split(), names.split(), cues.split()
