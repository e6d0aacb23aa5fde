import docx
import pptx
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from knowqa_engine.documents import read_file
from tests.documents.samples import texts
from tests.documents.writers import docx_of, fill, odt_of, saved


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_docx_merged_cells():
    document = docx.Document()
    table = document.add_table(4, 3)
    fill(table, [["Menu", "", ""], ["Kind", "Name", "Price"], ["Tea", "Green", "4"], ["", "Black", "3"]])
    table.cell(0, 0).merge(table.cell(0, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    assert texts(saved(document.save)) == [
        "Menu",
        "Kind: Tea\nName: Green\nPrice: 4",
        "Kind: Tea\nName: Black\nPrice: 3",
    ]


def test_docx_content_controls_around_runs_cells_rows_and_tables():
    def cell(content):
        return f"<w:tc><w:p>{content}</w:p></w:tc>"

    header = f"<w:tr>{cell(run('Item'))}{cell(run('Price'))}{cell(run('Note'))}</w:tr>"
    prompt = control(run("Click to enter text"), "<w:showingPlcHdr/>")
    row = f"<w:tr>{control(cell(run('Tea')))}{cell(control(run('4')))}{cell(prompt)}</w:tr>"
    assert texts(docx_of(control(f"<w:tbl>{header}{control(row)}</w:tbl>"))) == ["Item: Tea\nPrice: 4"]


def test_docx_tracked_changes_links_and_text_boxes():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent></w:pict></w:r>"
    changes = f"<w:del>{run('five')}</w:del><w:ins>{run('six')}</w:ins><w:hyperlink>{run(' days.')}</w:hyperlink>"
    assert texts(docx_of(f"<w:p>{run('It takes ')}{changes}{box}</w:p>")) == ["It takes six days.", "Boxed."]


def test_a_formulas_digits_do_not_run_together():
    def part(tag, text):
        return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"

    half, power = part("num", 1) + part("den", 2), part("e", 10) + part("sup", 4)
    formula = f"<m:oMath {nsdecls('m')}><m:f>{half}</m:f><m:sSup>{power}</m:sSup></m:oMath>"
    assert texts(docx_of(f"<w:p>{run('Take')}{formula}</w:p>")) == ["Take 1/2 10^4"]


def test_recorded_page_breaks_give_pages():
    word = docx_of(f"<w:p>{run('It starts here ')}<w:r><w:lastRenderedPageBreak/></w:r>{run('and ends there.')}</w:p>")
    writer = odt_of("<text:p>It starts here <text:soft-page-break/>and ends there.</text:p>")
    for data in (word, writer):
        (passage,) = read_file(data, "file").passages
        assert passage.text == "It starts here and ends there."
        assert [passage.place_at(passage.text.index(word)).page for word in ("here", "and")] == [1, 2]


def test_odt_footnotes_and_comments_stay_out_of_the_sentence():
    note = "<text:note><text:note-citation>1</text:note-citation><text:p>Since 2020.</text:p></text:note>"
    comment = "<office:annotation><text:p>Check this</text:p></office:annotation>"
    assert texts(odt_of(f"<text:p>Tea{note} is<text:s/>free{comment}.</text:p>")) == ["Tea is free.", "Since 2020."]


def test_pptx_bullets_groups_charts_notes_and_empty_slides():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Hats\nCoats"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 5_000_000, 9, 9).text = "Grouped."
    numbers = CategoryChartData()
    numbers.categories = ["May", "June"]
    numbers.add_series("Sales", [5, 7])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 6_000_000, 9, 9, numbers)
    slide.notes_slide.notes_text_frame.text = "Spoken."
    deck.slides.add_slide(deck.slide_layouts[6])
    contents = read_file(saved(deck.save), "deck.pptx")
    expected = ["Hats\nCoats", "Grouped.", "May\nSales: 5", "June\nSales: 7", "Spoken."]
    assert [passage.text for passage in contents.passages] == expected
    assert contents.warnings == ("No text was found on slide 2.",)
