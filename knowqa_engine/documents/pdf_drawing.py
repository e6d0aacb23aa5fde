"""What a PDF page has besides its characters: straight lines, tick boxes, and text that cannot be seen."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from knowqa_engine.documents.omissions import COMMENTS, HIDDEN, Omitted

Box = tuple[float, float, float, float]  # left, bottom, right, top

_THIN = 3.0  # points
_MAX_SEGMENTS = 500  # more are a drawing
_WHITE = 250
_COMMENTS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT)


class Drawing:
    def __init__(self) -> None:
        self.rules: list[Box] = []  # level or upright, and of no thickness
        self.struck: list[Box] = []  # by a reviewer
        self.boxes: list[tuple[str, Box]] = []
        self.omitted: list[Omitted] = []

    def take_annotations(self, page: pdfium.PdfPage) -> None:
        """Removes the tick boxes, which flattening would turn into the digits of a symbol font."""
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            kind, area = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, area)
            box = area.left, area.bottom, area.right, area.top
            field = page.formenv and raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation)
            if is_box := field in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
                self.boxes.append(("☒" if raw.FPDFAnnot_IsChecked(page.formenv, annotation) else "☐", box))
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                self.struck += list(_quadrilaterals(annotation)) or [box]
            elif kind in _COMMENTS:
                self.omitted.append(COMMENTS)
            raw.FPDFPage_CloseAnnot(annotation)
            if is_box:
                raw.FPDFPage_RemoveAnnot(page, index)

    def take_objects(self, page: pdfium.PdfPage) -> None:
        """Switches off the text that is invisible or white, unless a picture or a colour is there with it."""
        unseen, grounds = [], []
        for each, matrix in _objects(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix()):
            kind = raw.FPDFPageObj_GetType(each)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                mode = raw.FPDFTextObj_GetTextRenderMode(each)
                if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (
                    mode == raw.FPDF_TEXTRENDERMODE_FILL and _is_white(each)
                ):
                    unseen.append((each, _bounds(each, matrix)))
            elif kind != raw.FPDF_PAGEOBJ_PATH:
                grounds.append(_bounds(each, matrix))
            else:
                fill, stroke, box = c_int(), c_int(), _bounds(each, matrix)
                raw.FPDFPath_GetDrawMode(each, fill, stroke)
                if stroke.value:
                    self.rules += _segments(each, matrix)
                elif fill.value and min(box[2] - box[0], box[3] - box[1]) < _THIN:
                    self.rules.append(_flattened(box))
                if fill.value and not _is_white(each):
                    grounds.append(box)
        for each, (left, bottom, right, top) in unseen:
            if not any(a < right and left < c and b < (bottom + top) / 2 < d for a, b, c, d in grounds):
                raw.FPDFPageObj_SetIsActive(each, False)
                self.omitted += [HIDDEN] * (right - left > _THIN)


def _objects(parent: Any, count: Any, get: Any, matrix: pdfium.PdfMatrix) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    for index in range(count(parent)):
        each = get(parent, index)
        if raw.FPDFPageObj_GetType(each) == raw.FPDF_PAGEOBJ_FORM:
            yield from _objects(each, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, _matrix(each, matrix))
        else:
            yield each, matrix


def _matrix(each: Any, outer: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(own).multiply(outer)


def _bounds(each: Any, matrix: pdfium.PdfMatrix) -> Box:
    sides = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(each, *sides)
    return matrix.on_rect(*(side.value for side in sides))


def _is_white(each: Any) -> bool:
    red, green, blue, opacity = c_uint(), c_uint(), c_uint(), c_uint()
    is_known = raw.FPDFPageObj_GetFillColor(each, red, green, blue, opacity)
    return bool(is_known) and (min(red.value, green.value, blue.value) >= _WHITE or not opacity.value)


def _flattened(box: Box) -> Box:
    left, bottom, right, top = box
    x, y = (left + right) / 2, (bottom + top) / 2
    return (left, y, right, y) if right - left > top - bottom else (x, bottom, x, top)


def _segments(path: Any, outer: pdfium.PdfMatrix) -> Iterator[Box]:
    count, matrix = raw.FPDFPath_CountSegments(path), _matrix(path, outer)
    points, x, y = [], c_float(), c_float()
    for index in range(count if count <= _MAX_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((*matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)))
    for (x0, y0, _), (x1, y1, kind) in pairwise(points):
        if kind == raw.FPDF_SEGMENT_LINETO and min(abs(x1 - x0), abs(y1 - y0)) < 1:
            yield _flattened((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))


def _quadrilaterals(annotation: Any) -> Iterator[Box]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, found := raw.FS_QUADPOINTSF())
        xs, ys = (found.x1, found.x2, found.x3, found.x4), (found.y1, found.y2, found.y3, found.y4)
        yield min(xs), min(ys), max(xs), max(ys)
