"""A ZIP archive or an e-mail: every file inside is read, and all of them together keep to the limits of one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from knowqa_engine.documents import formats, limits, mail
from knowqa_engine.documents.archive import open_archive
from knowqa_engine.documents.limits import Refusal, require_megabytes_within, require_within
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Contents, Passage, Progress

_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
_MAX_WARNINGS = 20


def read(data: bytes, progress: Progress) -> Contents:
    bundle = _Bundle(progress)
    bundle.unpack(data, ())
    warnings, spare = bundle.warnings[:_MAX_WARNINGS], bundle.warnings[_MAX_WARNINGS:]
    warnings += [f"{len(spare)} more warnings are not listed."] * bool(spare)
    return Contents(tuple(bundle.passages), bundle.pages or None, tuple(warnings))


class _OverLimit(Refusal):
    """Of the whole bundle, so that leaving one file out would not do."""


class _Bundle:
    def __init__(self, progress: Progress) -> None:
        self.passages: list[Passage] = []
        self.warnings: list[str] = []
        self.pages = 0
        self._progress = progress
        self._files = self._done = self._bytes = self._characters = self._rows = 0

    def unpack(self, data: bytes, path: tuple[str, ...]) -> None:
        if data.startswith(b"PK"):
            count, members = _members(data)
        else:
            letter, attachments = mail.read(data)
            count, members = len(attachments), iter(attachments)
            self._keep(letter, path)
        self._files += count
        self._check()
        for name, member in members:
            self._add(member, (*path, name))
            self._done += 1
            self._report()

    def _add(self, data: bytes, path: tuple[str, ...]) -> None:
        self._bytes += len(data)
        self._check()
        suffix = formats.suffix_of(path[-1])
        try:
            require_megabytes_within(len(data), limits.MAX_FILE_BYTES)
            if formats.binary_format(data, suffix) not in formats.BUNDLES:
                self._keep(formats.read(data, suffix, self._report), path)
            else:
                require_within(len(path), limits.MAX_NESTED_ARCHIVES, "archives one inside another")
                self.unpack(data, path)
        except (_OverLimit, MemoryError):
            raise
        except Exception as error:  # each library has its own errors for a broken file
            self.warnings.append(f"{'/'.join(path)} was left out: {limits.reason(error)}")

    def _keep(self, contents: Contents, path: tuple[str, ...]) -> None:
        name = "/".join(path)
        self.passages += (_within(name, passage) for passage in contents.passages)
        warnings = contents.warnings if contents.passages or not name else contents.warnings or ("It has no text.",)
        self.warnings += (f"{name}: {warning}" if name else warning for warning in warnings)
        self.pages += contents.pages or 0
        self._characters += sum(len(passage.text) for passage in contents.passages)
        self._rows += sum(passage.kind == "row" for passage in contents.passages)
        self._check()

    def _report(self, *_: int) -> None:
        self._progress(self._done, self._files)

    def _check(self) -> None:
        try:
            require_within(self._files, limits.MAX_BUNDLED_FILES, "files")
            require_megabytes_within(self._bytes, limits.MAX_UNPACKED_BYTES, "MB unpacked")
            require_within(self._characters, limits.MAX_TEXT_CHARS, "characters of text")
            require_within(self.pages, limits.MAX_PAGES, "pages")
            require_within(self._rows, limits.MAX_ROWS, "rows")
        except Refusal as refusal:
            raise _OverLimit(*refusal.args) from None


def _members(data: bytes) -> tuple[int, Iterator[tuple[str, bytes]]]:
    archive = open_archive(data)
    files = [each for each in archive.infolist() if not each.is_dir() and _LITTER.isdisjoint(each.filename.split("/"))]
    return len(files), ((_name(each.filename), archive.read(each)) for each in files)


def _name(name: str) -> str:
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        return name.encode("cp866").decode()
    return name


def _within(name: str, passage: Passage) -> Passage:
    """A row is cited without its heading, so there the file's name goes with the sheet's."""
    if not name:
        return passage
    place = replace(passage.place, heading=HEADING_SEPARATOR.join(filter(None, (name, passage.place.heading))))
    if place.row:
        place = replace(place, sheet=HEADING_SEPARATOR.join(filter(None, (name, place.sheet))))
    return replace(passage, place=place)
