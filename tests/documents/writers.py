"""Writes one small document model in every format, for the tests and the benchmarks."""

import csv
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pptx
import reportlab
from PIL import Image, ImageDraw, ImageFont
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

Table = Sequence[Sequence[object]]

LATIN_FONT = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
CYRILLIC_FONT = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    steps: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()


def saved(save: Callable[[BytesIO], object]) -> bytes:
    save(buffer := BytesIO())
    return buffer.getvalue()


def zipped(members: dict[str, str]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _numbered(steps: Iterable[str]) -> list[str]:
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]


def _tags(tag: str, contents: Iterable[str]) -> str:
    return "".join(f"<{tag}>{content}</{tag}>" for content in contents)


def as_txt(sections: Sequence[Section]) -> bytes:
    parts = []
    for section in sections:
        parts += [f"{section.title}\n{'=' * len(section.title)}", *map(textwrap.fill, section.paragraphs)]
        parts.append("\n".join(_numbered(section.steps)))
    return "\n\n".join(parts).encode()


def as_md(sections: Sequence[Section]) -> bytes:
    parts = []
    for section in sections:
        rows = [f"| {' | '.join(row)} |" for row in section.table]
        rows[1:1] = ["|---" * len(row) + "|" for row in section.table[:1]]
        parts += [f"# {section.title}", *map(textwrap.fill, section.paragraphs)]
        parts += ["\n".join(_numbered(section.steps)), "\n".join(rows)]
    return "\n\n".join(parts).encode()


def as_html(sections: Sequence[Section]) -> bytes:
    body = "".join(
        f"<h1>{escape(section.title)}</h1>{_tags('p', map(escape, section.paragraphs))}"
        f"<ol>{_tags('li', map(escape, section.steps))}</ol>"
        f"<table>{_tags('tr', (_tags('td', map(escape, row)) for row in section.table))}</table>\n"
        for section in sections
    )
    return f"<html><head><title/></head><body>{body}</body></html>".encode()


def as_epub(sections: Sequence[Section], **extra: str) -> bytes:
    numbers = range(len(sections))
    items = "".join(f'<item id="c{number}" href="part%20{number}.xhtml"/>' for number in reversed(numbers))
    spine = "".join(f'<itemref idref="c{number}"/>' for number in numbers)
    package = (
        f'<package xmlns="http://www.idpf.org/2007/opf"><manifest>{items}</manifest><spine>{spine}</spine></package>'
    )
    container = '<container><rootfiles><rootfile full-path="book/package.opf"/></rootfiles></container>'
    chapters = {f"book/part {number}.xhtml": as_html([sections[number]]).decode() for number in numbers}
    members = {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book/package.opf": package}
    return zipped(members | chapters | extra)


def odt_of(body: str, manifest: str = "<manifest/>") -> bytes:
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "table", "text")
    )
    style = '<text:list-style style:name="L1"><text:list-level-style-number text:level="1"/></text:list-style>'
    content = f"<office:document-content {names}>{style}<office:body>{body}</office:body></office:document-content>"
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": manifest, "content.xml": content})


def as_odt(sections: Sequence[Section]) -> bytes:
    def each(tag: str, texts: Iterable[str]) -> str:
        return _tags(tag, (_tags("text:p", [escape(text)]) for text in texts))

    return odt_of(
        "".join(
            f"<text:h>{escape(section.title)}</text:h>{_tags('text:p', map(escape, section.paragraphs))}"
            f'<text:list text:style-name="L1">{each("text:list-item", section.steps)}</text:list><table:table>'
            f"{_tags('table:table-row', (each('table:table-cell', row) for row in section.table))}</table:table>"
            for section in sections
        )
    )


def fill(table: object, rows: Sequence[Sequence[str]]) -> None:
    for row, texts in zip(table.rows, rows, strict=True):  # type: ignore[attr-defined]
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def as_docx(sections: Sequence[Section]) -> bytes:
    document = docx.Document()
    for section in sections:
        document.add_heading(section.title)
        for paragraph in section.paragraphs:
            document.add_paragraph(paragraph)
        for step in section.steps:
            document.add_paragraph(step, "List Number")
        if section.table:
            fill(document.add_table(len(section.table), len(section.table[0])), section.table)
    return saved(document.save)


def as_pptx(sections: Sequence[Section]) -> bytes:
    deck = pptx.Presentation()
    for section in sections:
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = section.title
        slide.shapes.add_textbox(0, 100, 10, 10).text = "\n".join([*section.paragraphs, *_numbered(section.steps)])
        if section.table:
            fill(slide.shapes.add_table(len(section.table), len(section.table[0]), 0, 200, 99, 99).table, section.table)
    return saved(deck.save)


def as_pdf(sections: Sequence[Section]) -> bytes:
    """A section a page."""
    styles, story = getSampleStyleSheet(), []
    for section in sections:
        story.append(platypus.Paragraph(escape(section.title), styles["Heading1"]))
        texts = [*section.paragraphs, *_numbered(section.steps)]
        story += [platypus.Paragraph(escape(text), styles["BodyText"]) for text in texts]
        story += [platypus.Table(section.table, repeatRows=1, spaceBefore=12)] if section.table else []
        story.append(platypus.PageBreak())
    return saved(lambda buffer: platypus.SimpleDocTemplate(buffer).build(story))


def drawn_pdf(
    *pages: Iterable[tuple[float, float, str] | Image.Image], font: str = "Helvetica", **options: str
) -> bytes:
    """Each page is its lines in drawing order, as distance from the left, distance from the top and text."""
    canvas = Canvas(buffer := BytesIO(), **options)
    for page in pages:
        canvas.setFont(font, 11)
        for part in page:
            if isinstance(part, Image.Image):
                canvas.drawInlineImage(part, 0, 0, 595, 842)
            else:
                canvas.drawString(part[0], 842 - part[1], part[2])
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def picture(text: str, font: Path = LATIN_FONT) -> Image.Image:
    """An A4 page at 150 dpi."""
    image = Image.new("L", (1240, 1754), "white")
    ImageDraw.Draw(image).multiline_text((120, 150), text, "black", ImageFont.truetype(font, 26), spacing=10)
    return image


def workbook(**sheets: Table) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def as_xlsx(**sheets: Table) -> bytes:
    return saved(workbook(**sheets).save)


def as_csv(table: Table, delimiter: str = ",") -> bytes:
    csv.writer(text := StringIO(), delimiter=delimiter).writerows(table)
    return text.getvalue().encode()


def as_srt(cues: Sequence[str]) -> bytes:
    """A cue every five seconds."""

    def time(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    return "".join(
        f"{at + 1}\n{time(5 * at)} --> {time(5 * at + 4)}\n{cue}\n\n" for at, cue in enumerate(cues)
    ).encode()


WRITERS = {
    "txt": as_txt,
    "md": as_md,
    "html": as_html,
    "epub": as_epub,
    "odt": as_odt,
    "docx": as_docx,
    "pptx": as_pptx,
    "pdf": as_pdf,
}
