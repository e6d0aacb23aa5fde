import textwrap

import pytest
from PIL import Image

from knowqa_engine.documents import ocr, read_file
from knowqa_engine.errors import UnreadableDocument
from tests.documents.samples import HOLIDAYS, texts
from tests.documents.writers import CYRILLIC_FONT, drawn_pdf, picture, saved

needs_tesseract = pytest.mark.skipif(
    not ocr.is_installed(), reason="needs Tesseract (tesseract-ocr, tesseract-ocr-rus)"
)
SCAN = picture(textwrap.fill(HOLIDAYS, 50))
TYPED = [(72, 100, "This page was typed.")]


@needs_tesseract
def test_a_scanned_page_is_read_and_an_empty_one_reported():
    contents = read_file(drawn_pdf(TYPED, [SCAN, (72, 820, "Scanned by Acme")], []), "scan.pdf")
    assert [(passage.place.page, passage.text) for passage in contents.passages][:2] == [
        (1, TYPED[0][2]),
        (2, HOLIDAYS),
    ]
    assert contents.warnings == ("No text was found on page 3.",)


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 90])
def test_a_photo_is_read_the_way_the_camera_held_it(turn):
    (exif := Image.Exif())[0x0112] = 6 if turn else 1
    assert texts(saved(lambda buffer: SCAN.rotate(turn, expand=True).save(buffer, "JPEG", exif=exif))) == [HOLIDAYS]


@needs_tesseract
@pytest.mark.skipif(not CYRILLIC_FONT, reason="needs the DejaVu fonts (fonts-dejavu-core)")
def test_a_russian_photo():
    text = "Библиотека работает с девяти утра до шести вечера, кроме воскресенья и праздников."
    assert texts(saved(lambda buffer: picture(textwrap.fill(text, 50), CYRILLIC_FONT).save(buffer, "PNG"))) == [text]


def test_without_tesseract_the_user_learns_which_pages_and_how_to_enable_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    (warning,) = read_file(drawn_pdf([SCAN], TYPED, [SCAN], [SCAN], [SCAN]), "scan.pdf").warnings
    assert warning == f"No text was found on pages 1, 3–5. {ocr.HOW_TO_ENABLE}"
    for data in (drawn_pdf([SCAN]), saved(lambda buffer: SCAN.save(buffer, "PNG"))):
        with pytest.raises(UnreadableDocument, match="apt install tesseract-ocr"):
            read_file(data, "scan")
