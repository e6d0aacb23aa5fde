"""Whether a passage or a question is English or Russian."""

from knowqa_engine.language.en import words as english
from knowqa_engine.language.parser import language_of
from knowqa_engine.language.ru import words as russian
from knowqa_engine.language.terms import words


def passage_language(text: str) -> str:
    return "en" if text.isascii() else language_of(text)


def question_language(question: str) -> str:
    """By its first function word, since most of a question may be a foreign name."""
    for word in words(question):
        if len(word) == 1 or word in ("the", "of"):  # these stand in names too: "Петр I", "The Beatles"
            continue
        if word in russian.STOP_WORDS:
            return "ru"
        if word in english.STOP_WORDS:
            return "en"
    return passage_language(question)
