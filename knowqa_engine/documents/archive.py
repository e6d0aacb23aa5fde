"""The ZIP container and the XML inside office files and books."""

import re
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from knowqa_engine.documents.limits import MAX_UNPACKED_BYTES, password_protected, require_megabytes_within

_STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")


def open_archive(data: bytes) -> ZipFile:
    archive = ZipFile(BytesIO(data), metadata_encoding="cp866")  # as Russian Windows writes names
    # zipfile never unpacks more than a member's declared size, so the sum can be trusted.
    require_megabytes_within(sum(member.file_size for member in archive.infolist()), MAX_UNPACKED_BYTES, "MB unpacked")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise password_protected()
    return archive


def as_transitional(data: bytes) -> BytesIO:
    """An Open XML file in the usual flavour. The Strict one differs, for reading, only in its namespaces."""
    archive = open_archive(data)
    if not _STRICT.search(archive.read("_rels/.rels")):
        return BytesIO(data)
    with ZipFile(converted := BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = archive.read(name) if name.endswith((".xml", ".rels")) else b""
            copy.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part))
    return converted


def parse_xml(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
