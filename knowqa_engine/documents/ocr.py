"""Reads the lines in a picture with Tesseract, and says so when there are none."""

import shutil
import subprocess
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING

from knowqa_engine.documents.limits import Refusal
from knowqa_engine.documents.numbering import ranges
from knowqa_engine.documents.page import Line, line_of

if TYPE_CHECKING:
    from PIL.Image import Image

HOW_TO_ENABLE = "To read scans and photos, install Tesseract (apt install tesseract-ocr tesseract-ocr-rus)."
MAX_SIDE = 4500  # pixels; more only takes longer
_LATIN, _CYRILLIC = "aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ"  # look alike
_MIN_CONFIDENCE = 40  # a line's mean, of 100; below it is the grain of a picture


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def warnings(pages: list[int]) -> list[str]:
    """What to tell the uploader about these pages without text."""
    if not pages:
        return []
    found = f"No text was found on page{'s' * (len(pages) > 1)} {ranges(pages)}."
    return [found if is_installed() else f"{found} {HOW_TO_ENABLE}"]


def lines(image: "Image", pixels_per_point: float) -> list[Line]:
    picture = BytesIO()
    image.save(picture, "PPM")
    # Mode 1 turns a page that was scanned sideways or upside down.
    table = _tesseract("stdin", "stdout", "-l", _languages(), "--psm", "1", "tsv", picture=picture.getvalue())
    rows = [row for row in (row.split("\t") for row in table.splitlines()[1:]) if row[0] == "5" and row[11].strip()]
    found: list[Line] = []
    for _, paragraph in groupby(rows, lambda row: row[2:4]):
        for _, group in groupby(paragraph, lambda row: row[4]):
            words = list(group)
            if sum(float(word[10]) for word in words) < _MIN_CONFIDENCE * len(words):
                continue
            boxes = [[int(side) / pixels_per_point for side in word[6:10]] for word in words]
            baseline = sorted(top + height for _, top, _, height in boxes)[len(boxes) // 4]  # some words hang below
            size = 2 * sum(width for _, _, width, _ in boxes) / sum(len(word[11]) for word in words)
            texts = _in_one_alphabet([word[11] for word in words])
            placed = [(text, box[0], box[0] + box[2]) for text, box in zip(texts, boxes, strict=True)]
            found += filter(None, [line_of(placed, baseline, size)])
    return _evenly_sized(found)


def _in_one_alphabet(words: list[str]) -> list[str]:
    """Tesseract may read a word such as "a" or "Не" in the other alphabet; the rest of the line tells which it is."""
    telling = "".join(letter for letter in "".join(words) if letter.isalpha() and letter not in _LATIN + _CYRILLIC)
    if telling and (telling.isascii() or not any(map(str.isascii, telling))):
        table = str.maketrans(_CYRILLIC, _LATIN) if telling.isascii() else str.maketrans(_LATIN, _CYRILLIC)
        return [word if any(map(str.isdigit, word)) else word.translate(table) for word in words]
    return words


def _evenly_sized(lines: list[Line]) -> list[Line]:
    """Measured sizes vary with the letters in a line, so all but the clearly larger are one size."""
    usual = max(1, round(median(line.size for line in lines))) if lines else 0
    return [
        replace(line, size=usual * (1.5 if line.size > 1.4 * usual and line.text[0].isupper() else 1)) for line in lines
    ]


@cache
def _languages() -> str:
    installed = _tesseract("--list-langs").split()
    return "+".join(language for language in ("rus", "eng") if language in installed) or "eng"


def _tesseract(*arguments: str, picture: bytes = b"") -> str:
    done = subprocess.run(["tesseract", *arguments], input=picture, capture_output=True, check=False)
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise Refusal(f"Tesseract failed on it ({reason}). Check that Tesseract and its languages are installed.")
    return done.stdout.decode()
