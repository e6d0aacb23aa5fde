"""PDF: takes the lines of each page from PDFium, or from OCR where a page is only a picture."""

import math
import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from knowqa_engine.documents import layout, ocr
from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.limits import MAX_PAGES, MAX_SCANNED_PAGES, password_protected, require_within
from knowqa_engine.documents.page import Line, Word, line_of
from knowqa_engine.documents.passage import Contents, Progress

_BREAK_HYPHENS = "\ufffe\x02"  # PDFium's marks for a hyphen at a line end; it leaves out the line break there
_LINE = re.compile(f"[^\r\n{_BREAK_HYPHENS}]+[{_BREAK_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|demi|-medi$|(?:cm|sf)bx")
_EDGES = (("left", "right"), ("bottom", "top"), ("right", "left"), ("top", "bottom"))  # of a turned character
_STAMP_CHARS = 100  # a scanner's stamp or a page number does not make a scan a text page
_SCAN_DPI = 300


def read(data: bytes, progress: Progress) -> Contents:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise password_protected() from error
        raise
    total = len(document)
    require_within(total, MAX_PAGES, "pages")
    document.init_forms()
    pages: list[list[Line]] = []
    scans: list[int] = []
    for index in range(total):
        page = document[index]
        if document.formenv:
            page = _with_filled_fields(document, page, index)
        pages.append(_lines(page))
        if _is_scan(page, pages[-1]):
            scans.append(index)
        page.close()
        progress(index + 1 - len(scans), total)
    unread = []
    if ocr.is_installed():
        require_within(len(scans), MAX_SCANNED_PAGES, "scanned pages")
        for done, index in enumerate(scans, total - len(scans) + 1):
            page = document[index]
            scale = min(_SCAN_DPI / 72, ocr.MAX_SIDE / max(page.get_size()))
            pages[index] = ocr.lines(page.render(scale, grayscale=True).to_pil(), scale) or pages[index]
            page.close()
            progress(done, total)
    else:
        unread = scans
    empty = sorted({*unread, *(index for index, lines in enumerate(pages) if not lines)})
    outline = [mark.get_title() for mark in document.get_toc()]
    return assemble(layout.blocks(pages, outline), total, ocr.warnings([index + 1 for index in empty]))


def _with_filled_fields(document: pdfium.PdfDocument, page: pdfium.PdfPage, index: int) -> pdfium.PdfPage:
    """What was typed into a form is not page text until the page is flattened and loaded again."""
    page.flatten()
    page.close()
    return document[index]


def _is_scan(page: pdfium.PdfPage, lines: list[Line]) -> bool:
    if not lines:
        return raw.FPDFPage_CountObjects(page) > 0
    if sum(len(line.text) for line in lines) > _STAMP_CHARS:
        return False
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > math.prod(page.get_size()) / 3


def _lines(page: pdfium.PdfPage) -> list[Line]:
    runs: list[_Run] = []
    for run in _Text(page).runs():
        last = runs[-1] if runs else None
        if last and abs(run.y - last.y) < 0.6 * max(run.size, last.size) and run.words[0][1] > last.words[-1][1]:
            # PDFium breaks a line at a superscript.
            runs[-1] = max(last, run, key=lambda part: part.size)._replace(words=last.words + run.words)
        else:
            runs.append(run)
    return [line for run in runs if (line := line_of(*run))]


class _Run(NamedTuple):
    words: list[Word]
    y: float
    size: float
    bold: bool


class _Text:
    """Measures words rather than characters, because each call into PDFium takes a microsecond."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._text = self._page.get_text_range()
        if len(self._text) != (count := self._page.count_chars()):  # offsets must be PDFium's character indexes
            self._text = "".join(chr(min(raw.FPDFText_GetUnicode(self._page, at), 0x10FFFF)) for at in range(count))

    def runs(self) -> Iterator[_Run]:
        x, y, box = c_double(), c_double(), raw.FS_RECTF()
        text, handle = self._text, self._page.raw
        for found in _LINE.finditer(text):
            spans = [word.span() for word in _WORD.finditer(text, *found.span())]
            if not spans:
                continue
            # A bullet, a bold lead-in or a footnote mark must not decide the style of the whole line.
            middle = spans[len(spans) // 2][0]
            sizes, bold, turns = zip(*map(self._style, (spans[0][0], middle, spans[-1][0])), strict=True)
            turn = turns[1]
            (front, back), sign = _EDGES[turn], 1 if turn < 2 else -1
            words = []
            for start, end in spans:
                raw.FPDFText_GetLooseCharBox(handle, start, box)
                left = sign * getattr(box, front)
                raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
                words.append((text[start:end], left, sign * getattr(box, back)))
            if (last := words[-1])[0][-1] in _BREAK_HYPHENS:
                words[-1] = last[0][:-1] + "-", last[1], last[2]
            raw.FPDFText_GetCharOrigin(handle, middle, x, y)
            yield _Run(words, sign * (x.value if turn % 2 else -y.value), sorted(sizes)[1] or 1.0, all(bold))

    def _style(self, index: int) -> tuple[float, bool, int]:
        """A character's size, whether it is bold, and by how many right angles it is turned anticlockwise."""
        matrix, font = raw.FS_MATRIX(), create_string_buffer(256)
        raw.FPDFText_GetMatrix(self._page.raw, index, matrix)
        raw.FPDFText_GetFontInfo(self._page.raw, index, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(self._page.raw, index)) * math.hypot(matrix.c, matrix.d)
        turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4
        return round(size, 1), bool(_BOLD_FONT.search(font.value)), turn
