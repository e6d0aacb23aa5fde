"""The lines of one PDF page, as a person reads them: without what is struck out, and with its marks and ticks."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from knowqa_engine.documents.grid import Rule, Span, ruled_lines
from knowqa_engine.documents.lines import BOX
from knowqa_engine.documents.page import Line, Word
from knowqa_engine.documents.pdf_drawing import Box, Drawing
from knowqa_engine.documents.runs import Look, Run, shown, superscript

_BREAK_HYPHENS = "\ufffe\x02"  # PDFium's marks for a hyphen at a line end; it leaves out the line break there
_LINE = re.compile(f"[^\r\n{_BREAK_HYPHENS}]+[{_BREAK_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_MAY_HOLD_MARK = re.compile(r"\S\d[^\w\s]+$|[^\W\d]\d/")  # other than at its end
_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|(?:cm|sf)bx")
_EDGES = (("left", "right"), ("bottom", "top"), ("right", "left"), ("top", "bottom"))  # of a turned character
_RAISE = 0.2  # of the font's size


def lines_of(page: pdfium.PdfPage, drawing: Drawing) -> list[Line]:
    text = _Text(page, drawing)
    spans: list[Span] = []
    for span in text.spans():
        last = spans[-1] if spans else None
        if last and abs(span.y - last.y) < 0.6 * max(span.size, last.size) and span.words[0][1] > last.words[-1][1]:
            spans[-1] = _joined(last, span)
        else:
            spans.append(span)
    for mark, box in drawing.boxes:
        _insert(spans, mark, _turned(box, text.turn))
    return ruled_lines(list(map(_in_order, spans)), text.rules)


def _joined(first: Span, second: Span) -> Span:
    """PDFium may break a line at a superscript."""
    main = max(first, second, key=lambda span: span.size)
    before, after = first.words, second.words
    if _is_raised(second, main):
        mark = superscript(" ".join(word[0] for word in after), before[-1][0])
        after = [(mark, after[0][1], after[-1][2])]
    elif _is_raised(first, main) and len(before) == 1:
        before = [(superscript(before[0][0], ""), *before[0][1:])]
    if after[0][1] - before[-1][2] < 0.12 * main.size and not before[-1][0].endswith("-"):
        return main._replace(
            words=[*before[:-1], (before[-1][0] + after[0][0], before[-1][1], after[0][2]), *after[1:]]
        )
    return main._replace(words=before + after)


def _in_order(span: Span) -> Span:
    """Characters from another font may be drawn after the rest of their line."""
    words = sorted(span.words, key=lambda word: word[1])
    return span._replace(words=words) if words != span.words and all(a[2] <= b[1] for a, b in pairwise(words)) else span


def _is_raised(span: Span, main: Span) -> bool:
    left, right = span.words[0][1], span.words[-1][2]
    is_small = span.size < 0.9 * main.size and right - left < 3 * main.size
    return is_small and main.y - span.y > _RAISE * main.size and _adjoins(main, left, right)


def _adjoins(span: Span, left: float, right: float) -> bool:
    gaps = (max(left - end, start - right) for _, start, end in span.words if start != left)
    return min(gaps, default=span.size) < 0.6 * span.size


def _insert(spans: list[Span], mark: str, box: Box) -> None:
    """Puts a tick box into the nearest text on its line."""
    left, top, right, bottom = box
    beside = [span for span in spans if top - span.size / 4 < span.y - span.size / 3 < bottom + span.size / 4]
    if beside:
        words = min(beside, key=lambda span: max(0, span.words[0][1] - right, left - span.words[-1][2])).words
        words[:] = [word for word in words if not (BOX.fullmatch(word[0]) and word[1] < right and left < word[2])]
        words.insert(bisect(words, left, key=lambda word: word[1]), (mark, left, right))


def _turned(box: Box, turn: int) -> Box:
    """As left, top, right and bottom for one who reads text that is turned so."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn]


class _Text:
    """Measures words rather than characters where it can, because each call into PDFium takes a microsecond."""

    def __init__(self, page: pdfium.PdfPage, drawing: Drawing) -> None:
        self._page = page.get_textpage()
        self._omitted = drawing.omitted
        self._text = self._page.get_text_range()
        self._box, self._x, self._y = raw.FS_RECTF(), c_double(), c_double()
        if len(self._text) != (count := self._page.count_chars()):  # offsets must be PDFium's character indexes
            self._text = "".join(chr(min(raw.FPDFText_GetUnicode(self._page, at), 0x10FFFF)) for at in range(count))
        samples = range(0, count if drawing.rules or drawing.struck or drawing.boxes else 0, count // 9 + 1)
        self.turn = max(turns := Counter(self._style(at)[2] for at in samples), key=turns.__getitem__, default=0)
        self.rules = [Rule(*_turned(rule, self.turn)) for rule in drawing.rules]
        self._level = sorted((rule for rule in self.rules if rule.is_level), key=lambda rule: rule.top)
        self._struck = [Rule(*_turned(box, self.turn)) for box in drawing.struck]

    def spans(self) -> Iterator[Span]:
        box, handle = self._box, self._page.raw
        for found in _LINE.finditer(self._text):
            if not (offsets := [word.span() for word in _WORD.finditer(self._text, *found.span())]):
                continue
            # A bullet, a bold lead-in or a footnote mark must not decide the style of the whole line.
            samples = offsets[0][0], offsets[len(offsets) // 2][0], offsets[-1][0]
            sizes, bold, turns = zip(*map(self._style, samples), strict=True)
            turn, size = turns[1], (sorted(sizes)[1] if len(offsets) > 2 else max(sizes)) or 1.0
            y = self._baseline(samples[1 if sizes[1] == size else sizes.index(size)], turn)
            (front, back), sign = _EDGES[turn], 1 if turn < 2 else -1
            low = _EDGES[(turn + 1) % 4][0]
            words, floors = [], []
            for start, end in offsets:
                raw.FPDFText_GetLooseCharBox(handle, start, box)
                left, floor = sign * getattr(box, front), getattr(box, low)
                raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
                words.append((self._text[start:end], left, sign * getattr(box, back)))
                floors.append((floor, getattr(box, low)))
            if (final := words[-1])[0][-1] in _BREAK_HYPHENS:
                words[-1] = final[0][:-1] + "-", final[1], final[2]
            span = Span(words, y, size, all(bold))
            if self.rules and bold[0] and not span.bold:
                lefts = (word[1] for word, (start, _) in zip(words, offsets, strict=True) if self._style(start)[1])
                span = span._replace(bold_words=frozenset(lefts))
            strokes = self._strokes(span) if turn == self.turn else []
            usual, near = floors[len(floors) // 2][0], _RAISE * size
            are_plain = [
                abs(first - usual) < near > abs(last - usual)
                and (word[0].isalpha() or not _MAY_HOLD_MARK.search(word[0]))
                for word, (first, last) in zip(words, floors, strict=True)
            ]
            if strokes or not all(are_plain):
                span = span._replace(words=list(self._as_seen(span, offsets, are_plain, strokes, turn)))
            yield span

    def _strokes(self, span: Span) -> list[Rule]:
        """The lines through a span. One that runs on far past it belongs to a table or a chart."""
        start, end = (bisect(self._level, span.y - part * span.size, key=lambda rule: rule.top) for part in (0.5, 0.12))
        left, right = span.words[0][1] - 2 * span.size, span.words[-1][2] + 2 * span.size
        drawn = [rule for rule in self._level[start:end] if left < rule.left and rule.right < right]
        return drawn + [box for box in self._struck if box.top < span.y - 0.3 * span.size < box.bottom]

    def _as_seen(
        self, span: Span, offsets: list[tuple[int, int]], are_plain: list[bool], strokes: list[Rule], turn: int
    ) -> Iterator[Word]:
        """A word that is struck out stays as an empty one, so that it leaves no gap between columns."""
        all_runs: list[Run] = []
        for (text, left, right), (start, end), is_plain in zip(span.words, offsets, are_plain, strict=True):
            crossing = [rule for rule in strokes if rule.left < right and left < rule.right]
            runs = [(text, Look.PLAIN)]
            if crossing or not is_plain:
                runs = [(text[at - start], self._look(at, span, crossing, turn)) for at in range(start, end)]
                if all(look is Look.RAISED for _, look in runs) and not _adjoins(span, left, right):
                    runs = [(text, Look.PLAIN)]  # small print in a cell of its own
                text = shown(runs, [])
            all_runs += (*runs, (" ", runs[-1][1]))
            yield text, left, right
        if strokes:
            shown(all_runs, self._omitted)

    def _look(self, index: int, span: Span, strokes: list[Rule], turn: int) -> Look:
        if strokes:
            raw.FPDFText_GetLooseCharBox(self._page.raw, index, self._box)
            middle = sum(getattr(self._box, edge) for edge in _EDGES[turn]) / (2 if turn < 2 else -2)
            if any(rule.left < middle < rule.right for rule in strokes):
                return Look.STRUCK
        is_higher = span.y - self._baseline(index, turn) > _RAISE * span.size
        return Look.of(raised=is_higher and self._style(index)[0] < 0.9 * span.size)

    def _baseline(self, index: int, turn: int) -> float:
        raw.FPDFText_GetCharOrigin(self._page.raw, index, self._x, self._y)
        return (1 if turn < 2 else -1) * (self._x.value if turn % 2 else -self._y.value)

    def _style(self, index: int) -> tuple[float, bool, int]:
        """A character's size, whether it is bold, and by how many right angles it is turned anticlockwise."""
        matrix, font = raw.FS_MATRIX(), create_string_buffer(256)
        raw.FPDFText_GetMatrix(self._page.raw, index, matrix)
        raw.FPDFText_GetFontInfo(self._page.raw, index, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(self._page.raw, index)) * math.hypot(matrix.c, matrix.d)
        turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4
        return round(size, 1), bool(_BOLD_FONT.search(font.value)), turn
