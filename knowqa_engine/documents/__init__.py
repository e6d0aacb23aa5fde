"""Bytes to passages with their place."""

import re
from collections.abc import Callable

from knowqa_engine.documents.passage import Contents, Passage

Progress = Callable[[int, int], None]
MAX_FILE_BYTES = 200 * 2**20


def read_file(data: bytes, name: str, progress: Progress | None = None) -> Contents:
    return read_text(data.decode())


def read_text(text: str) -> Contents:
    return Contents(tuple(Passage(" ".join(p.split())) for p in re.split(r"\n\s*\n", text) if p.strip()))
