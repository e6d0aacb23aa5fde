"""Notices a document in a language other than English or Russian."""

from collections.abc import Sequence

import pycld2

# Detection goes by statistics, which a few words do not give.
LEAST_BYTES = 100
LEAST_PERCENT = 40
_SAMPLED_PASSAGES = 40
_SAMPLED_CHARS = 500


def language_warning(passages: Sequence[str]) -> str | None:
    """What the uploader should expect, if much of the text is in an unsupported language."""
    step = len(passages) // _SAMPLED_PASSAGES + 1
    # A table repeats its headers and code its names, so each word counts once.
    distinct = dict.fromkeys(word for text in passages[::step] for word in text[:_SAMPLED_CHARS].split())
    sample = " ".join(word for word in distinct if word.isprintable() and not word[0].isupper() and _is_word(word))
    reliable, size, found = pycld2.detect(sample, isPlainText=True, hintLanguageHTTPHeaders="en,ru")
    if not reliable or size < LEAST_BYTES:
        return None
    for name, code, percent, _ in found:
        if code not in ("en", "ru", "un") and percent >= LEAST_PERCENT:
            return (
                f"This text seems to be in {name.title()}, and only English and Russian are supported. It is stored, "
                "but expect more wrong and missing answers. Questions that use its own words work best."
            )
    return None


def _is_word(chunk: str) -> bool:
    """Not an address, an identifier or a code. Scripts without spaces give whole phrases, which pass."""
    return not chunk.isascii() or chunk.strip(".,:;!?()\"'").replace("'", "").isalpha()
