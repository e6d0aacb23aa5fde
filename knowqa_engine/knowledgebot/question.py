"""A question as words that can be compared with mentions. Lemmas depend on the form alone, so it needs no parse."""

from knowqa_engine.knowledgebot.encoding import QuestionWord
from knowqa_engine.knowledgebot.openie.mentions import person
from knowqa_engine.language.en.grammar import GRAMMAR as ENGLISH
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.ru.grammar import GRAMMAR as RUSSIAN
from knowqa_engine.language.tokens import token_spans

FIRST_PERSON = ENGLISH.first_person | RUSSIAN.first_person


def question_words(question: str, asker: str | None) -> list[QuestionWord]:
    """The asker's name stands in for "I", "me" and "my"."""
    words: list[QuestionWord] = []
    for start, end in token_spans(question, 0, len(question)):
        form = fold(question[start:end])
        if form in FIRST_PERSON or lemma(form) in FIRST_PERSON:
            words += [(form, base) for base in person(asker).lemmas]
        elif any(map(str.isalnum, form)):
            words.append((form, lemma(form)))
    return words


def is_personal(question: str) -> bool:
    """Whether it says "I", "me" or "my"."""
    return any(base == "i" for _, base in question_words(question, None))
