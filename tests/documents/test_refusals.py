import os
import random
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest

from knowqa_engine.documents import MAX_FILE_BYTES, limits, read_file, read_text
from knowqa_engine.errors import UnreadableDocument
from tests.documents.samples import HANDBOOK, HOLIDAYS, PRICES, texts
from tests.documents.writers import WRITERS, as_epub, as_xlsx, drawn_pdf, odt_of, saved, zipped

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
LOCK = '<encryption><CipherReference URI="book/part%200.xhtml"/></encryption>'
REFUSED = {
    "empty": (b"", "is empty"),
    "blank": (b" \r\n\n", "has no text"),
    "noise": (random.Random(0).randbytes(3000), "type or text encoding is unknown"),
    "program": (b"\x7fELF\x02\x01\x01" + bytes(200), "type or text encoding is unknown"),
    "presentation": (zipped({"mimetype": "application/vnd.oasis.opendocument.presentation"}), "unknown type"),
    "archive of programs": (zipped({"a.exe": "\0\1\2\3\4"}), "a.exe was left out"),
    "memory export": (b'{"knowqa_archive": 1, "libraries": [], "items": []}', "knowqa import"),
    "doc": (OLE, "Save it as DOCX"),
    "locked docx": (OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked pdf": (drawn_pdf([(72, 72, "Hello.")], encrypt="secret"), "password"),
    "locked odt": (odt_of("", "<manifest><encryption-data/></manifest>"), "password"),
    "locked epub": (as_epub(HANDBOOK, **{"META-INF/encryption.xml": LOCK}), "DRM"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(UnreadableDocument, match=f"report.bin: .*{cause}"):
        read_file(data, "report.bin")


@pytest.mark.parametrize("extension", ["pdf", "docx", "odt", "pptx", "epub", "xlsx"])
@pytest.mark.parametrize("share", [0.5, 0.98])
def test_a_truncated_file_is_refused(extension, share):
    data = as_xlsx(Prices=PRICES) if extension == "xlsx" else WRITERS[extension](HANDBOOK)
    with pytest.raises(UnreadableDocument, match="truncated"):
        read_file(data[: int(share * len(data))], f"file.{extension}")


def test_size_limits():
    with pytest.raises(UnreadableDocument, match="more than 200 MB"):
        read_file(bytes(MAX_FILE_BYTES + 1), "big.txt")
    with pytest.raises(UnreadableDocument, match="more than 500,000 rows"):
        read_file(b"a,1\n" * (limits.MAX_ROWS + 1), "big.csv")
    with pytest.raises(UnreadableDocument, match="more than 50,000,000 characters"):
        read_text("a" * (limits.MAX_TEXT_CHARS + 1))


def test_the_unpacked_size_is_checked_before_unpacking():
    data = bytearray(zipped({"word/document.xml": "x"}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, limits.MAX_UNPACKED_BYTES + 1)
    with pytest.raises(UnreadableDocument, match="more than 1,024 MB unpacked"):
        read_file(bytes(data), "big.docx")


def test_the_page_count_is_checked_before_reading():
    document = pypdfium2.PdfDocument.new()
    for _ in range(limits.MAX_PAGES + 1):
        document.new_page(10, 10).close()
    with pytest.raises(UnreadableDocument, match="more than 10,000 pages"):
        read_file(saved(document.save), "big.pdf", lambda done, total: pytest.fail("a page was read"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("os.abort()", "crashed"), ("time.sleep(600)", "no progress"), ("bytearray(2**32)", "GB of memory")],
)
def test_a_library_that_fails_takes_only_its_own_process_down(monkeypatch, tmp_path, fault, cause):
    record = tmp_path / "pid"
    (tmp_path / "pypdfium2.py").write_text(
        f"import os, time\nopen({str(record)!r}, 'w').write(str(os.getpid()))\n{fault}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    if "sleep" in fault:
        monkeypatch.setattr(limits, "MAX_STALL_SECONDS", 3)
    with pytest.raises(UnreadableDocument, match=cause):
        read_file(b"%PDF-1.7\n%%EOF", "file.pdf")
    with pytest.raises(ProcessLookupError):
        os.kill(int(record.read_text()), 0)
    assert texts(HOLIDAYS) == [HOLIDAYS]


def test_threads_read_at_once():
    lines = [f"Thread {number} ran." for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(texts, [drawn_pdf([(72, 72, line)]) for line in lines])) == [[line] for line in lines]


def test_a_script_needs_no_main_guard_and_loads_no_format_library(tmp_path):
    (tmp_path / "a.pdf").write_bytes(drawn_pdf([(72, 72, "Hello.")]))
    (tmp_path / "script.py").write_text(
        "import sys\nfrom knowqa_engine.documents import read_file\n"
        "print(read_file(open('a.pdf', 'rb').read(), 'a.pdf').passages[0].text)\n"
        "print({'pypdfium2', 'lxml', 'docx', 'openpyxl', 'PIL', 'markdown_it'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "Hello.\nset()\n"
