"""The names of shared libraries."""

import hashlib

from knowqa_engine import Engine
from knowqa_engine.wording import LIBRARY_PREFIX


def full_name(name: str) -> str:
    return LIBRARY_PREFIX + name  # so that no name typed in a chat can be another chat's memory


def short_name(memory: str) -> str:
    return memory.removeprefix(LIBRARY_PREFIX)


def tag(memory: str) -> str:
    """Stands for the name in a button, which holds 64 bytes."""
    return hashlib.sha256(memory.encode()).hexdigest()[:12]


def existing(engine: Engine) -> list[str]:
    return [name for name in engine.memories() if name.startswith(LIBRARY_PREFIX)]
