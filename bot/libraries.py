"""The names of shared libraries."""

import hashlib

from knowqa_engine import Engine

PREFIX = "library:"  # so that no name typed in a chat can be another chat's memory


def full_name(name: str) -> str:
    return PREFIX + name


def short_name(memory: str) -> str:
    return memory.removeprefix(PREFIX)


def tag(memory: str) -> str:
    """Stands for the name in a button, which holds 64 bytes."""
    return hashlib.sha256(memory.encode()).hexdigest()[:12]


def existing(engine: Engine) -> list[str]:
    return [name for name in engine.memories() if name.startswith(PREFIX)]
