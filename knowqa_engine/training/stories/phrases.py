"""Noun phrases that take the form a template asks for: `{thing:accs}`, `{place:at}`, `{person:~положил}`."""

from dataclasses import dataclass
from functools import cache
from typing import Any

_RUSSIAN_PREPOSITIONS = {
    "в": {"at": "в loct", "to": "в accs", "into": "в accs", "from": "из gent"},
    "на": {"at": "на loct", "to": "на accs", "into": "на accs", "from": "с gent"},
    "под": {"at": "под ablt", "to": "под accs", "into": "под accs", "from": "из-под gent"},
    "за": {"at": "за ablt", "to": "за accs", "into": "за accs", "from": "из-за gent"},
    "у": {"at": "у gent", "to": "к datv", "into": "у gent", "from": "от gent"},
}
_RUSSIAN_HE = {"plur": "они", "femn": "она", "neut": "оно"}
_RUSSIAN_I = {"": "я", "gent": "меня", "datv": "мне", "accs": "меня", "ablt": "мной", "loct": "мне"}


@dataclass(frozen=True)
class English:
    words: str
    article: str = ""  # "the", "my", "Ben's"...
    preposition: str = "in"

    def __format__(self, form: str) -> str:
        if self.words == "I":
            return {"obj": "me", "own": "my", "is": "I am", "has": "I have"}.get(form, "I")
        whole = f"{self.article} {self.words}".strip()
        return {
            "bare": self.words,
            "new": f"{self.article} new {self.words}".strip(),
            "old": f"{self.article} old {self.words}".strip(),
            "previous": f"{self.article} previous {self.words}".strip(),
            "current": f"{self.article} current {self.words}".strip(),
            "short": f"the {self.words.split()[-1]}",
            "own": f"{whole}'s",
            "is": f"{whole} is",
            "has": f"{whole} has",
            "at": f"{self.preposition} {whole}".strip(),
            "into": f"{self.preposition} {whole}".strip(),
            "to": f"to {whole}",
            "from": f"from {whole}",
        }.get(form, whole)


@dataclass(frozen=True)
class Russian:
    """`words` are in the nominative. Those up to the first noun, and `article`, are inflected."""

    words: str
    article: str = ""  # "мой", "наш"
    preposition: str = "в"

    def __format__(self, form: str) -> str:
        if form.startswith("~"):  # a word that agrees with this phrase
            if form == "~он":
                return next((word for key, word in _RUSSIAN_HE.items() if key in self._agreement), "он")
            return _inflected(form[1:], self._agreement)
        if self.words == "я":
            return _RUSSIAN_I[form]
        if form == "it":
            return "их" if "plur" in self._agreement else "ее" if "femn" in self._agreement else "его"
        if form == "when":
            return f"{self.preposition} {self:accs}".strip()
        if form in _RUSSIAN_PREPOSITIONS["в"]:
            preposition, case = _RUSSIAN_PREPOSITIONS[self.preposition][form].split()
            return f"{preposition} {self:{case}}"
        if form == "short":
            return self.words.split()[self._head]
        words, head = self.words.split(), self._head
        wanted = frozenset({form or "nomn"})
        agreement = self._agreement | wanted | ({"inan"} if form == "accs" and "femn" not in self._agreement else set())
        modifiers = [_inflected(word, agreement) for word in (*self.article.split(), *words[:head])]
        return " ".join([*modifiers, _inflected(words[head], wanted), *words[head + 1 :]])

    @property
    def _head(self) -> int:
        return next((number for number, word in enumerate(self.words.split()) if _parse(word).tag.POS != "ADJF"), 0)

    @property
    def _agreement(self) -> frozenset[str]:
        tag = _parse(self.words.split()[self._head]).tag
        return frozenset({"plur"} if tag.number == "plur" else {"sing", tag.gender or "masc"} - {"ms-f"})


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@cache
def _parse(word: str) -> Any:
    parses = _analyzer().parse(word)
    return next((parse for parse in parses if parse.tag.case in ("nomn", None)), parses[0])


@cache
def _inflected(word: str, grammemes: frozenset[str]) -> str:
    parse = None
    if word.isalpha():
        parse = _parse(word).inflect(set(grammemes)) or _parse(word).inflect(grammemes - {"inan"})
    return word if parse is None else parse.word.capitalize() if word.istitle() else parse.word
