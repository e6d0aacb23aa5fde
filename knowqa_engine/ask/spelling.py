"""Respells a question in a memory's own words: typos, chat shorthand, identifiers and acronyms."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowqa_engine.language.codes import plain
from knowqa_engine.language.en import asking as english
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.ru.forms import is_known
from knowqa_engine.language.terms import STOP_WORDS
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.language.vocabulary import Vocabulary

LONG_WORD = 8  # letters; past this it may have two slips, and a name is seldom one slip from another

_SHORTHAND = english.SHORTHAND | russian.SHORTHAND
_SECTION = re.compile(rf"(?i)\b(?:{english.SECTION}|{russian.SECTION}) ([\d.]*\d)")
_WHAT_IT_SAYS = re.compile(rf"(?i)(?:{english.WHAT_IT_SAYS}|{russian.WHAT_IT_SAYS})[.?]?")
_WORD = re.compile(r"(?<![\w'’@./-])\w+(?![\w'’@/-]|\.\w)")
_IDENTIFIER = re.compile(r"(?<![\w-])[^\W\d_]+[- ]?\d[\w./-]*(?<=\w)")


@dataclass(frozen=True)
class Speller:
    vocabularies: Sequence[Vocabulary]
    dictionary: Callable[[], WordVectors]  # loaded when a word is first in doubt

    def mended(self, text: str) -> str:
        """A section's number becomes its heading, and "what does section 2.2 say?" that heading alone."""
        headed = _SECTION.sub(self._heading, text)
        if headed != text and (framed := _WHAT_IT_SAYS.fullmatch(headed)):
            return framed[1] or framed[2]
        text = headed
        return _WORD.sub(self._word, _IDENTIFIER.sub(self._identifier, text))

    def acronyms(self, text: str) -> dict[str, str]:
        """What each stands for, of those that the memory defines and the text has in just one of the two forms."""
        known = {
            key: name for each in self.vocabularies for key, names in [*each.acronyms.items()] for name in [*names]
        }
        said = set(map(fold, _WORD.findall(text))) - STOP_WORDS
        return {
            key: name
            for key, name in known.items()
            if (key in said) != bool(name in text.lower() and _either(name).search(text))
        }

    def _heading(self, found: re.Match[str]) -> str:
        headings = {title for each in self.vocabularies for title in [*each.sections.get(found[1], ())]}
        return headings.pop() if len(headings) == 1 else found[0]

    def _identifier(self, found: re.Match[str]) -> str:
        if fold(found[0]).partition(" ")[0] in STOP_WORDS:  # "a 4 day week" is not about A4
            return found[0]
        code = plain(found[0])
        return min(chain(*([*each.identifiers.get(code, ())] for each in self.vocabularies)), default=found[0])

    def _word(self, found: re.Match[str]) -> str:
        typed, word = found[0], fold(found[0])
        is_name = not typed.islower() and (found.start() > 0 or typed.isupper())
        if is_name or word in STOP_WORDS or any(word in each.words for each in self.vocabularies):
            return typed
        if word in _SHORTHAND:
            return _SHORTHAND[word]
        if not word.isalpha() or len(word) < 3 or self._is_a_word(word):
            return typed
        return self._nearest(word) or typed

    def _is_a_word(self, word: str) -> bool:
        dictionary = self.dictionary()
        return word in dictionary or (lemma(word) in dictionary if word.isascii() else is_known(word))

    def _nearest(self, word: str) -> str | None:
        is_long = len(word) > LONG_WORD
        choices = [STOP_WORDS, *(each.words if len(word) >= LONG_WORD else each.common for each in self.vocabularies)]
        near = [
            (slips, sorted(other) != sorted(word), -self._count(other), other)  # swapped letters are the commonest slip
            for known in choices
            for other, slips, _ in process.extract(
                word, [*known], scorer=OSA.distance, score_cutoff=1 + is_long, limit=None
            )
            if _may_be_a_slip(word, other) and (slips == 1 or any(other in each.common for each in self.vocabularies))
        ]
        return min(near)[-1] if near else None

    def _count(self, word: str) -> int:
        return sum(each.words[word] for each in self.vocabularies)


def spelled_out(text: str, acronyms: Mapping[str, str]) -> str:
    """With both an acronym and what it stands for."""
    for acronym, name in acronyms.items():
        text = _either(name, acronym).sub(f"{name} ({acronym.upper()})".replace("\\", ""), text, count=1)
    return text


def _either(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, phrases))})\b")


def _may_be_a_slip(typed: str, meant: str) -> bool:
    """The first letter is seldom wrong, and a short word with another letter in it is another word."""
    if sorted(typed) == sorted(meant):
        return True
    return typed[0] == meant[0] and (len(typed) > 4 or len(meant) > len(typed) == 4)
