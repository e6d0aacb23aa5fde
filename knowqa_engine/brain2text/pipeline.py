"""From a question to an answer, through the paper's seven models."""

from collections.abc import Sequence

from knowqa_engine.answer import Answer
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import phrase_terms
from knowqa_engine.models import Models


def answer(question: str, asker: str | None, knowledge: Sequence[Knowledge], models: Models) -> Answer:
    """The MLSU that holds all of the question's terms, composed."""
    terms = phrase_terms(question.rstrip("?"))
    for each in knowledge:
        if found := each.mlsus.having(terms):
            key, statement = max(found), each.statement(*max(found)[:2])
            composer = each.composer(key, models.settings.brain2text_training)
            sentence = composer.compose(key, statement.sentence, statement.mlsus[key[2]]).sentence
            citation = each.episode(key[0]).cite(statement.sentence.start, statement.sentence.end)
            return Answer(sentence, sentence, 1 / (1 + len(found)), "brain2text", (citation,))
    return Answer(None, pipeline="brain2text", refusal="not_found")
