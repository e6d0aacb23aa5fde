"""Photos and scans, read with OCR. Each frame of a TIFF is a page."""

from io import BytesIO

from PIL import Image, ImageOps

from knowqa_engine.documents import layout, ocr
from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.limits import MAX_MEGAPIXELS, MAX_SCANNED_PAGES, Refusal, require_within
from knowqa_engine.documents.passage import Contents, Progress


def read(data: bytes, progress: Progress) -> Contents:
    if not ocr.is_installed():
        raise Refusal(f"it is a picture. {ocr.HOW_TO_ENABLE}")
    Image.MAX_IMAGE_PIXELS = None  # checked below, with a message that a person can act on
    picture = Image.open(BytesIO(data))
    total = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    require_within(total, MAX_SCANNED_PAGES, "scanned pages")
    pages = []
    for index in range(total):
        picture.seek(index)
        require_within(picture.width * picture.height // 10**6, MAX_MEGAPIXELS, "megapixels")
        page = _on_white(ImageOps.exif_transpose(picture))
        page.thumbnail((ocr.MAX_SIDE, ocr.MAX_SIDE))
        pages.append(ocr.lines(page, max(page.size) / 842))  # as if it were an A4 page
        progress(index + 1, total)
    empty = [number for number, lines in enumerate(pages, 1) if not lines]
    return assemble(layout.blocks(pages), total, ocr.warnings(empty))


def _on_white(picture: Image.Image) -> Image.Image:
    """In shades of grey. What is transparent would otherwise turn black, like the text."""
    page = Image.new("L", picture.size, "white")
    page.paste(
        picture.convert("L"), mask=picture.convert("LA").getchannel("A") if picture.has_transparency_data else None
    )
    return page
