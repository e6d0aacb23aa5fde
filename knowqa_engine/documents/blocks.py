"""Assembles the blocks that every format yields into passages: heading paths, whole lists, even lengths."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from knowqa_engine.documents import ticks
from knowqa_engine.documents.cells import TOTAL
from knowqa_engine.documents.limits import MAX_TEXT_CHARS, require_within
from knowqa_engine.documents.lines import BOX, FIELD, ITEM, TICKED, clean, ends_sentence, fields, one_line
from knowqa_engine.documents.omissions import Omitted, warnings_of
from knowqa_engine.documents.passage import HEADING_SEPARATOR, Contents, Passage, Place
from knowqa_engine.language.segment import sentence_spans

MAX_PASSAGE_CHARS = 1500
MAX_HEADING_CHARS = 250
MINOR_LEVEL = 20  # of a heading that only looks like one; it ranks below all that are marked up
_QUESTION_LEVEL = 30
_QUESTION = re.compile(r"(?:(?:Q|Question|В|Вопрос) ?\d*[:.] )?(?P<asked>(?:[\d.]+ )?\w(?:(?![.!?] [A-ZА-Я]).)*\?)")
_LATE_NUMBER = re.compile(r"[^\W\d] .*[^\W\d]:? \W?\d")  # after two words, unlike a section's number
_AMOUNT = re.compile(r"(?i)[$£€₽] ?\d|\d ?(?:[$£€₽%]|(?:eur|usd|gbp|pound|dollar|руб)\w*)|\d[.,]\d\d$|\w@\w")
_ANSWER_LABEL = re.compile(r"(?:A|Answer|О|Ответ): ")


@dataclass(frozen=True)
class Heading:
    """Closes the open headings of its level and deeper. One with no text does only that."""

    text: str
    level: int
    place: Place = field(default_factory=Place)
    is_guess: bool = False  # from its font alone


Shown = Heading | Passage
Block = Shown | Omitted


def assemble(blocks: Iterable[Block], pages: int | None = None, warnings: Iterable[str] = ()) -> Contents:
    omitted: list[Omitted] = []
    shown = _with_ticks(list(_with_lists(_with_records(_with_questions(_cleaned(blocks, omitted))))), omitted)
    passages = tuple(piece for passage in _under_headings(shown) for piece in _split(passage))
    return Contents(passages, pages, (*warnings, *warnings_of(omitted)))


def join(parts: Sequence[Passage], separator: str, kind: str) -> Passage:
    first = parts[0]
    offset, page_breaks, cues = 0, list[int](), []
    for part in parts:
        if first.place.page and part.place.page:
            page_breaks += [offset] * (part.place.page - first.place.page - len(page_breaks))
            page_breaks += [offset + at for at in part.page_breaks]
        if offset and part.place.seconds is not None:
            cues.append((offset, part.place.seconds))
        offset += len(part.text) + len(separator)
    return Passage(separator.join(part.text for part in parts), first.place, tuple(page_breaks), kind, tuple(cues))


def as_item(marker: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Everything inside one list item, with its number or bullet in front."""
    for block in blocks:
        if isinstance(block, Heading) and block.is_guess and marker:
            block = Passage(block.text, block.place)
        if isinstance(block, Heading) and block.text and any(map(str.isalnum, marker)):
            yield replace(block, text=f"{marker} {block.text}")
            marker = ""
        elif not isinstance(block, Passage) or block.kind == "row":
            yield block
        elif block.text.strip():
            yield join([Passage(marker, block.place), block], " ", "list") if marker else replace(block, kind="list")
            marker = ""


def bold_line(paragraph: Passage) -> Shown:
    """What a paragraph that is bold throughout is."""
    text = paragraph.text.strip()
    is_title = 0 < len(text) < 100 and not text.endswith((".", "!", ":")) and not ITEM.match(text)
    return Heading(text, MINOR_LEVEL, paragraph.place, is_guess=True) if is_title else paragraph


def _cleaned(blocks: Iterable[Block], omitted: list[Omitted]) -> Iterator[Shown]:
    total = 0
    for block in blocks:
        if isinstance(block, Omitted):
            omitted.append(block)
            continue
        total += len(block.text)
        require_within(total, MAX_TEXT_CHARS, "characters of text")
        text = clean(block.text)
        if isinstance(block, Passage):
            if text:
                yield block if text == block.text else replace(block, text=text)
        elif len(text) > MAX_HEADING_CHARS or (block.is_guess and _is_stressed_value(text)):
            yield Passage(text, block.place)  # only in a heading's style
        else:
            yield replace(block, text=one_line(text))


def _is_stressed_value(text: str) -> bool:
    """Whether a bold or large line, such as a total, gives a value and heads nothing."""
    if TOTAL.match(text) and any(map(str.isdigit, text)):
        return True
    return bool(BOX.search(text) or ((found := FIELD.fullmatch(text)) and _AMOUNT.search(found["value"])))


def _with_ticks(blocks: list[Shown], omitted: list[Omitted]) -> Iterator[Shown]:
    """A form with no tick at all is a blank one, whose options are what it says."""
    boxed = {id(block) for block in blocks if isinstance(block, Passage) and block.kind != "code" and _has_box(block)}
    is_filled = any(id(block) in boxed and TICKED.search(block.text) for block in blocks)
    for block in blocks:
        if is_filled and id(block) in boxed and isinstance(block, Passage):
            block = replace(block, text=ticks.in_words(block.text, block.kind == "row", omitted))
        yield block


def _has_box(passage: Passage) -> bool:
    return ("[" in passage.text or not passage.text.isascii()) and bool(BOX.search(passage.text))


def _with_questions(blocks: Iterable[Shown]) -> Iterator[Shown]:
    """A question on a line of its own heads its answer, as on a FAQ page."""
    for block in blocks:
        if isinstance(block, Heading) or block.kind in ("row", "code"):
            yield block
            continue
        start = 0
        for line in re.finditer(rf"(?m)^.{{1,{MAX_HEADING_CHARS}}}\?$", block.text) if "?" in block.text else ():
            is_item = block.kind == "list" and line.end() == len(block.text)
            if not is_item and (question := _QUESTION.fullmatch(line[0])):
                if line.start() > start:
                    yield block.cut(start, line.start() - 1)
                yield Heading(question["asked"], _QUESTION_LEVEL, block.place_at(line.start()))
                start = line.end() + 1
                block = replace(block, kind="prose")
        if start < len(block.text):
            yield block.cut(start, len(block.text)) if start else block


def _with_records(blocks: Iterable[Shown]) -> Iterator[Shown]:
    """Keeps together "Key: value" lines that are a paragraph each, so that a phone number stays with its name."""
    for is_record, group in groupby(blocks, _is_field):
        run = list(group)
        yield from [join([line for line in run if isinstance(line, Passage)], "\n", "prose")] if is_record else run


def _is_field(block: Shown) -> bool:
    if isinstance(block, Heading) or block.kind != "prose" or block.place.row or _is_item(block):
        return False
    return "\n" not in block.text and not ends_sentence(block.text) and any(fields(block.text))


def _with_lists(blocks: Iterable[Shown]) -> Iterator[Shown]:
    """Makes one passage of a list's items and the line that introduces them."""
    held: list[Shown] = []
    for is_list, group in groupby(blocks, _is_item):
        if not is_list:
            held = list(group)
            continue
        items = [item for item in group if isinstance(item, Passage)]
        if len(items) > 1 or "\n" in items[0].text:
            if held and isinstance(lead := held[-1], Passage) and _introduces(lead):
                items.insert(0, lead)
                held.pop()
            items = [join(items, "\n", "list")]
        yield from (*held, *items)
        held = []
    yield from held


def _is_item(block: Shown) -> bool:
    if isinstance(block, Heading):
        return False
    return block.kind == "list" or (block.kind == "prose" and bool(ITEM.match(block.text)))


def _introduces(lead: Passage) -> bool:
    is_label = len(lead.text) < 80 and not ends_sentence(lead.text) and ": " not in lead.text
    return lead.kind == "prose" and (lead.text.endswith(":") or is_label)


def _under_headings(blocks: Iterable[Shown]) -> Iterator[Passage]:
    path: list[Heading] = []
    bare: Heading | None = None
    for block in (*blocks, Heading("", 0)):
        if isinstance(block, Passage):
            if bare and bare.text.endswith("?") and (label := _ANSWER_LABEL.match(block.text)):
                block = block.cut(label.end(), len(block.text))
            bare = None
            yield _placed(block, path)
            continue
        if bare and block.level <= bare.level:
            yield _placed(Passage(bare.text, bare.place, kind="heading"), path[:-1])
            bare = None
        path = [heading for heading in path if heading.level < block.level]
        if block.text:
            if _states_something(bare := block):
                yield _placed(Passage(block.text, block.place, kind="heading"), path)
                bare = None
            path.append(block)


def _states_something(heading: Heading) -> bool:
    """An answer is never taken from a passage's heading, so "Launch is on 5 May" must be a passage too."""
    is_sentence = heading.text.count(" ") >= 3 and (heading.place.slide or heading.text.endswith((".", "!")))
    found = FIELD.fullmatch(heading.text)
    is_field = found and not re.search(r"\d", found["key"]) and (heading.is_guess or re.search(r"\d", found["value"]))
    has_value = _LATE_NUMBER.search(heading.text) or (heading.is_guess and _AMOUNT.search(heading.text))
    return not heading.text.endswith("?") and bool(is_sentence or is_field or has_value)


def _placed(passage: Passage, path: list[Heading]) -> Passage:
    if not path:
        return passage
    titles = [*(heading.text for heading in path), passage.place.heading]  # a table brings its own title
    heading = HEADING_SEPARATOR.join(dict.fromkeys(filter(None, titles)))
    return replace(passage, place=replace(passage.place, heading=heading)) if heading else passage


def _split(passage: Passage) -> Iterator[Passage]:
    length = len(passage.text)
    if length <= MAX_PASSAGE_CHARS or (passage.kind == "row" and length <= 4 * MAX_PASSAGE_CHARS):
        yield passage
        return
    share = length / -(-length // MAX_PASSAGE_CHARS)
    for _, group in groupby(sentence_spans(passage.text), lambda span: sum(span) / 2 // share):
        spans = list(group)
        yield passage.cut(spans[0][0], spans[-1][1])
