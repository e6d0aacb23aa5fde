"""Bytes to passages with their place."""

from knowqa_engine.documents.formats import read_as_text, suffix_of
from knowqa_engine.documents.isolation import read_isolated
from knowqa_engine.documents.limits import MAX_FILE_BYTES, Refusal, require_megabytes_within
from knowqa_engine.documents.passage import Contents, Passage, Place, Progress
from knowqa_engine.errors import UnreadableDocument

__all__ = ["MAX_FILE_BYTES", "Contents", "Passage", "Place", "Progress", "read_file", "read_text"]


def read_file(data: bytes, name: str, progress: Progress | None = None) -> Contents:
    """Reads a file of any supported format in a child process. The result has at least one passage."""
    try:
        if not data:
            raise Refusal("it is empty. Check that it was saved or downloaded in full.")
        require_megabytes_within(len(data), MAX_FILE_BYTES)
        contents = read_isolated(data, suffix_of(name), progress)
        if not contents.passages:
            advice = " ".join(contents.warnings) or "Check that it is the right file."
            raise Refusal(f"it has no text. {advice}")
    except Refusal as refusal:
        raise UnreadableDocument(f"Cannot read {name}: {refusal}") from None
    return contents


def read_text(text: str) -> Contents:
    """Reads plain text or Markdown in this process. Blank text has no passages."""
    try:
        return read_as_text(text)
    except Refusal as refusal:
        raise UnreadableDocument(f"Cannot read the text: {refusal}") from None
