"""EPUB books: the chapters in reading order, each read as HTML."""

import posixpath
from urllib.parse import unquote

from knowqa_engine.documents import html
from knowqa_engine.documents.archive import open_archive, parse_xml
from knowqa_engine.documents.blocks import Block, assemble
from knowqa_engine.documents.encoding import decode
from knowqa_engine.documents.limits import password_protected
from knowqa_engine.documents.passage import Contents, Progress

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes, progress: Progress) -> Contents:
    archive = open_archive(data)
    package_path = parse_xml(archive.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    package = parse_xml(archive.read(package_path))
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.get("href"))))
        for item in package.iterfind("{*}manifest/{*}item")
    }
    chapters = [paths[item.get("idref")] for item in package.iterfind("{*}spine/{*}itemref")]
    if _ENCRYPTION in archive.namelist():  # books without DRM list their fonts here
        locked = parse_xml(archive.read(_ENCRYPTION)).iter("{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
            raise password_protected()
    sheets = [path for path in paths.values() if path.endswith(".css") and path in archive.namelist()]
    css = "".join(archive.read(path).decode(errors="replace") for path in sheets)
    blocks: list[Block] = []
    for done, path in enumerate(chapters, 1):
        blocks += html.blocks(html.parse(decode(archive.read(path))), css)
        progress(done, len(chapters))
    return assemble(blocks)
