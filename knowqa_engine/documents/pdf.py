"""PDF: takes the lines of each page from PDFium, or from OCR where a page is only a picture."""

import math

import pypdfium2 as pdfium
from pypdfium2 import raw

from knowqa_engine.documents import layout, ocr
from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.limits import MAX_PAGES, MAX_SCANNED_PAGES, password_protected, require_within
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.page import Line
from knowqa_engine.documents.passage import Contents, Progress
from knowqa_engine.documents.pdf_drawing import Drawing
from knowqa_engine.documents.pdf_text import lines_of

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
    omitted: list[Omitted] = []
    for index in range(total):
        page, drawing = document[index], Drawing()
        drawing.take_annotations(page)
        if document.formenv:
            page = _with_filled_fields(document, page, index)
        drawing.take_objects(page)
        pages.append(lines_of(page, drawing))
        omitted += drawing.omitted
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
    blocks = [*layout.blocks(pages, outline), *omitted]
    return assemble(blocks, total, ocr.warnings([index + 1 for index in empty]))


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
