"""Whether a sentence states or adds something, or only asks, wishes, supposes or passes it on."""

import re
from collections.abc import Set

from knowqa_engine.language.en import asking as english
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.ru import asking as russian
from knowqa_engine.language.terms import terms, words

_UNSTATED = re.compile(rf"\b(?:{english.UNSTATED}|{russian.UNSTATED})\b", re.IGNORECASE | re.VERBOSE)
_OPINION = re.compile(rf"\b(?:{english.OPINION}|{russian.OPINION})\b", re.IGNORECASE | re.VERBOSE)
_ADDING = re.compile(f"{english.ADDING}|{russian.ADDING}", re.IGNORECASE)
_OPENS_A_QUESTION = re.compile(rf"(?:{english.OPENS_A_QUESTION}|{russian.OPENS_A_QUESTION})\b", re.IGNORECASE)


def asks(sentence: str) -> bool:
    """In chats the question mark is often left out, and then so is the full stop."""
    if re.search(r"\?\W*$", sentence):
        return True
    opens = any(place.start == 0 and kind != "name" for kind, place in interrogatives(words(sentence)[:2]))
    return (opens or bool(_OPENS_A_QUESTION.match(sentence))) and not re.search(r"[.!]\W*$|[,:] ", sentence)


def is_stated(sentence: str) -> bool:
    return not (asks(sentence) or _UNSTATED.search(sentence))


def adds(sentence: str) -> bool:
    return bool(_ADDING.search(sentence))


def supposes(text: str, topic: Set[str]) -> bool:
    """Whether it marks an opinion or a wish before it comes to any of these terms: "I think the bonus is…"."""
    return _is_marked(_UNSTATED, text, topic)


def opines(text: str, topic: Set[str]) -> bool:
    """The same, for the marks that no fact has. "If it freezes, hold the button" supposes, and yet answers."""
    return _is_marked(_OPINION, text, topic)


def _is_marked(marks: re.Pattern[str], text: str, topic: Set[str]) -> bool:
    mark = marks.search(text)
    return mark is not None and topic.isdisjoint(terms(text[: mark.end()]))
