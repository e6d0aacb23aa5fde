"""Markdown, rendered to HTML and read as that."""

import re
from collections.abc import Iterator
from html import escape

from lxml.html.defs import tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from knowqa_engine.documents import html
from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.lines import FIELD, Unwrapper, is_wrapped
from knowqa_engine.documents.passage import Contents

_FRONT_MATTER = re.compile(r"\A---\n((?:\w[\w-]*:.*\n)(?:.+\n)*?)---\n")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")


def read(text: str) -> Contents:
    text = _FRONT_MATTER.sub(r"\1\n", "\n".join(text.replace("\xa0", " ").replace("\0", "").splitlines()))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens, unwrapper = parser.parse(text), Unwrapper(text)
    for token in tokens:
        _keep_prose(token, unwrapper)
    return assemble(html.blocks(html.parse("<body>" + parser.renderer.render(tokens, parser.options, {}))))


def _keep_prose(block: Token, unwrapper: Unwrapper) -> None:
    """Undoes what CommonMark does to ordinary text: "2*3*4", "<name>", and lines that were meant as lines."""
    inline = block.children or []
    breaks = _breaks(block.content)
    literal: list[bool] = []
    for index, token in enumerate([block, *inline], -1):
        before = inline[index - 1] if index > 0 else Token("text", "", 0)
        if token.type.startswith("html_"):
            token.content = _TAG.sub(_escape_unknown, token.content)
        elif token.tag in ("em", "strong"):
            if token.nesting > 0:
                literal.append(before.content[-1:].isalnum() and before.type == "text")
            if literal[-1] if token.nesting > 0 else literal.pop():
                token.type, token.content = "text", token.markup
        elif token.type in ("softbreak", "hardbreak"):
            if not next(breaks, True):
                token.type = "hardbreak"
            elif token.type == "softbreak" and before.type == "text" and index + 1 < len(inline):
                token.type, before.content = "text", unwrapper.before(before.content, inline[index + 1].content)


def _breaks(paragraph: str) -> Iterator[bool]:
    """For each line end, whether it is only a wrap."""
    lines = [line.replace("*", "").strip() or "*" for line in paragraph.split("\n")]
    for index, following in enumerate(lines[1:]):
        are_fields = FIELD.match(lines[index]) and FIELD.match(following) and len(lines[index]) < 60
        yield is_wrapped(lines[0], lines[index], following, full=not are_fields)


def _escape_unknown(tag: re.Match[str]) -> str:
    return tag[0] if tag[1].lower() in tags else escape(tag[0])
