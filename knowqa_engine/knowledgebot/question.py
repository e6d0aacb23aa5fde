"""A question as words that can be compared with mentions. Lemmas depend on the form alone, so it needs no parse."""

from knowqa_engine.knowledgebot.encoding import QuestionWord
from knowqa_engine.knowledgebot.openie.mentions import person
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.persons import FIRST_PERSON
from knowqa_engine.language.tokens import token_spans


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
