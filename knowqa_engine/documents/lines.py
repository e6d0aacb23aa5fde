"""Characters and lines: cleans text, and tells a wrapped line from one that its author ended."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from knowqa_engine.language.en import hyphens as english
from knowqa_engine.language.ru import hyphens as russian
from knowqa_engine.language.segment import Span, sentence_spans

SOFT_HYPHEN = "\xad"
BULLETS = "•◦▪■●○‣·∙▶►✓✔☐☑☒\uf0a7\uf0b7\uf0d8"  # the last three are Word's, from symbol fonts
TICKED = re.compile(r"[☑☒⊠🗹🗷\uf0fd\uf0fe]\ufe0f?|(?<!\S)\[[xXхХvV✓✔]\](?![^\s,;])")
BOX = re.compile(rf"{TICKED.pattern}|[☐□❑\uf06f\uf0a8]|(?<!\S)\[[ _]\](?![^\s,;])")
ITEM = re.compile(
    rf"(?:[{BULLETS}]\s*|(?:[-–*+]|\[[ xX]\]|\(?\d{{1,3}}[.)]|\(?[a-zа-я]\)|(?:Step|Шаг) \d+[.:])\s+)(?=\S)"
)
FIELD = re.compile(r"(?P<key>[^\s:](?:[^\s:]*[ ]){0,4}[^\s:]*) ?: +(?P<value>\S.*)")
_MAX_FIELD_CHARS = 160
_STOP = re.compile(r"""[.!?…:]["'”’»)\]]*$""")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ADDRESS = re.compile(r"[@_\d]|://|^\W*/\w|\w\.[a-zа-я]{2}")  # or a file's name, or a code
_BROKEN_EMAIL = re.compile(r"\w@(?:[\w-]+\.)?$")
_SECRET = re.compile(r"(?i)\b(?:pass(?:word|phrase|code)|login|username|ssid|парол[ья]|логин)(?::| is| [-–—])? \S+$")
_BROKEN_WORD = re.compile(r"(?:\w+-)*\w+(?=[-‐]$)")
_BROKEN_PATH = re.compile(r"/(?:\S*/|/\S*\.)$")
_PATH_REST = re.compile(r"[a-z][\w-]*[./]\w")
_WORD = re.compile(r"\w+(?:-\w+)*")
_HYPHENATED = re.compile(f"{english.HYPHENATED}|{russian.HYPHENATED}", re.VERBOSE)


def clean(text: str) -> str:
    """The text as a person would type it: no ligatures, invisible characters, doubled spaces or empty lines."""
    flat = text.replace("\n", " ")
    if not (flat.isascii() and flat.isprintable()):
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    elif "  " not in f" {flat} ":
        return text
    return "\n".join(filter(None, map(one_line, text.split("\n"))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def clean_line(line: str) -> str:
    """Like `clean`, but a final soft hyphen stays, for `Unwrapper` to see."""
    return clean(line) + SOFT_HYPHEN * line.rstrip().endswith(SOFT_HYPHEN)


def ends_sentence(line: str) -> bool:
    return bool(_STOP.search(line[-6:]))


def fields(text: str, is_row: bool = False) -> Iterator[tuple[Span, str, Span]]:
    """The span, key and value's span of each "Key: value" line. In a row every line is one, if only of a value."""
    for line in re.finditer(r".+", text) if is_row or ": " in text else ():
        if is_row:
            key, colon, _ = line[0].partition(": ")
            yield line.span(), key if colon else "", (line.start() + (len(key) + 2 if colon else 0), line.end())
        elif len(line[0]) <= _MAX_FIELD_CHARS:
            marker = ITEM.match(text, *line.span())
            field = FIELD.fullmatch(text, marker.end() if marker else line.start(), line.end())
            if field and len(sentence_spans(field["value"])) == 1:
                yield line.span(), field["key"], field.span("value")


def is_wrapped(opening: str, line: str, following: str, full: bool) -> bool:
    """Whether `following` goes on from `line`, in a run that began with `opening`. A `full` line had no room left."""
    if ITEM.match(following) and (not full or ends_sentence(line) or ITEM.match(opening) or following[0] in BULLETS):
        return False
    if FIELD.match(following) and (not full or (FIELD.match(line) and not following[0].islower())):
        return False
    if line.endswith("?") and line == opening and not following[0].islower():
        return False
    if full or line.endswith((",", "-", SOFT_HYPHEN)):
        return True
    return following[0].islower() and line.count(" ") >= 3 and not ends_sentence(line)


class Unwrapper:
    """Joins wrapped lines. How the document spells a word elsewhere says whether a final hyphen is real."""

    def __init__(self, document: str) -> None:
        self._document = document

    @cached_property
    def _words(self) -> frozenset[str]:
        unbroken = re.sub(r"[-‐\xad]\s*\n\s*\w+", "_", self._document.lower())
        return frozenset(word for token in set(unbroken.split()) for word in _WORD.findall(token))

    def before(self, line: str, following: str) -> str:
        """`line` with the ending that joins it to `following`: a space, its hyphen or nothing."""
        if line.endswith(SOFT_HYPHEN):
            return line[:-1]
        if _BROKEN_PATH.search(line[-80:]) and _PATH_REST.match(following):
            return line
        if "@" in line and _BROKEN_EMAIL.search(line[-80:]) and following[:1].islower():
            return line
        head = line.endswith(("-", "‐")) and _BROKEN_WORD.search(line[-60:])
        if not head or not (tail := _WORD.match(following)):
            return line + " "
        is_literal = _ADDRESS.search(line.rpartition(" ")[2] + following.partition(" ")[0]) or _SECRET.search(line)
        return line if is_literal or self._is_hyphenated(head[0], tail[0]) else line[:-1]

    def _is_hyphenated(self, head: str, tail: str) -> bool:
        if not (head[-1] + tail[0]).isalpha() or head[-1].isupper() != tail[0].isupper():
            return True
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return True
        if head + tail in self._words:
            return False
        both_are_words = min(len(head), len(tail)) > 3 and head in self._words and tail in self._words
        return both_are_words or "-" in head + tail or bool(_HYPHENATED.fullmatch(f"{head}-{tail}"))
