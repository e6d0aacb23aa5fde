"""Open information extraction: the paper's symbolic knowledge module, as rules over Universal Dependencies."""

from knowqa_engine.knowledgebot.openie.extraction import extract
from knowqa_engine.knowledgebot.openie.mentions import question_words

__all__ = ["extract", "question_words"]
