"""Whether a passage, a question or a message is English or Russian."""

import re

from knowqa_engine.language.en import words as english
from knowqa_engine.language.ru import words as russian
from knowqa_engine.language.terms import words

_CYRILLIC = re.compile(r"(?<!\S)\W*[а-яё]", re.IGNORECASE)
_LATIN = re.compile(r"(?<!\S)\W*[a-z]", re.IGNORECASE)
_LETTER = re.compile(r"[a-zа-яё]", re.IGNORECASE)
_LATIN_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")


def language_of(text: str) -> str:
    """By script, leaning to Russian: it often holds Latin names and codes, and English seldom holds Cyrillic."""
    if text.isascii():
        return "en"
    return "ru" if 2 * len(_CYRILLIC.findall(text)) >= max(1, len(_LATIN.findall(text))) else "en"


def question_language(question: str) -> str:
    """By its first function word, since most of a question may be a foreign name."""
    for word in words(_LATIN_ACRONYM.sub("", question)):  # "IT" and "US" would pass for function words
        if len(word) == 1 or word in ("the", "of"):  # these stand in names too: "Петр I", "The Beatles"
            continue
        if word in russian.STOP_WORDS:
            return "ru"
        if word in english.STOP_WORDS:
            return "en"
    return language_of(question)


def message_language(message: str) -> str | None:
    """The language to reply in. None if the message has no letters of either, so that the user's locale can decide."""
    return question_language(message) if _LETTER.search(message) else None
