"""Telegram's HTML mode, as strict as the real parser or stricter."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(r"<(/?)(b|i|u|s|code|pre|blockquote)>|&(lt|gt|amp|quot);|([^<>&]+)")
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}


@dataclass(frozen=True)
class Parsed:
    text: str
    styled: tuple[tuple[str, str], ...]  # each tag, and the text inside it


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def parse_html(html: str) -> Parsed:
    text, styled, open_tags, at = "", [], [], 0
    while at < len(html):
        if not (token := _TOKEN.match(html, at)):
            raise ValueError(f"unsupported tag or unescaped character at offset {at}")
        closes, tag, entity, plain = token.groups()
        if closes:
            if not open_tags or open_tags[-1][0] != tag:
                raise ValueError(f"unmatched end tag at offset {at}")
            styled.append((tag, text[open_tags.pop()[1] :]))
        elif tag:
            if tag in dict(open_tags):
                raise ValueError(f"nested {tag} at offset {at}")
            open_tags.append((tag, len(text)))
        else:
            text += plain or _NAMED[entity]
        at = token.end()
    if open_tags:
        raise ValueError("can't find end tag")
    return Parsed(text, tuple(styled))
