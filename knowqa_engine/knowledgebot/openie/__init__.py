"""Open information extraction: the paper's symbolic knowledge module, as rules over Universal Dependencies."""

from knowqa_engine.knowledgebot.openie.extraction import extract

__all__ = ["extract"]
