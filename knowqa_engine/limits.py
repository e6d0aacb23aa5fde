"""What the engine accepts as a question, a fact, a name or an id."""

import re
import unicodedata

from knowqa_engine.errors import InvalidInput

MAX_QUESTION_CHARS = 1000
MAX_SEARCH_RESULTS = 50
MAX_FACT_CHARS = 4096
MAX_PARSED_CHARS = 100_000
MAX_NAME_CHARS = 500
MAX_ID = 2**63 - 1

# No SQL database stores all of these.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def checked(text: str, what: str, limit: int = MAX_NAME_CHARS) -> str:
    if len(text) > limit:
        raise InvalidInput(f"The {what} has {len(text):,} characters, and the limit is {limit:,}. Shorten it.")
    if _NOT_TEXT.search(text):
        raise InvalidInput(f"The {what} has a NUL or bytes that are not text. Send it as UTF-8.")
    return text


def filled(text: str, what: str, limit: int = MAX_NAME_CHARS) -> str:
    """`checked`, without surrounding space, and not empty."""
    if not text.strip():
        raise InvalidInput(f"The {what} is empty. Write some words in it.")
    return checked(text.strip(), what, limit)


def question(text: str) -> str:
    return filled(text, "question", MAX_QUESTION_CHARS)


def document_name(name: str) -> str:
    """Composed, as macOS writes й as two characters and other systems as one."""
    return filled(unicodedata.normalize("NFC", name), "document's name")


def is_id(number: int) -> bool:
    return not isinstance(number, bool) and 0 < number <= MAX_ID


def optional(text: str | None, what: str) -> str | None:
    return checked(text, what) if text else None
