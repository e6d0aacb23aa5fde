"""E-mail, ZIP archives, JSON, and the older and stricter office formats."""

import json
import subprocess
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest

from knowqa_engine.documents import doc, limits, read_file
from knowqa_engine.documents.limits import Refusal
from knowqa_engine.errors import UnreadableDocument
from tests.documents.samples import HANDBOOK, HOLIDAYS, PRICE_ROWS, PRICES, read_here, texts, texts_here
from tests.documents.writers import WRITERS, as_csv, as_eml, as_xlsx, zipped


@pytest.mark.parametrize("charset", ["utf-8", "koi8-r", "cp1251"])
@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
def test_an_email_is_its_text_under_its_subject(charset, transfer):
    message, text = EmailMessage(), "С первого марта членский взнос составляет 1250 рублей в год."
    message["From"], message["Subject"] = "Ольга <olga@example.org>", "Новый взнос"
    message.set_content(text, charset=charset, cte=transfer)
    assert [(each.place.heading, each.text) for each in read_here(message.as_bytes()).passages] == [
        ("Новый взнос", text),
        ("Новый взнос", "From: Ольга <olga@example.org>\nSubject: Новый взнос"),
    ]


def test_an_email_gives_one_alternative_and_its_attachments():
    message, inner = EmailMessage(), EmailMessage()
    inner.set_content("Forwarded.")
    message.set_content("We meet on 12 26 May.")
    message.add_alternative("<p>We meet on <s>12</s> 26 May.</p>", "html")
    message.add_attachment(zipped({"a.csv": as_csv(PRICES)}), "application", "zip", filename="prices.zip")
    message.add_attachment(inner)
    assert texts(message.as_bytes()) == ["We meet on 26 May.", *PRICE_ROWS, "Forwarded."]


def test_a_memo_is_no_email():
    assert texts_here("From: Olga\nTo: all\nRoom: 12\n\nBring tea.") == ["From: Olga\nTo: all\nRoom: 12", "Bring tea."]


def test_an_archive_cites_each_file_and_names_those_it_cannot_read():
    members = {"word/rules.pdf": WRITERS["pdf"](HANDBOOK[:1]), "цены.xlsx": as_xlsx(Tea=PRICES[:2]), "b.bin": bytes(99)}
    contents = read_file(zipped(members | {"__MACOSX/._a": bytes(9), "cut.docx": b"PK\3\4"}), "all.zip")
    assert [(str(each.place), each.text) for each in contents.passages] == [
        ("p. 1, word/rules.pdf > Holidays", HOLIDAYS),
        ("sheet цены.xlsx > Tea, row 2", PRICE_ROWS[0]),
    ]
    assert [warning.split()[0] for warning in contents.warnings] == ["b.bin", "cut.docx"]


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_names_from_windows_and_macos(encoding):
    name = "Правила".encode(encoding)
    data = zipped({"x" * len(name): HOLIDAYS}).replace(b"x" * len(name), name)
    assert read_here(data).passages[0].place.heading == "Правила"


@pytest.mark.parametrize(
    ("limit", "amount", "unit"),
    [("MAX_ROWS", 4, "rows"), ("MAX_TEXT_CHARS", 200, "characters"), ("MAX_BUNDLED_FILES", 2, "files")],
)
def test_the_limits_hold_for_all_files_together(monkeypatch, limit, amount, unit):
    inner = zipped({"a.csv": as_csv(PRICES)})
    monkeypatch.setattr(limits, limit, amount)
    assert texts_here(inner) == PRICE_ROWS
    with pytest.raises(Refusal, match=f"more than {amount} {unit}"):
        read_here(as_eml("Both.", a=inner, b=inner))


def test_archives_nest_only_so_deep():
    data = HOLIDAYS
    for _ in range(limits.MAX_NESTED_ARCHIVES + 2):
        data = zipped({"a": data})
    assert "archives one inside another" in read_here(data).warnings[0]


def test_json_is_read_as_its_values():
    text = """{"shopName": "Чайная \\u2116 1", "open": true, "days": ["Mon", "Tue"], "fax": null,
        "items": [{"name": "Tea", "unit_price": 4.50, "size": {"g": 100}}]}"""
    contents = read_file(text.encode(), "shop")
    assert [(each.kind, each.place.heading, each.text) for each in contents.passages] == [
        ("prose", None, "shop Name: Чайная № 1\nopen: true\ndays: Mon, Tue"),
        ("row", "items", "name: Tea\nunit price: 4.50\nsize g: 100"),
    ]
    assert contents.warnings == ("Left out empty fields: “fax”.",)


def test_json_tables():
    records = [dict(zip(PRICES[0], row, strict=True)) for row in PRICES[1:]]
    pasted = f"```json\n// exported\n{json.dumps(records)}\n```"
    for text in (json.dumps(records), "\n".join(map(json.dumps, records)), json.dumps(PRICES), pasted):
        assert texts_here(text) == PRICE_ROWS


def test_broken_json_names_the_line_and_other_brackets_are_text():
    with pytest.raises(UnreadableDocument, match=r"not valid JSON .*line 2"):
        read_file(b'{"a": 1,\n"b": }', "a.json")
    assert texts_here('["Sic"] he wrote.', "a.txt") == ['["Sic"] he wrote.']


@pytest.mark.parametrize(
    "data", [WRITERS["docx"](HANDBOOK), WRITERS["pptx"](HANDBOOK), as_xlsx(Tea=PRICES)], ids=["docx", "pptx", "xlsx"]
)
def test_strict_open_xml_reads_the_same(data):
    with ZipFile(BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for space in ("officeDocument", "wordprocessingml", "spreadsheetml", "presentationml", "drawingml"):
        usual, strict = f"schemas.openxmlformats.org/{space}/2006/", f"purl.oclc.org/ooxml/{space}/"
        members = {name: part.replace(usual.encode(), strict.encode()) for name, part in members.items()}
    assert read_here(zipped(members)) == read_here(data)


def test_rtf_code_pages_notes_and_what_is_no_text():
    data = (
        rb"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\froman\fcharset204 Arial Cyr;}}"
        rb"{\info{\author Olga}}{\*\generator Word}{\header Acme\par}\f1\'d7\'e0\'e9{\footnote\f0 Since 2020.}"
        rb"\f0  \{5\} \'a3{\pict\bin2 }}}\uc2\u8364 ab\u-10179 ab\u-8704 ab.\par}"
    )
    assert texts_here(data) == ["Чай {5} £€😀.", "Acme", "Since 2020."]
    with pytest.raises(Refusal, match="truncated"):
        read_here(data[:-1])


@pytest.fixture
def server():
    """Records what it is asked for."""
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Recorder) as running:
        Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


@pytest.mark.skipif(not doc.is_installed(), reason="needs LibreOffice (libreoffice-writer-nogui)")
def test_doc_is_read_through_libreoffice_which_fetches_no_link(tmp_path, monkeypatch, server):
    url, asked = server
    page = WRITERS["html"](HANDBOOK).decode().replace("<title/>", "").replace("</body>", f'<img src="{url}/a.png">')
    (tmp_path / "a.html").write_text(page)
    options = [f"-env:UserInstallation={tmp_path.as_uri()}", "--headless", "--infilter=HTML (StarWriter)"]
    subprocess.run(["soffice", *options, "--convert-to", "doc", "a.html"], cwd=tmp_path, check=True)
    data = (tmp_path / "a.doc").read_bytes()
    assert url.encode("utf-16-le") in data
    asked.clear()
    assert texts(data) == texts_here(page)
    assert not asked
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnreadableDocument, match="Save it as DOCX, or install LibreOffice"):
        read_file(data, "a.doc")
