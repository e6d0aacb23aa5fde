"""Puts tick boxes into words, so that an option that was not chosen is never taken for the answer."""

import re
from collections.abc import Iterator
from itertools import groupby

from knowqa_engine.documents.lines import BOX, TICKED
from knowqa_engine.documents.omissions import Omitted

_ALONE = re.compile(
    rf"(?:[•*+–-] |(?P<number>\d+[.)] ))?(?P<box>{BOX.pattern}) ?(?P<text>.+)|(?P<label>.+?):? ?(?P<last>{BOX.pattern})"
)
_ENGLISH = {"yes": "yes", "no": "no", "ticked": "ticked", "unticked": "Not ticked", "none": "nothing is ticked"}
_RUSSIAN = {"yes": "да", "no": "нет", "ticked": "отмечено", "unticked": "Не отмечено", "none": "ничего не отмечено"}
_MAX_OPTION_WORDS = 4


def in_words(text: str, is_row: bool, omitted: list[Omitted]) -> str:
    """Options that share a line with their label but are not ticked are added to `omitted`."""
    words = _RUSSIAN if re.search("[а-я]{2}", text) else _ENGLISH
    lines: list[str] = []
    for are_alone, group in groupby(text.split("\n"), lambda line: _alone(line) is not None):
        if not are_alone:
            lines += (_choice(line, words, omitted) for line in group)
            continue
        items = list(filter(None, map(_alone, group)))
        are_options = not is_row and len(items) > 1 and all(name.count(" ") < _MAX_OPTION_WORDS for name, _ in items)
        if are_options and any(is_ticked for _, is_ticked in items):
            lines += _options(lines.pop() if lines and lines[-1].endswith(":") else "", items, words)
        else:
            lines += (f"{name.rstrip('.;,')}: {words['yes' if is_ticked else 'no']}" for name, is_ticked in items)
    return "\n".join(lines)


def _alone(line: str) -> tuple[str, bool] | None:
    """What a line's only box stands for, and whether it is ticked."""
    if len(BOX.findall(line)) != 1 or not (found := _ALONE.fullmatch(line)):
        return None
    return found["label"] or f"{found['number'] or ''}{found['text']}", bool(TICKED.search(line))


def _options(lead: str, items: list[tuple[str, bool]], words: dict[str, str]) -> Iterator[str]:
    """A column of boxes may be a list of things to do, so those without a tick stay."""
    label = f"{lead[:-1]} ({words['ticked']})" if lead else words["ticked"].capitalize()
    for key, wanted in ((label, True), (words["unticked"], False)):
        if names := [name for name, is_ticked in items if is_ticked == wanted]:
            yield f"{key}: {', '.join(names)}"


def _choice(line: str, words: dict[str, str], omitted: list[Omitted]) -> str:
    boxes, (label, *names) = BOX.findall(line), [part.strip(" ,;/") for part in BOX.split(line)]
    if not boxes or not (names[-1] or label) or (len(boxes) == 1 and not label.endswith((":", "?"))):
        return line
    if not names[-1]:  # each box follows its option, so the label runs into the first
        end = max(label.rfind(":"), label.rfind("?")) + 1 or label.rfind(" ") + 1
        label, names = label[:end].strip(), [label[end:].strip(), *names[:-1]]
    lines, chosen, next_label = [], [], ""
    for box, name in zip(boxes, names, strict=True):
        if name.endswith(":") and " " in name:  # the next question, on the same line
            name, _, next_label = name.partition(" ")
        if TICKED.fullmatch(box):
            chosen.append(name)
        else:
            omitted.append(Omitted("options that are not ticked", name))
        if next_label:
            lines.append(_field(label, chosen, words))
            label, chosen, next_label = next_label, [], ""
    return "\n".join([*lines, _field(label, chosen, words)])


def _field(label: str, chosen: list[str], words: dict[str, str]) -> str:
    value = ", ".join(chosen) or words["none"]
    return f"{label} {value}" if label.endswith((":", "?")) else f"{label or words['ticked'].capitalize()}: {value}"
