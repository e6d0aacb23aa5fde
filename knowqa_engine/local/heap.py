"""Keeps glibc from hoarding freed memory. Elsewhere it does nothing."""

import ctypes
import os
import sys

_M_ARENA_MAX = -8
_ARENAS = 2
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def limit_arenas() -> None:
    """Each of Tantivy's writers is a new thread, and would leave about 10 MB in each of eight arenas a core."""
    if "MALLOC_ARENA_MAX" not in os.environ and (mallopt := getattr(_libc, "mallopt", None)):
        mallopt(_M_ARENA_MAX, _ARENAS)


def release_freed() -> None:
    if trim := getattr(_libc, "malloc_trim", None):
        trim(0)
