"""What a reader leaves out on purpose, and the warnings that say so."""

from collections.abc import Iterable
from dataclasses import dataclass

from knowqa_engine.documents.lines import clean, one_line

_MAX_NAME_CHARS = 120
_MAX_LISTED_CHARS = 600


@dataclass(frozen=True)
class Omitted:
    """A whole chat may see a warning, so only what the file itself shows is given a `name`."""

    what: str
    name: str = ""


HIDDEN = Omitted("hidden text")
COMMENTS = Omitted("comments")
DELETIONS = Omitted("tracked deletions")
CONTENTS = Omitted("the table of contents")


def warnings_of(omitted: Iterable[Omitted]) -> list[str]:
    names: dict[str, list[str]] = {}
    for each in dict.fromkeys(omitted):
        names.setdefault(each.what, []).append(one_line(clean(each.name)))
    return [f"Left out {what}{_listed(list(filter(None, found)))}." for what, found in names.items()]


def _listed(names: list[str]) -> str:
    listed = ""
    for index, name in enumerate(names):
        if len(listed) > _MAX_LISTED_CHARS:
            return f"{listed} and {len(names) - index} more"
        listed += f"{',' if index else ':'} “{name[:_MAX_NAME_CHARS]}{'…' * (len(name) > _MAX_NAME_CHARS)}”"
    return listed
