import pytest

from knowqa_engine.documents import formats, read_file
from knowqa_engine.documents.encoding import decode
from tests.documents.samples import HANDBOOK, HOLIDAYS, NUMBERED_STEPS, PRICE_ROWS, PRICES, texts
from tests.documents.writers import WRITERS, Section, as_csv, as_srt, as_xlsx


@pytest.mark.parametrize("extension", WRITERS)
def test_every_format_reads_the_same(extension):
    passages = read_file(WRITERS[extension](HANDBOOK), f"handbook.{extension}").passages
    rows = [("Canteen", "row", row) for row in PRICE_ROWS] if extension != "txt" else [(None, "heading", "Canteen")]
    assert [(passage.place.heading, passage.kind, passage.text) for passage in passages] == [
        ("Holidays", "prose", HOLIDAYS),
        ("Resetting your password", "list", f"It takes a minute:\n{NUMBERED_STEPS}"),
        *rows,
    ]


@pytest.mark.parametrize("extension", [*WRITERS, "xlsx", "csv", "srt"])
def test_the_content_decides_the_format(extension):
    others = {"xlsx": as_xlsx(Prices=PRICES), "csv": as_csv(PRICES), "srt": as_srt([HOLIDAYS])}
    data = others.get(extension) or WRITERS[extension](HANDBOOK)
    expected = read_file(data, f"file.{extension}")
    for name in ("file", "FILE.TXT", "file.pdf"):
        assert read_file(data, name) == expected


@pytest.mark.parametrize("extension", WRITERS)
def test_a_document_of_only_headings_keeps_them(extension):
    assert texts(WRITERS[extension]([Section("Doors open at nine"), Section("Bring a towel")])) == [
        "Doors open at nine",
        "Bring a towel",
    ]


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (WRITERS["pdf"](HANDBOOK), "p. 3, Canteen"),
        (WRITERS["pptx"](HANDBOOK), "slide 3, Canteen"),
        (WRITERS["docx"](HANDBOOK), "Canteen"),
        (as_xlsx(Prices=PRICES), "sheet Prices, row 4"),
        (as_csv(PRICES), "row 4"),
    ],
    ids=["pdf", "pptx", "docx", "xlsx", "csv"],
)
def test_the_place_is_where_a_person_would_look(data, place):
    assert str(read_file(data, "file").passages[-1].place) == place


def test_progress_reaches_the_total():
    reports = []
    assert read_file(WRITERS["pdf"](HANDBOOK), "file.pdf", lambda *report: reports.append(report)).pages == 3
    assert reports == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("data", [WRITERS["pdf"](HANDBOOK), as_srt(["The ferry leaves", "at nine.", "Be early."])])
def test_passages_come_from_the_child_as_they_were_read(data):
    assert read_file(data, "file") == formats.read(data, "", lambda done, total: None)


RUSSIAN = "Ключ от склада лежит в верхнем ящике стола.\nОхрана работает круглосуточно, её начальник — Пётр Смирнов."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251", "koi8-r"])
@pytest.mark.parametrize(
    "text", [RUSSIAN.replace("—", "-"), "Товар;Цена\nЧай;120\nКофе;250\nСахар;80", "Офис закрыт в среду."]
)
def test_encodings_and_line_ends_change_nothing(encoding, text):
    assert texts(text.replace("\n", "\r\n").encode(encoding)) == texts(text)


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r"])
@pytest.mark.parametrize(
    "text",
    ["Код двери 4417", "ВХОД СО ДВОРА", "Товар;Цена\nХЛЕБ БОРОДИНСКИЙ;45", "a;1\n" * 90_000 + "Сахар и соль;2"],
    ids=["words", "capitals", "table", "late"],
)
def test_a_few_russian_words_are_enough(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["The fee is £5 a day.", "Lunch at the café costs €7 – it’s good."])
def test_western_signs_are_not_russian_letters(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("text", ["Не бОлее 2-х дней.", "Занимает площадь 900,483 км2."])
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert texts(text.encode()) == [text]


def test_subtitles_join_sentences_and_keep_each_time():
    cues = ["Welcome to the lesson."] * 13 + ["<i>Water boils at</i>\n100 degrees", "at sea level."]
    passage = read_file(as_srt(cues), "lesson.srt").passages[-1]
    start = passage.text.index("Water boils at 100 degrees at sea level.")
    assert str(passage.place_at(start)) == "00:01:05"
    assert str(passage.place_at(len(passage.text) - 1)) == "00:01:10"


def test_vtt_names_notes_tags_and_rolling_lines_are_not_speech():
    vtt = (
        "WEBVTT\n\nNOTE by the editor\n\nintro\n01:05.000 --> 01:07.000 align:start\n<v Anna>Salt &amp; water\n\n"
        "NOTE check this\n\nsecond\n01:07.000 --> 01:09.000\nSalt &amp; water\nmake<00:01:08.000><c> brine.</c>\n"
    )
    (passage,) = read_file(vtt.encode(), "lesson.vtt").passages
    assert (passage.text, passage.place.seconds) == ("Salt & water make brine.", 65)
