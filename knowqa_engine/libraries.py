"""The names of shared libraries, as people type and see them."""

from collections.abc import Iterable

from knowqa_engine.wording import LIBRARY_PREFIX

RASA_PREFIX = "rasa:"  # of its senders' memories, which are private though no chat is saved for them


def short_name(memory: str) -> str:
    return memory.removeprefix(LIBRARY_PREFIX)


def named(name: str, libraries: Iterable[str]) -> str | None:
    """The library that a name means, in any case. One that is spelled just so comes first."""
    alike = [each for each in libraries if _folded(each) == _folded(name)]
    return max(alike, key=lambda each: (each == name, short_name(each) == short_name(name)), default=None)


def _folded(name: str) -> list[str]:
    return short_name(name).casefold().replace("ё", "е").split()
