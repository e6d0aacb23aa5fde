"""Finds the paragraphs, headings, lists and tables in the lines of printed pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from knowqa_engine.documents.blocks import MINOR_LEVEL, Block, Heading, join
from knowqa_engine.documents.cells import Row, is_value
from knowqa_engine.documents.lines import ITEM, Unwrapper, ends_sentence, is_wrapped
from knowqa_engine.documents.omissions import CONTENTS
from knowqa_engine.documents.page import Line, in_reading_order, without_furniture
from knowqa_engine.documents.page_tables import table_at
from knowqa_engine.documents.passage import Passage, Place
from knowqa_engine.documents.tables import table_passages

_LARGER = 1.12  # than the body text, to be a heading
_HANGS = re.compile(rf"{ITEM.pattern}|\d+\.\d")  # its later lines are indented
_LEADER = re.compile(r" ?(?:\. ?){5,}+(?=\S)")


@dataclass
class _Paragraph:
    lines: list[tuple[int, Line]]  # each with its page
    wraps: list[bool] = field(default_factory=list)
    full: bool = False  # whether the last line reaches the right edge
    opening: str = ""  # the first line after the last break that was not a wrap


def blocks(pages: list[list[Line]], outline: Iterable[str] = ()) -> Iterator[Block]:
    """`outline` holds the titles that the file itself lists; they are headings in any font."""
    sizes = Counter[float]()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=1.0)
    pages, furniture = without_furniture(pages, body)
    count = sum(map(len, pages))
    pages = list(_without_contents(pages))
    yield from [CONTENTS] * (sum(map(len, pages)) < count)
    pages = [in_reading_order(lines) for lines in pages]
    unwrapper = Unwrapper("\n".join(line.text for lines in pages for line in lines))
    listed = {_title_key(title) for title in outline}
    larger = sorted((size for size in sizes if size > _LARGER * body), reverse=True)
    item_left: float | None = None
    for part in _parts(pages, body):
        if isinstance(part, list):
            yield from table_passages(part)
            continue
        first, passage = part.lines[0][1], _passage(part, unwrapper)
        text = passage.text
        is_title = len(part.lines) <= 3 and any(map(str.isalpha, text))
        is_label = is_title and len(text) < 120 and not text.endswith((".", "!", ":", ",", ";"))
        if item_left is not None and first.left < item_left + 2:
            item_left = None
        if is_title and first.size in larger:
            yield Heading(text, min(larger.index(first.size) + 1, MINOR_LEVEL - 1), passage.place, is_guess=True)
        elif is_label and ((first.bold and first.size >= 0.95 * body) or _title_key(text) in listed):
            yield Heading(text, MINOR_LEVEL, passage.place, is_guess=True)
        elif ITEM.match(text) or item_left is None:
            item_left = first.left if item_left is None and ITEM.match(text) else item_left
            yield passage
        else:
            yield replace(passage, kind="list")
    yield Heading("", 0)
    yield from (Passage(text, Place(page)) for page, text in furniture)


def _without_contents(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Dotted lines are a table of contents if their titles come again. Others, as in a price list, are fields."""
    titles: set[str] = set()
    for lines in pages:
        dotted = {
            at: parts for at, line in enumerate(lines) if len(parts := _LEADER.split(line.text)) == 2 and not line.row
        }
        if dotted and not titles:
            titles = {_title_key(line.text) for page in pages for line in page if not _LEADER.search(line.text)}
        if 2 * sum(_title_key(name) in titles for name, _ in dotted.values()) > len(dotted):
            yield lines[: min(dotted)] + lines[max(dotted) + 1 :]
            continue
        fields = {at: [(": ".join(parts), lines[at].left, lines[at].left)] for at, parts in dotted.items()}
        yield [line.only(fields[at]) if at in fields else line for at, line in enumerate(lines)]


def _title_key(title: str) -> str:
    return "".join(filter(str.isalpha, title.lower()))


def _passage(paragraph: _Paragraph, unwrapper: Unwrapper) -> Passage:
    parts = [
        Passage(unwrapper.before(line.text, following.text) if wrapped else line.text + "\n", Place(page))
        for ((page, line), (_, following)), wrapped in zip(pairwise(paragraph.lines), paragraph.wraps, strict=True)
    ]
    page, line = paragraph.lines[-1]
    return join([*parts, Passage(line.text, Place(page))], "", "prose")


def _parts(pages: list[list[Line]], body: float) -> list[_Paragraph | list[Row]]:
    steps = Counter(
        round((b.y - a.y) / a.size, 1) for lines in pages for a, b in pairwise(lines) if b.text[0].islower()
    )
    leading = next((step for step, _ in steps.most_common() if 0.9 <= step <= 3), 1.3)
    parts: list[_Paragraph | list[Row]] = []
    for page, lines in enumerate(pages, 1):
        edges = _right_edges(lines)
        index = 0
        while index < len(lines):
            line = lines[index]
            is_numbered_title = line.size > _LARGER * body and line.text[0].isdigit() and not line.row
            found, used = ([], 0) if is_numbered_title else table_at(lines, index)
            if rows := [Row(cells, Place(page)) for cells in found]:
                goes_on = index == 0 and parts and isinstance(parts[-1], list)
                if goes_on and isinstance(above := parts[-1], list) and len(above[0].cells) == len(rows[0].cells):
                    above += rows
                else:
                    parts.append(rows)
                index += used
                continue
            line = _as_field(line)
            paragraph = _open_paragraph(parts, page, line, body)
            if paragraph is None or not _extend(paragraph, page, line, leading):
                parts.append(paragraph := _Paragraph([(page, line)], opening=line.text))
            index += 1
            following = lines[index].text.partition(" ")[0] if index < len(lines) else "following"
            room = edges[round(line.left)] - line.right - len(following) * line.size / 2
            paragraph.full = room < 0.15 * (edges[round(line.left)] - line.left) and len(line.text) > 20
            if line.size > _LARGER * body and index < len(lines):  # a title is broken wherever it looks best
                paragraph.full = not lines[index].text[0].isdigit()
    return parts


def _as_field(line: Line) -> Line:
    """A label and its value with a wide gap between them, such as a total."""
    if len(line.cells) != 2 or not is_value(line.cells[1][0]) or not line.cells[0][0][-1].isalpha():
        return line
    return replace(line, text=f"{line.cells[0][0]}: {line.cells[1][0]}")


def _right_edges(lines: list[Line]) -> dict[int, float]:
    """For each left edge, how far to the right the lines of its column usually reach."""
    edges = {}
    for left in {round(line.left) for line in lines}:
        rights = sorted(line.right for line in lines if abs(line.left - left) < 4 * line.size and not line.row) or [
            float(left)
        ]
        edges[left] = rights[int(0.85 * len(rights))]
    return edges


def _open_paragraph(parts: list[_Paragraph | list[Row]], page: int, line: Line, body: float) -> _Paragraph | None:
    """The paragraph that a line may go on: the last one, or the one above the footnotes of the page before."""
    for part in reversed(parts[-12:]):
        if isinstance(part, list):
            return None
        last_page, last = part.lines[-1]
        if not (last_page < page and last.size < 0.93 * body <= line.size):
            return part
    return None


def _extend(paragraph: _Paragraph, page: int, line: Line, leading: float) -> bool:
    last_page, last = paragraph.lines[-1]
    step, finished = (line.y - last.y) / last.size, ends_sentence(last.text)
    runs_on = line.text[0].islower() and not finished
    if abs(line.size - last.size) > (0.25 if runs_on else 0.08) * last.size or (line.bold != last.bold and not runs_on):
        return False
    turned = page != last_page or step < 0  # to the next page or column
    wrapped = is_wrapped(paragraph.opening, last.text, line.text, paragraph.full) or (turned and runs_on)
    indented = line.left - last.left > 0.7 * last.size and not _HANGS.match(paragraph.opening)
    if turned and (finished or not wrapped):
        return False
    if not turned and (step > 1.25 * leading or (finished and (indented or not wrapped))):
        return False
    if not wrapped and (ITEM.match(line.text) or ITEM.match(paragraph.opening)):
        return False
    paragraph.lines.append((page, line))
    paragraph.wraps.append(wrapped)
    paragraph.opening = paragraph.opening if wrapped else line.text
    return True
