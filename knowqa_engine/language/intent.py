"""Whether a chat message asks something, tells something or is small talk."""

import re
from functools import cache
from typing import Literal

from knowqa_engine.language.en import talk as english
from knowqa_engine.language.ru import talk as russian
from knowqa_engine.limits import MAX_QUESTION_CHARS

Intent = Literal["question", "statement", "small_talk", "unsure"]

# A question mark inside a quotation or an address asks nothing.
_QUOTED = re.compile(r"""["“«][^"“”«»]*["”»]|\bhttps?://\S*[^\s.?!]""")
# The stop after an initial ends no sentence.
_SENTENCE = re.compile(r"(.+?)([.!]*[?？][.!?？]*|(?<!\b\w)[.!]+(?=\s)|[.!]*$)", re.MULTILINE)
_TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|[,:](?= +\w)")
_SPELLING = str.maketrans("ё’", "е'")


def intent_of(message: str) -> Intent:
    if len(message) > MAX_QUESTION_CHARS:
        return "statement"
    text = _QUOTED.sub(lambda quoted: quoted[0].replace("?", ""), message).lower().translate(_SPELLING)
    sentences = [(" ".join(_TOKEN.findall(words)), end) for words, end in _SENTENCE.findall(text)]
    sentences = [(said, end) for words, end in sentences if (said := _skip("PLEASANTRIES", words))]
    if not sentences:
        return "small_talk"
    if any("?" in end or "？" in end for _, end in sentences):
        return "question"
    (first, end), *others = sentences
    # A lone word states nothing, so it is something to look up.
    if not (end or others) and (first.isalpha() or _pattern("FOLLOW_UP").fullmatch(first)):
        return "question"
    # Without a question mark, a sentence in the middle of a longer text is not what the message is for.
    return "question" if _asks(*sentences[0]) or _asks(*sentences[-1]) else "statement"


def _asks(sentence: str, end: str) -> bool:
    sentence = _skip("PLEASANTRIES", _skip("OPENERS", sentence))
    if _pattern("TELLS").search(sentence):
        return False
    return bool(_pattern("ASKS").search(sentence) or (not end and _pattern("MAY_ASK").search(sentence)))


def _skip(kind: str, sentence: str) -> str:
    while skipped := _pattern(kind, r"(?:\ [,:])?(?:\ |$)").match(sentence):
        sentence = sentence[skipped.end() :]
    return sentence


@cache
def _pattern(kind: str, then: str = "") -> re.Pattern[str]:
    """The two alphabets keep the languages' patterns apart. They are compiled on first use, to keep imports fast."""
    return re.compile(f"(?:{getattr(english, kind)}|{getattr(russian, kind)}){then}", re.VERBOSE)
