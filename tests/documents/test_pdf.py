import textwrap
from io import BytesIO

import pytest
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas

from knowqa_engine.documents import read_file
from tests.documents.samples import HOLIDAYS, read_here, texts, texts_here
from tests.documents.writers import CYRILLIC_FONT, GRID, PDF_FONT, Section, as_pdf, drawn_pdf, pdf_table, saved

STORY = (
    "The bridge over the river was built by a small team of masons who came from the north and stayed for "
    "eleven years, and it was opened to carts and horses in the spring of 1894 by the mayor of the town, "
    "who paid for the lamps out of his own pocket and never asked for the money back."
)


def column(lines, left=72, top=100):
    return [(left, top + 14 * number, line) for number, line in enumerate(lines)]


@pytest.mark.parametrize(
    "order", [list, lambda lines: sorted(lines, key=lambda line: line[1])], ids=["by column", "across"]
)
@pytest.mark.parametrize(("count", "width"), [(2, 40), (3, 28)])
def test_columns_are_read_in_order(order, count, width):
    lines = textwrap.wrap(STORY, width)
    height = -(-len(lines) // count)
    columns = [column(lines[at * height :][:height], 50 + at * 510 // count) for at in range(count)]
    assert texts(drawn_pdf(order([line for one in columns for line in one]))) == [STORY]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page(angle):
    canvas = Canvas(buffer := BytesIO(), (842, 842))
    canvas.translate(421, 421)
    canvas.rotate(angle)
    canvas.setPageRotation(angle)
    for left, top, line in column(textwrap.wrap(STORY, 70), -300):
        canvas.drawString(left, 300 - top, line)
    canvas.save()
    assert texts(buffer.getvalue()) == [STORY]


def test_a_title_of_two_lines_is_one_heading():
    title = "My card does not work in any of the doors on the second floor. What should I do?"
    (passage,) = read_file(as_pdf([Section(title, [STORY])]), "faq.pdf").passages
    assert passage.place.heading == title


def test_justified_text_is_not_a_table():
    paragraphs = [platypus.Paragraph(STORY, ParagraphStyle("narrow", alignment=4, rightIndent=310))]
    assert texts(saved(lambda buffer: platypus.SimpleDocTemplate(buffer).build(paragraphs))) == [STORY]


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 2", "Acme handbook, page {}"])
def test_a_sentence_crosses_a_page_without_its_header_and_footer(footer):
    lines = textwrap.wrap(STORY, 70)
    pages = [
        [(72, 40, "Acme Ltd, confidential"), *column(part), (280, 800, footer.format(number))]
        for number, part in enumerate([lines[:2], lines[2:]], 1)
    ]
    story, *furniture = read_file(drawn_pdf(*pages), "file.pdf").passages
    assert story.text == STORY
    assert [story.place_at(STORY.index(word)).page for word in ("masons", "1894")] == [1, 2]
    assert [passage.text for passage in furniture].count("Acme Ltd, confidential") == 1


def test_lines_that_only_look_alike_are_kept():
    lines = [f"Room {number} holds {number + 10} people." for number in range(1, 8)]
    assert [
        text for text in texts(drawn_pdf(*([(72, 60, line), (72, 120, "Ask.")] for line in lines))) if text != "Ask."
    ] == lines


def test_hyphens_at_line_ends():
    lines = ["The company bought all of its heavy equip-", "ment from a supplier that is very well-", "known in Oslo."]
    assert texts(drawn_pdf(column(lines))) == [
        "The company bought all of its heavy equipment from a supplier that is very well-known in Oslo."
    ]


@pytest.mark.skipif(not CYRILLIC_FONT, reason="needs the DejaVu fonts (fonts-dejavu-core)")
def test_russian_hyphens_and_ligatures():
    lines = ["Рейс отменили сегодня утром из-", "за сильного тумана, сообщил дис-", "петчер в o\ufb03ce."]
    assert texts(drawn_pdf(column(lines), font=PDF_FONT)) == [
        "Рейс отменили сегодня утром из-за сильного тумана, сообщил диспетчер в office."
    ]


def test_fields_stay_lines():
    lines = ["Office phone: 555 0100", "Door code: 7741", "Wi-Fi password: tulip42"]
    assert texts(drawn_pdf(column(lines))) == ["\n".join(lines)]


def test_a_table_keeps_its_header_on_later_pages():
    table = [["Part", "Price"], *([f"Bolt M{size}", f"{size}.50"] for size in range(90))]
    passages = read_file(as_pdf([Section("Parts", table=table)]), "parts.pdf").passages
    assert [passage.text for passage in passages] == [f"Part: {part}\nPrice: {price}" for part, price in table[1:]]
    assert passages[-1].place.page == 3


def test_a_table_of_contents_is_left_out_but_a_dotted_price_list_is_not():
    contents = column(["Holidays .......... 2", "Canteen .......... 3"])
    menu = [(72, 60, "Canteen"), *column(["Soup .......... 4", "Green tea .......... 2"])]
    found = texts(drawn_pdf(contents, [(72, 60, "Holidays"), *column(textwrap.wrap(HOLIDAYS))], menu))
    assert found == ["Holidays", HOLIDAYS, "Canteen", "Soup: 4\nGreen tea: 2"]


def test_the_outline_marks_headings_and_filled_fields_are_read():
    canvas = Canvas(buffer := BytesIO())
    canvas.drawString(72, 740, "Applicant")
    canvas.bookmarkPage("top")
    canvas.addOutlineEntry("Applicant", "top")
    canvas.drawString(72, 700, "The form was filled in by")
    canvas.acroForm.textfield("Maria Lopez", name="name", x=210, y=690, height=22)
    canvas.save()
    passages = read_file(buffer.getvalue(), "form.pdf").passages
    assert passages[0].place.heading == "Applicant"
    assert " ".join(passage.text for passage in passages) == "The form was filled in by Maria Lopez"


@pytest.mark.parametrize(
    "style",
    [[], [GRID], [("INNERGRID", *GRID[1:]), ("LINEABOVE", *GRID[1:]), ("LINEBELOW", *GRID[1:])]],
    ids=["bare", "ruled", "open"],
)
@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_note_lines_and_numbers_on_the_right(style, align):
    note = "(clay and firing are included; aprons are not provided)"
    table = [
        ["Course", "Room", "Fee"],
        ["Clay", "12", "95"],
        [note, "", ""],
        ["Guitar for\nbeginners", "", "1400"],
        ["Yoga", "3", "70"],
    ]
    looks = [("SPAN", (0, 2), (2, 2)), ("ALIGN", (1, 1), (2, -1), "RIGHT"), ("VALIGN", (0, 0), (-1, -1), align)]
    assert texts_here(pdf_table(table, *style, *looks, colWidths=[130, 80, 80])) == [
        "Course: Clay\nRoom: 12\nFee: 95",
        note,
        "Course: Guitar for beginners\nFee: 1400",
        "Course: Yoga\nRoom: 3\nFee: 70",
    ]


@pytest.mark.parametrize("style", [[], [GRID]], ids=["bare", "ruled"])
def test_a_header_centred_over_its_columns(style):
    table = [["Tea", "Price", "", "Stock", ""], ["", "Cup", "Pot", "Shop", "Depot"], ["Green", "2", "5", "7", "90"]]
    looks = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    assert texts_here(pdf_table(table, *style, *looks, colWidths=70)) == [
        "Tea: Green\nPrice Cup: 2\nPrice Pot: 5\nStock Shop: 7\nStock Depot: 90"
    ]


def test_a_ruled_form_with_bold_labels_ends_at_a_line_of_text():
    labels = [("FONTNAME", (at, 0), (at, -1), "Helvetica-Bold") for at in (0, 2)]
    form = [["Vessel", "Gull", "Berth", "Quay"], ["Skipper", "Ola", "Hull", "Steel"]]
    fees = [["Item", "Day", "Week", "Month"], ["Power", "2", "9", "30"]]
    story = [
        platypus.Table(form, 80, style=[GRID, *labels]),
        platypus.Paragraph("Fees are paid in advance.", ParagraphStyle("plain")),
        platypus.Table(fees, 80, style=[GRID]),
    ]
    assert texts_here(saved(lambda buffer: platypus.SimpleDocTemplate(buffer, leftMargin=140).build(story))) == [
        "Vessel: Gull\nBerth: Quay\nSkipper: Ola\nHull: Steel",
        "Fees are paid in advance.",
        "Item: Power\nDay: 2\nWeek: 9\nMonth: 30",
    ]


def test_underlines_and_white_on_colour_are_read_but_invisible_text_is_not():
    canvas = Canvas(buffer := BytesIO())
    canvas.drawString(72, 700, "Underlined words stay.")
    canvas.line(72, 698, 190, 698)
    canvas.rect(60, 640, 300, 30, fill=1)
    canvas.setFillColor("white")
    canvas.drawString(72, 650, "So do white ones.")
    canvas.setFillColor("black")
    canvas.drawString(72, 600, "Invisible ones go.", mode=3)
    canvas.save()
    contents = read_here(buffer.getvalue())
    assert [passage.text for passage in contents.passages] == ["Underlined words stay.", "So do white ones."]
    assert contents.warnings == ("Left out hidden text.",)
