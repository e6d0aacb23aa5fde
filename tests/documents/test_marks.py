"""Superscripts, and struck-out and hidden text, in every format that has them."""

import docx
import pptx
import pytest
import xlwt
from docx.enum.style import WD_STYLE_TYPE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle

from tests.documents.samples import read_here, texts_here
from tests.documents.writers import (
    PDF_FONT,
    Section,
    as_eml,
    as_epub,
    ods_of,
    odt_of,
    pdf_of,
    rtf_text,
    saved,
    workbook,
)

ODF_STYLES = "".join(
    f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
    f'<style:style style:name="{name}2" style:parent-style-name="{name}"/>'
    for name, look in {
        "raised": 'style:text-position="super 58%"',
        "struck": 'style:text-line-through-style="solid"',
        "hidden": 'text:display="none"',
    }.items()
)
CSS = ".a{vertical-align:super} span.b{text-decoration:line-through} .c{display:none} @media print{p{display:none}}"


def marked(runs, escape=str, **patterns):
    return "".join(patterns.get(look, "%s") % escape(text) for text, look in runs)


def as_html(runs):
    return marked(runs, raised="<sup>%s</sup>", struck="<s>%s</s>", hidden="<span hidden>%s</span>")


def by_classes(runs):
    spans = {
        look: f"<span class={name}>%s</span>" for look, name in (("raised", "a"), ("struck", "b"), ("hidden", "c"))
    }
    return f"<html><style>{CSS}</style><p>{marked(runs, **spans)}"


def odf_paragraph(runs):
    spans = {look: f'<text:span text:style-name="{look}2">%s</text:span>' for look in ("raised", "struck", "hidden")}
    return f"<text:p>{marked(runs, **spans)}</text:p>"


def as_docx(runs, by_style=False):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for index, (text, look) in enumerate(runs):
        style = document.styles.add_style(f"Look {index}", WD_STYLE_TYPE.CHARACTER)
        run = paragraph.add_run(text, style)
        font = style.font if by_style else run.font
        font.superscript, font.strike, font.hidden = look == "raised", look == "struck", look == "hidden"
    return saved(document.save)


def as_pptx(runs):
    deck = pptx.Presentation()
    paragraph = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for text, look in runs:
        (run := paragraph.add_run()).text = text
        run.font._rPr.attrib.update({"raised": {"baseline": "30000"}, "struck": {"strike": "sngStrike"}}.get(look, {}))
    return saved(deck.save)


def as_xlsx(runs):
    fonts = {"raised": InlineFont(vertAlign="superscript"), "struck": InlineFont(strike=True)}
    cell = CellRichText([TextBlock(fonts[look], text) if look else text for text, look in runs])
    return saved(workbook(Sheet1=[[cell]]).save)


def as_xls(runs):
    book, fonts = xlwt.Workbook(), {"raised": "escapement superscript", "struck": "struck_out on", "": "bold off"}
    book.add_sheet("Sheet1").write_rich_text(0, 0, [(text, xlwt.easyfont(fonts[look])) for text, look in runs])
    return saved(book.save)


def as_pdf(runs):
    text = marked(
        runs, raised="<super>%s</super>", struck="<strike>%s</strike>", hidden='<font color="white">%s</font>'
    )
    return pdf_of(platypus.Paragraph(text, ParagraphStyle("plain", fontName=PDF_FONT)))


def as_rtf(runs):
    text = marked(runs, rtf_text, raised=r"{\super %s}", struck=r"\strike %s\strike0 ", hidden=r"{\v %s}")
    return rf"{{\rtf1 {text}}}"


HIDING = {
    "docx": as_docx,
    "styled.docx": lambda runs: as_docx(runs, by_style=True),
    "odt": lambda runs: odt_of(odf_paragraph(runs), styles=ODF_STYLES),
    "rtf": as_rtf,
    "html": lambda runs: f"<p>{as_html(runs)}</p>",
    "styled.html": by_classes,
    "md": as_html,
    "epub": lambda runs: as_epub([Section("")], **{"book/part 0.xhtml": by_classes(runs)}),
    "eml": lambda runs: as_eml(as_html(runs), "html"),
    "pdf": as_pdf,
}
MARKING = HIDING | {
    "pptx": as_pptx,
    "xlsx": as_xlsx,
    "xls": as_xls,
    "ods": lambda runs: ods_of(
        f"<table:table-row><table:table-cell>{odf_paragraph(runs)}</table:table-cell></table:table-row>", ODF_STYLES
    ),
}


def read(extension, text, look):
    """Every other part between bars has the look."""
    runs = [(part, look * (index % 2)) for index, part in enumerate(text.split("|")) if part]
    contents = read_here(MARKING[extension](runs), f"file.{extension}")
    return " ".join(passage.text for passage in contents.passages), " ".join(contents.warnings)


@pytest.mark.parametrize("extension", MARKING)
def test_a_superscript_never_becomes_a_digit(extension):
    text = (
        "The fee is £250|1|, for 10|4| litres on the 21|st| day|2|. Площадь 20 м|2|, взнос 1500|3| рублей с 9|30| утра."
    )
    shown = "The fee is £250[1], for 10⁴ litres on the 21st day[2]. Площадь 20 м², взнос 1500[3] рублей с 9³⁰ утра."
    assert read(extension, text, "raised") == (shown, "")


@pytest.mark.parametrize("extension", MARKING)
def test_struck_out_text_is_named_and_not_read(extension):
    text, warning = read(extension, "We meet on |12 May| 26 May. Вход стоит |300|250 рублей.", "struck")
    assert text == "We meet on 26 May. Вход стоит 250 рублей."
    assert warning == "Left out struck-out text: “12 May”, “300”."


@pytest.mark.parametrize("extension", HIDING)
def test_hidden_text_is_neither_read_nor_quoted(extension):
    text, warning = read(extension, "It costs |35|40 euros. Код двери |1111|2222.", "hidden")
    assert (text, warning) == ("It costs 40 euros. Код двери 2222.", "Left out hidden text.")


def test_a_struck_out_cell_keeps_its_column():
    page = '<table><tr><th>Item<th>Was<th>Now<tr><td>Tea<td style="text-decoration: line-through">5<td>4</table>'
    assert texts_here(page) == ["Item: Tea\nNow: 4"]


def test_a_hidden_slide_is_named():
    deck = pptx.Presentation()
    for title in ("Old prices", "New prices"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    deck.slides[0].element.set("show", "0")
    contents = read_here(saved(deck.save))
    assert [passage.text for passage in contents.passages] == ["New prices"]
    assert contents.warnings == ("Hidden slides were left out: 1.",)


def test_a_tab_that_a_click_shows_is_not_hidden():
    assert texts_here(
        "<html><style>.tab{display:none} .tab.on{display:block}</style><p class=tab>Returns are free."
    ) == ["Returns are free."]
