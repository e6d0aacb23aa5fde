"""Tells a file's format from its content, and from its name only where the content leaves doubt."""

import re
from contextlib import suppress
from importlib import import_module

from knowqa_engine.documents.limits import MAX_TEXT_CHARS, Refusal, password_protected, require_within
from knowqa_engine.documents.passage import Contents, Progress

SUPPORTED = "PDF, DOCX, ODT, PPTX, XLSX, CSV, TSV, HTML, EPUB, Markdown, plain text, SRT, VTT or a photo"
_OTHER_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "koi8_r", "cp1252"]
_ZIP_MEMBERS = {"word/": "docx", "ppt/": "pptx", "xl/workbook.xml": "xlsx", "META-INF/container.xml": "epub"}
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
_OLE = b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SUBTITLES = re.compile(r"WEBVTT|(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *-->")
_HTML = re.compile(r"(?is)(?:<\?xml.*?>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta)\b")
_HTML_FRAGMENT = re.compile(r"(?is)<(?:div|p|h[1-6]|table|ul|ol|article|section|main|nav|title)\b.*>\s*\Z")
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6}[ \xa0]+(?!of )\S|```| *+\|? *+:?-++:? *+\| *+:?-[-:| ]*+\r?$)")


def read(data: bytes, suffix: str, progress: Progress) -> Contents:
    if binary := _binary_format(data):
        return import_module(f"{__package__}.{binary}").read(data, progress)
    return read_as_text(decode(data), suffix)


def read_as_text(text: str, suffix: str | None = None) -> Contents:
    """With no `suffix` the text is not from a file, and is either plain or Markdown."""
    require_within(len(text), MAX_TEXT_CHARS, "characters of text")
    text = text.lstrip("\ufeff")
    module = "markdown" if _MARKDOWN.search(text) else "plain"
    if suffix is not None:
        module = _text_format(text, suffix, module)
    return import_module(f"{__package__}.{module}").read(text)


def _binary_format(data: bytes) -> str | None:
    if re.search(rb"(?m)^\W*%PDF-\d", data[:1024]):
        return "pdf"
    if _IMAGE.match(data):
        return "image"
    if data.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise password_protected()
    if data.startswith((_OLE, b"{\\rtf")):
        raise Refusal("it is in an old Office format (DOC, XLS, PPT or RTF). Save it as DOCX, XLSX or PPTX.")
    if not data.startswith(b"PK\x03\x04"):
        return None
    from knowqa_engine.documents.archive import open_archive

    archive = open_archive(data)
    names = archive.namelist()
    if "mimetype" in names and b"opendocument.text" in archive.read("mimetype"):
        return "odt"
    for prefix, module in _ZIP_MEMBERS.items():
        if any(name.startswith(prefix) for name in names):
            return module
    raise Refusal(f"it is an archive or a document of an unknown type. Add files that are {SUPPORTED}.")


def decode(data: bytes) -> str:
    with suppress(UnicodeDecodeError):  # a guess goes by looks, and may pass over valid UTF-8
        if _is_text(text := data.decode("utf-8-sig")):
            return text
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_OTHER_ENCODINGS).best()
    if match is None or not _is_text(text := str(match)):
        raise Refusal(f"its type or text encoding is unknown. Save it as {SUPPORTED}; save text as UTF-8.")
    return text


def _is_text(decoded: str) -> bool:
    return len(_CONTROL.findall(decoded, 0, 4096)) <= 2


def _text_format(text: str, suffix: str, otherwise: str) -> str:
    from knowqa_engine.documents.delimited import is_table

    start = text.lstrip()[:4096]
    if _SUBTITLES.match(start):
        return "subtitles"
    is_fragment = suffix in (".html", ".htm", ".xhtml") and "</" in text
    if _HTML.match(start) or is_fragment or (otherwise == "plain" and _HTML_FRAGMENT.match(text.strip())):
        return "html"
    named_a_table = suffix in (".csv", ".tsv")
    if (named_a_table or otherwise == "plain") and is_table(text, named_a_table):
        return "delimited"
    return "markdown" if suffix in (".md", ".markdown") else otherwise
