"""Short, cited answers from a memory of documents and told facts."""

from knowqa_engine import telemetry  # noqa: F401
from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.documents.passage import Place
from knowqa_engine.engine import Engine
from knowqa_engine.errors import (
    AmbiguousName,
    DatabaseUnavailable,
    EngineUnavailable,
    InvalidInput,
    InvalidSettings,
    KnowqaError,
    MemoryFull,
    ModelUnavailable,
    NotFound,
    UnreadableDocument,
)
from knowqa_engine.language.intent import intent_of
from knowqa_engine.memory import Memory
from knowqa_engine.opening import open_engine
from knowqa_engine.records import Access, AddedDocument, Chat, Document, Fact, UnansweredQuestion

Engine.open = staticmethod(open_engine)

__all__ = [
    "Access",
    "AddedDocument",
    "AmbiguousName",
    "Answer",
    "Chat",
    "Citation",
    "DatabaseUnavailable",
    "Document",
    "Engine",
    "EngineUnavailable",
    "Fact",
    "InvalidInput",
    "InvalidSettings",
    "KnowqaError",
    "Memory",
    "MemoryFull",
    "ModelUnavailable",
    "NotFound",
    "Pipeline",
    "Place",
    "UnansweredQuestion",
    "UnreadableDocument",
    "intent_of",
]
