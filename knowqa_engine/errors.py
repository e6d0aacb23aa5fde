"""Errors that a user can cause. Each message names the cause and the remedy."""


class KnowqaError(Exception):
    """The base of every error that a user can cause."""


class InvalidInput(KnowqaError):
    """A question, fact, name or option is empty, too long or unknown."""


class UnreadableDocument(KnowqaError):
    """A file could not be turned into text. The memory is as it was."""


class NotFound(KnowqaError):
    """The memory holds no such document or fact."""


class AmbiguousName(KnowqaError):
    """Several documents have this name, so it does not say which one is meant."""


class ModelUnavailable(KnowqaError):
    """A model could not be downloaded or loaded."""


class DatabaseUnavailable(KnowqaError):
    """The database could not be opened, read or written."""


class InvalidSettings(KnowqaError):
    """A `KNOWQA_*` setting is missing or malformed."""


class MemoryFull(KnowqaError):
    """A write would take a memory past its size limit. The memory is as it was."""


class EngineUnavailable(KnowqaError):
    """A remote engine could not be reached, or is overloaded. The same call may work later."""
