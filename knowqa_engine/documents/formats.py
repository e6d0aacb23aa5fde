"""Tells a file's format from its content, and from its name only where the content leaves doubt."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from importlib import import_module
from io import BytesIO

from knowqa_engine.documents.encoding import decode
from knowqa_engine.documents.limits import MAX_TEXT_CHARS, SUPPORTED, Refusal, password_protected, require_within
from knowqa_engine.documents.passage import Contents, Progress

BUNDLES = ("zip", "mail")

_OPEN_XML = {"word/": "docx", "ppt/": "pptx", "xl/workbook.xml": "xlsx"}
_MEDIA_TYPES = {b"opendocument.text": "odt", b"opendocument.spreadsheet": "ods"}
_OLE_STREAMS = {"WordDocument": "doc", "Workbook": "xls", "Book": "xls"}
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
_OLE = b"\xd0\xcf\x11\xe0"
_MAIL_HEADERS = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++(?:\r?\n|\Z)")
_MAILED = re.compile(rb"(?im)^(?:MIME-Version|Message-ID|Received|Return-Path|Content-Transfer-Encoding):")
_SUBTITLES = re.compile(r"WEBVTT|(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *-->")
_JSON = re.compile(r'(?:(?://|```).*\s*)*+(?:\{\s*["}/]|\[\s*(?:[\[{"\]]|-?\d[\d.]*\s*,))')
_HTML = re.compile(r"(?is)(?:<\?xml.*?>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta)\b")
_HTML_FRAGMENT = re.compile(r"(?is)<(?:div|p|h[1-6]|table|ul|ol|article|section|main|nav|title)\b.*>\s*\Z")
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6}[ \xa0]+(?!of )\S|```| *+\|? *+:?-++:? *+\| *+:?-[-:| ]*+\r?$)")


def suffix_of(name: str) -> str:
    found = re.search(r"\.[a-z]{1,8}$", name.lower())
    return found[0] if found else ""


def read(data: bytes, suffix: str, progress: Progress) -> Contents:
    if binary := binary_format(data, suffix):
        return import_module(f"{__package__}.{'bundle' if binary in BUNDLES else binary}").read(data, progress)
    return read_as_text(decode(data), suffix)


def read_as_text(text: str, suffix: str | None = None) -> Contents:
    """With no `suffix` the text is not from a file, and is either plain or Markdown."""
    require_within(len(text), MAX_TEXT_CHARS, "characters of text")
    text = text.lstrip("\ufeff")
    module = "markdown" if _MARKDOWN.search(text) else "plain"
    if suffix is not None:
        module = _text_format(text, suffix, module)
    return import_module(f"{__package__}.{module}").read(text)


def binary_format(data: bytes, suffix: str) -> str | None:
    """Of a file that must not be decoded as a whole."""
    if data.startswith(b"PK\x03\x04"):
        return _zip_format(data)
    if data.startswith(_OLE):
        return _ole_format(data)
    if _IMAGE.match(data):
        return "image"
    start = data[:100_000].removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"{\\rtf"):
        return "rtf"
    if (headers := _MAIL_HEADERS.match(start)) and (suffix == ".eml" or _MAILED.search(headers[0])):
        return "mail"
    return "pdf" if re.search(rb"(?m)^\W*%PDF-\d", data[:1024]) else None


def _ole_format(data: bytes) -> str:
    from olefile import OleFileIO

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise password_protected()
    with suppress(OSError, ValueError):
        storage = OleFileIO(BytesIO(data))
        for stream, module in _OLE_STREAMS.items():
            if storage.exists(stream):
                return module
    raise Refusal("it is an old Office file that is truncated, or no DOC or XLS. Save it as DOCX, XLSX, PPTX or EML.")


def _zip_format(data: bytes) -> str:
    from knowqa_engine.documents.archive import open_archive

    archive = open_archive(data)
    names = archive.namelist()
    if "META-INF/container.xml" in names:
        return "epub"
    if "mimetype" in names:
        found = [module for kind, module in _MEDIA_TYPES.items() if kind in archive.read("mimetype")]
    elif "[Content_Types].xml" in names:
        found = [module for prefix, module in _OPEN_XML.items() if any(name.startswith(prefix) for name in names)]
    else:
        return "zip"
    if not found:
        raise Refusal(f"it is a document of an unknown type. Add files that are {SUPPORTED}.")
    return found[0]


def _text_format(text: str, suffix: str, otherwise: str) -> str:
    from knowqa_engine.documents.delimited import is_table
    from knowqa_engine.documents.json_values import is_json

    start = text.lstrip()[:4096]
    if _SUBTITLES.match(start):
        return "subtitles"
    if _JSON.match(start) and (suffix in (".json", ".jsonl") or is_json(text)):
        return "json_values"
    is_fragment = suffix in (".html", ".htm", ".xhtml") and "</" in text
    if _HTML.match(start) or is_fragment or (otherwise == "plain" and _HTML_FRAGMENT.match(text.strip())):
        return "html"
    named_a_table = suffix in (".csv", ".tsv")
    if (named_a_table or otherwise == "plain") and is_table(text, named_a_table):
        return "delimited"
    return "markdown" if suffix in (".md", ".markdown") else otherwise
