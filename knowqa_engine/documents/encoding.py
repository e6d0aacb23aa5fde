"""Bytes to text."""

import re
from contextlib import suppress

from knowqa_engine.documents.limits import SUPPORTED, Refusal

OTHER_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251", "koi8-r", "cp1252"]
_OTHER_CASE = bytes(byte ^ 0x20 * (byte >= 0xC0) for byte in range(256))
_ASCII = bytes(range(1, 128))
_SAMPLE_BYTES = 40_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes) -> str:
    with suppress(UnicodeDecodeError):  # a guess goes by looks, and may pass over valid UTF-8
        if _is_text(text := data.decode("utf-8-sig")):
            return text
    from chardet import detect

    sample = data[max(0, len(data) - len(data.lstrip(_ASCII)) - 400) :][:_SAMPLE_BYTES]
    # Capitals in cp1251 are small letters in KOI8-R, which chardet would prefer, so it is shown both cases.
    sample += sample.translate(_OTHER_CASE) * _is_text(sample.decode("latin-1"))
    encoding = detect(sample, include_encodings=OTHER_ENCODINGS)["encoding"]
    with suppress(UnicodeDecodeError):
        if encoding and _is_text(text := data.decode(encoding)):
            return text
    raise Refusal(f"its type or text encoding is unknown. Save it as {SUPPORTED}; save text as UTF-8.")


def _is_text(decoded: str) -> bool:
    return len(_CONTROL.findall(decoded, 0, 4096)) <= 2
