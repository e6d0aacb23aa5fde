"""Tick boxes, totals and automatic numbers."""

from io import BytesIO

import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from reportlab.pdfgen.canvas import Canvas

from knowqa_engine.documents.numbering import numeral
from tests.documents.samples import read_here, texts_here
from tests.documents.writers import WRITERS, Section, docx_of, odt_of, saved

CHOICES = {
    "Room: ☐ Single ☒ Twin ☐ Double": "Room: Twin",
    "Room: Single ☐ Twin ☑": "Room: Twin",
    "Extras: [x] Parking [ ] Dinner [X] Late check-out": "Extras: Parking, Late check-out",
    "Курите? ☐ Да ☒ Нет": "Курите? Нет",
    "Meal: ☒ Fish ☐ Meat Room: ☐ Single ☒ Twin": "Meal: Fish\nRoom: Twin",
    "☒ I agree to the terms of hire": "I agree to the terms of hire: yes",
    "Номер:\n☐ Одноместный\n☒ Двухместный": "Номер (отмечено): Двухместный\nНе отмечено: Одноместный",
    "☒ Send me the news by post\n☐ Share my address with partners": (
        "Send me the news by post: yes\nShare my address with partners: no"
    ),
    "Room: ☐ Single ☐ Twin": "Room: ☐ Single ☐ Twin",
    "Press [X] to close it.": "Press [X] to close it.",
}


@pytest.mark.parametrize("extension", sorted(WRITERS.keys() - {"pdf"}))
def test_a_tick_gives_the_chosen_option(extension):
    sections = [Section(f"Part {'ABCDEFGHIJ'[at]}", form.split("\n")) for at, form in enumerate(CHOICES)]
    filled, blank = [*sections[:-2], sections[-1]], sections[-2:-1]
    found = [texts_here(WRITERS[extension](each), f"form.{extension}") for each in (filled, blank)]
    assert [*found[0][:-1], *found[1], found[0][-1]] == list(CHOICES.values())


def word_run(content):
    return f"<w:r>{content}</w:r>"


def word_choice(*boxes):
    parts = ("<w:t>Room: </w:t>", boxes[0], "<w:t>Single </w:t>", boxes[1], "<w:t>Twin</w:t>")
    return docx_of(f"<w:p>{''.join(map(word_run, parts))}</w:p>")


def pdf_choice():
    canvas = Canvas(buffer := BytesIO())
    for left, text in ((72, "Room:"), (135, "Single"), (195, "Twin")):
        canvas.drawString(left, 700, text)
    for left, is_ticked in ((120, False), (180, True)):
        canvas.acroForm.checkbox(name=f"box{left}", checked=is_ticked, x=left, y=698, size=12)
    canvas.save()
    return buffer.getvalue()


OLD_BOX = '<w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/>%s</w:checkBox></w:ffData></w:fldChar>'
RTF_BOX = r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres%d\ffdefres0}}}{\fldrslt}}"
CONTROLS = {
    "symbols.docx": word_choice(*(f'<w:sym w:font="Wingdings" w:char="{code}"/>' for code in ("F0A8", "F0FE"))),
    "fields.docx": word_choice(OLD_BOX % "", OLD_BOX % "<w:checked/>"),
    "form.html": "<p>Room: <label><input type=radio>Single</label><label><input type=radio checked>Twin</label></p>",
    "list.html": "<p>Room: <select><option>Single<option selected>Twin</select></p>",
    "cells.html": "<table><tr><td>Room<td>☐ Single<td>☒ Twin</table>",
    "form.rtf": rf"{{\rtf1 Room: {RTF_BOX % 25}Single {RTF_BOX % 1}Twin}}",
    "form.odt": odt_of(
        '<form:checkbox form:id="a"/><form:checkbox form:id="b" form:current-state="checked"/>'
        '<text:p>Room: <draw:control draw:control="a"/>Single<draw:control draw:control="b"/>Twin</text:p>'
    ),
    "form.pdf": pdf_choice(),
}


@pytest.mark.parametrize("name", CONTROLS)
def test_form_controls(name):
    contents = read_here(CONTROLS[name], name)
    assert [passage.text for passage in contents.passages] == ["Room: Twin"]
    assert "“Single”" in contents.warnings[0]


def test_a_column_of_ticks():
    assert texts_here("Имя;Оплата\nАнна;☒\nБорис;☐", "a.csv") == ["Имя: Анна\nОплата: да", "Имя: Борис\nОплата: нет"]


def bold_pdf(text):
    canvas = Canvas(buffer := BytesIO())
    for top, font, line in ((700, "Helvetica-Bold", text), (670, "Helvetica", "Collect it on Tuesday.")):
        canvas.setFont(font, 11)
        canvas.drawString(72, top, line)
    canvas.save()
    return buffer.getvalue()


BOLD = {
    "md": "**{}**\n\nCollect it on Tuesday.".format,
    "docx": lambda text: docx_of(
        f"<w:p>{word_run(f'<w:rPr><w:b/></w:rPr><w:t>{text}</w:t>')}</w:p>"
        f"<w:p>{word_run('<w:t>Collect it on Tuesday.</w:t>')}</w:p>"
    ),
    "pdf": bold_pdf,
}


@pytest.mark.parametrize("extension", BOLD)
@pytest.mark.parametrize("line", ["TOTAL 15.20", "Deposit: 74 euros", "Deadline: Friday"])
def test_a_bold_value_can_be_an_answer(extension, line):
    assert texts_here(BOLD[extension](line), f"quote.{extension}") == [line, "Collect it on Tuesday."]


def test_a_bold_total_heads_nothing():
    passages = read_here(BOLD["docx"]("Итого к оплате 1 200 руб")).passages
    assert [(passage.kind, passage.place.heading) for passage in passages] == [("prose", None)] * 2


def word_level(depth, kind, text, start=1):
    looks = f'<w:start w:val="{start}"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{looks}</w:lvl>'


WORD_LISTS = (
    f'<w:abstractNum w:abstractNumId="90">{word_level(0, "decimal", "%1.", 4)}{word_level(1, "decimal", "%1.%2")}'
    f"{word_level(2, 'russianLower', '%3)')}</w:abstractNum>"
    + "".join(f'<w:num w:numId="{name}"><w:abstractNumId w:val="90"/></w:num>' for name in (90, 91))
    + '<w:num w:numId="92"><w:abstractNumId w:val="90"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


def clause(text, depth=0, name=90, style="Normal"):
    numbers = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{name}"/></w:numPr>'
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{numbers}</w:pPr>{word_run(f"<w:t>{text}</w:t>")}</w:p>'


def test_word_numbers_headings_and_clauses():
    body = clause("Money", style="Heading1") + clause("Pay.", 1) + clause("Cash.", 2) + clause("Card.", 2)
    body += clause("Wait.", 1, 91) + clause("Annex", 0, 92, "Heading1") + clause("Sign.", 1, 92)
    assert [(passage.place.heading, passage.text) for passage in read_here(docx_of(body, WORD_LISTS)).passages] == [
        ("4. Money", "4.1 Pay.\nа) Cash.\nб) Card.\n4.2 Wait."),
        ("1. Annex", "1.1 Sign."),
    ]


def test_word_numbers_a_tables_rows():
    def row(*cells):
        return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"

    rows = row(clause("№", name=0), clause("Товар", name=0)) + row(clause(""), clause("Чай", name=0))
    assert texts_here(docx_of(f"<w:tbl>{rows}</w:tbl>", WORD_LISTS)) == ["№: 4.\nТовар: Чай"]


def test_writer_numbers_headings_and_continued_lists():
    styles = (
        '<text:outline-style><text:outline-level-style text:level="1" style:num-format="I" style:num-suffix="."/>'
        '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/></text:outline-style>'
    )
    item = '<text:list text:style-name="L1" %s><text:list-item><text:p>%s</text:p></text:list-item></text:list>'
    body = '<text:h>Parties</text:h><text:h>Money</text:h><text:h text:outline-level="2">Fines</text:h>'
    body += item % ("", "Late.") + "<text:p>Or else.</text:p>" + item % ('text:continue-numbering="true"', "Lost.")
    passage = read_here(odt_of(body, styles=styles)).passages[-1]
    assert (passage.place.heading, passage.text) == ("II. Money > II.1 Fines", "2. Lost.")


def test_html_list_types():
    page = '<ol type="A" start="2"><li>Late<li value="5">Lost</ol>'
    page += '<ol style="list-style:lower-roman"><li>On<li>Off</ol>'
    assert texts_here(page) == ["B. Late\nE. Lost\ni. On\nii. Off"]


def test_slide_list_types():
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    box.text = "Late\nLost"
    for paragraph in box.text_frame.paragraphs:
        properties = paragraph._p.get_or_add_pPr()
        etree.SubElement(properties, properties.tag.replace("pPr", "buAutoNum"), type="alphaUcParenR", startAt="2")
    assert texts_here(saved(deck.save)) == ["B) Late\nC) Lost"]


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.sets(st.integers(1, 5000), min_size=2), st.sampled_from(["1", "01", "a", "I", "А"]))
def test_different_numbers_are_written_differently(numbers, first):
    assert numeral(1, first) == first
    assert len({numeral(number, first) for number in numbers}) == len(numbers)
