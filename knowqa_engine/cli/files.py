"""The files that commands are given: their names in a memory, and writing one privately."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from knowqa_engine import InvalidInput, NotFound


def named(paths: Sequence[Path], stored: Collection[str]) -> dict[Path, str]:
    """Each file and its name. That has as many folders as keep it apart from the others, or as it was stored with."""
    shown, depths = {}, {}
    for path, whole, depth in _found(paths):
        known = (more for more in range(len(whole.parts) - 1, depth, -1) if _tail(whole, more) in stored)
        shown[whole], depths[whole] = path, next(known, depth)
    while True:
        counts = Counter(names := [_tail(whole, depth) for whole, depth in depths.items()])
        if len(counts) == len(names):
            return dict(zip(shown.values(), names, strict=True))
        depths = {whole: depth + (counts[_tail(whole, depth)] > 1) for whole, depth in depths.items()}


def _tail(path: Path, parts: int) -> str:
    return Path(*path.parts[-parts:]).as_posix()


def _found(paths: Sequence[Path]) -> Iterator[tuple[Path, Path, int]]:
    """Each file as given, its whole path, and how many parts of that name it."""
    for path in paths:
        if not path.is_dir():
            yield path, path.parent.resolve() / path.name, 1
            continue
        inside = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        # Hidden files and Office's lock files are not documents.
        shown = [file for file in inside if not any(part.startswith((".", "~$")) for part in file.parts)]
        if not shown:
            raise NotFound(f"The folder {path} has no files. Check the path.")
        yield from ((path / file, path.resolve() / file, len(file.parts) + 1) for file in shown)


def write_privately(path: Path, data: bytes) -> None:
    """Readable only by its owner. A failure leaves an older file as it was."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(data)
            return
        with tempfile.TemporaryDirectory(dir=path.resolve().parent, prefix=".") as folder:
            (draft := Path(folder, path.name)).touch(mode=0o600)
            draft.write_bytes(data)
            draft.replace(path.resolve())
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
