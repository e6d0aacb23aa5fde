"""The forms in which the words of a question, a header and a cell are compared."""

import re

from knowqa_engine.language.codes import plain
from knowqa_engine.language.dates import CALENDARS
from knowqa_engine.language.en import querying as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import querying as russian
from knowqa_engine.language.terms import STOP_WORDS, terms

# An address, a code, a number, a word or a sign.
TOKEN = re.compile(
    r"[\w.+-]+@[\w.-]*\w|https?://\S*\w|[^\W\d_]{1,6}-?\d[^\W_]*(?:[-./]\d[^\W_]*)*|\d+(?:[.,:/-]\d+)*"
    r"|[^\W\d_]+|[%£$€₽№#]"
)
WEEKDAYS = [f"{number} weekday" for number in range(7)]

MONTHS = [f"{number} month" for number in range(12)]
_SHORT = {
    short: name
    for each in (english, russian)
    for shorts, names in ((each.SHORT_MONTHS, MONTHS), (each.SHORT_WEEKDAYS, WEEKDAYS))
    for spelled, name in zip(shorts.split(), names, strict=True)
    for short in spelled.split("/")
}
_FULL = {
    "".join(terms(word)): name
    for each in CALENDARS.values()
    for spelled, names in ((each.MONTHS, MONTHS), (each.MONTHS_OF_A_DAY, MONTHS), (each.WEEKDAYS, WEEKDAYS))
    for word, name in zip(spelled, names, strict=True)
    if terms(word)
}
_COMPOUND = re.compile(r"([^\W\d_]+)-([^\W\d_]+)")
_CODE_NUMBER = re.compile(r"(?<=[^\W\d]-)\d{3,}\b|(?<=[^\W\d])\d{3,}\b")


def key(word: str) -> str:
    """A stem or a plain code. All names of one weekday or month have one key."""
    if not word.isalpha():
        return plain(word)
    stem = "".join(terms(word)) or fold(word)
    return _SHORT.get(word.lower()) or _FULL.get(stem, stem)


def keys_of(label: str) -> list[str]:
    """Of a cell or a header. A stop word counts if it is in capitals or there is no other: "size M", "To"."""
    found = TOKEN.findall(label)
    return [key(word) for word in [each for each in found if each.isupper() or fold(each) not in STOP_WORDS] or found]


def other_keys(label: str) -> list[str]:
    """By which it may be asked for too: "wifi" for "Wi-Fi", and "1002" for "AB-1002"."""
    return [*(joined for _, joined in compounds(label)), *_CODE_NUMBER.findall(label)]


def compounds(text: str) -> list[tuple[tuple[int, int], str]]:
    return [(found.span(), key(found[1] + found[2])) for found in _COMPOUND.finditer(text)] if "-" in text else []
