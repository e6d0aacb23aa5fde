"""The ZIP container and the XML inside office files and books."""

from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from knowqa_engine.documents.limits import MAX_UNPACKED_BYTES, password_protected, require_megabytes_within


def open_archive(data: bytes) -> ZipFile:
    archive = ZipFile(BytesIO(data))
    # zipfile never unpacks more than a member's declared size, so the sum can be trusted.
    require_megabytes_within(sum(member.file_size for member in archive.infolist()), MAX_UNPACKED_BYTES, "MB unpacked")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise password_protected()
    return archive


def parse_xml(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))
