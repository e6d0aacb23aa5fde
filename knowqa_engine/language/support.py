"""Notices a document in a language other than English or Russian."""

import re
from collections.abc import Sequence

from knowqa_engine.language.ru.forms import is_known

# Detection goes by statistics, which a few words do not give.
LEAST_BYTES = 100
_KNOWN_SHARE = 0.7  # of the words of a Russian text; a short one can look Bulgarian
_SAMPLED_PASSAGES = 40
_SAMPLED_CHARS = 500


def language_warning(passages: Sequence[str]) -> str | None:
    """What the uploader should expect, if much of the text is in an unsupported language."""
    step = len(passages) // _SAMPLED_PASSAGES + 1
    # A table repeats its headers and code its names, so each word counts once.
    distinct = dict.fromkeys(word for text in passages[::step] for word in text[:_SAMPLED_CHARS].split())
    words = [word for word in distinct if word.isprintable() and not word[0].isupper() and _is_word(word)]
    if len(sample := " ".join(words).encode()) < LEAST_BYTES:
        return None
    from chardet import detect
    from chardet.cli import ISO_TO_LANGUAGE

    if detect(sample)["language"] in ("en", "ru", None) or _is_russian(words):
        return None
    # Names would have misled the decision, but German is known by its nouns.
    if (code := detect(" ".join(filter(str.isprintable, distinct)).encode())["language"] or "en") in ("en", "ru"):
        code = str(detect(sample)["language"])
    return (
        f"This text seems to be in another language, perhaps {ISO_TO_LANGUAGE.get(code, code).title()}. Only English "
        "and Russian are supported, so expect more wrong and missing answers. Questions in its own words work best."
    )


def _is_russian(words: Sequence[str]) -> bool:
    cyrillic = re.findall(r"[\u0400-\u04ff]{4,}", " ".join(words))
    return 4 * len(cyrillic) >= len(words) and sum(map(is_known, cyrillic)) >= _KNOWN_SHARE * len(cyrillic)


def _is_word(chunk: str) -> bool:
    """Not an address, an identifier or a code. Scripts without spaces give whole phrases, which pass."""
    return not chunk.isascii() or chunk.strip(".,:;!?()\"'").replace("'", "").isalpha()
