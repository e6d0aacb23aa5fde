"""PDF: takes the lines of each page from PDFium, or from OCR where a page is only a picture."""

import math
import re
from ctypes import c_double, create_string_buffer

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
    text_page = page.get_textpage()
    handle, count = text_page.raw, text_page.count_chars()
    text = text_page.get_text_range()
    if len(text) != count:  # offsets must be PDFium's character indexes
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)) for index in range(count))
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    height = page.get_height()

    def word_at(start: int, end: int) -> Word:
        raw.FPDFText_GetLooseCharBox(handle, start, box)
        left = box.left
        raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
        return text[start:end], left, box.right

    def style_at(index: int) -> tuple[float, bool]:
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        return round(size, 1), bool(_BOLD_FONT.search(font.value))

    font = create_string_buffer(256)
    rows: list[tuple[list[Word], float, float, bool]] = []
    for found in _LINE.finditer(text):
        spans = [word.span() for word in _WORD.finditer(text, *found.span())]
        if not spans:
            continue
        words = [word_at(*span) for span in spans]
        if (last := words[-1])[0][-1] in _BREAK_HYPHENS:
            words[-1] = last[0][:-1] + "-", last[1], last[2]
        # A bullet, a bold lead-in or a footnote mark must not decide the style of the whole line.
        samples = [spans[0][0], spans[len(spans) // 2][0], spans[-1][0]]
        styles = [style_at(index) for index in samples]
        raw.FPDFText_GetCharOrigin(handle, samples[1], x, y)
        size = sorted(size for size, _ in styles)[1] or 1.0
        if rows and abs(height - y.value - rows[-1][1]) < 0.6 * rows[-1][2] and words[0][1] > rows[-1][0][-1][1]:
            rows[-1][0].extend(words)  # PDFium breaks a line at a superscript
        else:
            rows.append((words, height - y.value, size, all(bold for _, bold in styles)))
    return [line for row in rows if (line := line_of(*row))]
