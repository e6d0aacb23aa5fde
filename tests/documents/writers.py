"""Writes one small document model in every format, for the tests and the benchmarks."""

import csv
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from html import escape
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pptx
import reportlab
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

Table = Sequence[Sequence[object]]

LATIN_FONT = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
CYRILLIC_FONT = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
PDF_FONT = "Unicode"
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
pdfmetrics.registerFont(ttfonts.TTFont(PDF_FONT, CYRILLIC_FONT or LATIN_FONT))


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    steps: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()


def saved(save: Callable[[BytesIO], object]) -> bytes:
    save(buffer := BytesIO())
    return buffer.getvalue()


def zipped(members: Mapping[str, str | bytes]) -> bytes:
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


def odt_of(body: str, manifest: str = "<manifest/>", styles: str = "", kind: str = "text") -> bytes:
    spaces = {name: name for name in ("office", "style", "table", "text", "form")} | {"draw": "drawing"}
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"' for n, space in spaces.items())
    level = '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>'
    styles += f'<text:list-style style:name="L1">{level}</text:list-style>'
    content = f"<office:document-content {names}>{styles}<office:body>{body}</office:body></office:document-content>"
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": media_type, "META-INF/manifest.xml": manifest, "content.xml": content})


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


def docx_of(body: str, numbering: str = "") -> bytes:
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    document.part.numbering_part.element.extend(parse_xml(f"<w:numbering {nsdecls('w')}>{numbering}</w:numbering>"))
    return saved(document.save)


def rtf_text(text: str) -> str:
    return "".join(f"\\u{ord(each)}?" if ord(each) > 127 or each in "\\{}" else each for each in text)


def rtf_table(table: Table) -> str:
    edges = "".join(f"\\cellx{1000 * at}" for at in range(1, max(map(len, table), default=0) + 1))
    rows = ("".join(f"\\pard\\intbl {rtf_text(str(cell))}\\cell" for cell in row) for row in table)
    return "".join(f"\\trowd{edges}{row}\\row\n" for row in rows) + "\\pard "


def as_rtf(sections: Sequence[Section]) -> bytes:
    body = ""
    for section in sections:
        body += f"\\pard\\outlinelevel0 {rtf_text(section.title)}\\par\\pard "
        body += "".join(f"{rtf_text(paragraph)}\\par\n" for paragraph in section.paragraphs)
        body += "".join(f"{{\\listtext {at}.\\tab}}{rtf_text(step)}\\par\n" for at, step in enumerate(section.steps, 1))
        body += rtf_table(section.table)
    return f"{{\\rtf1\\ansi {body}}}".encode()


def as_eml(text: str, kind: str = "plain", **attachments: bytes) -> bytes:
    message = EmailMessage()
    message.set_content(text, kind, cte="quoted-printable")
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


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


def as_xls(table: Table) -> bytes:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate(table):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return saved(book.save)


def ods_of(rows: str, styles: str = "") -> bytes:
    return odt_of(f'<table:table table:name="Sheet1">{rows}</table:table>', styles=styles, kind="spreadsheet")


def as_ods(table: Table) -> bytes:
    rows = (_tags("table:table-cell", (_tags("text:p", [escape(str(cell))]) for cell in row)) for row in table)
    return ods_of(_tags("table:table-row", rows))


def pdf_of(*story: platypus.Flowable) -> bytes:
    return saved(lambda buffer: platypus.SimpleDocTemplate(buffer, pagesize=(1200, 842)).build(list(story)))


def pdf_table(table: Table, *style: tuple[object, ...], **options: object) -> bytes:
    return pdf_of(platypus.Table(table, style=[("FONT", (0, 0), (-1, -1), PDF_FONT), *style], **options))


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
    "rtf": as_rtf,
    "pptx": as_pptx,
    "pdf": as_pdf,
}

SHEET_WRITERS = {"csv": as_csv, "xlsx": lambda table: as_xlsx(Sheet1=table), "xls": as_xls, "ods": as_ods}
TABLE_WRITERS = SHEET_WRITERS | {
    extension: lambda table, write=WRITERS[extension]: write([Section("", table=table)])
    for extension in ("html", "odt", "docx", "rtf", "pptx")
}
TABLE_WRITERS |= {"pdf": pdf_table, "ruled.pdf": lambda table: pdf_table(table, GRID)}
