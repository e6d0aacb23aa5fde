"""The stems of all forms of a Russian word. A stemmer alone keeps день from дня, and люди from человек."""

from functools import cache
from typing import Any

from knowqa_engine.language.terms import terms

_UNUSUAL = frozenset({"Abbr", "Arch", "Dist", "Erro", "Infr", "Slng"})
_LONGEST_WORD = 40


def inflected_stems(word: str) -> set[str]:
    if word.isascii() or len(word) > _LONGEST_WORD:
        return set()
    parses = analyser().parse(word)
    lexemes = {each.normal_form: each for each in reversed(parses) if each.score >= parses[0].score / 2}
    forms = {form.word for each in lexemes.values() for form in each.lexeme if not _UNUSUAL & form.tag.grammemes}
    return set(terms(" ".join(forms)))


def is_known(word: str) -> bool:
    return bool(analyser().word_is_known(word))


@cache
def analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()
