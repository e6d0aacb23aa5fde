"""Markdown, rendered to HTML and read as that."""

import re
from collections.abc import Iterator

from lxml.html.defs import empty_tags, tags
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from knowqa_engine.documents import html, plain
from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.lines import FIELD, Unwrapper, is_wrapped
from knowqa_engine.documents.passage import Contents

_FRONT_MATTER = re.compile(r"\A---\n((?:\w[\w-]*:.*\n)(?:.+\n)*?)---\n")
_TAG = re.compile(r"(?<!\\)<(?:(?P<closing>/?)(?P<name>[A-Za-z][\w-]*)(?=[\s/>])|(?P<comment>!--)|[!?])")
_CLOSING = re.compile(r"(?<!`)(?:</[A-Za-z][\w-]*|-->)")
_NOTE = re.compile(r"(?m)^[ >]*\[(?=\^|[^\]\n]+\]:(?!\s*\S*[/#.]\w))")  # unlike a link's definition, it has no address
_CODE_TAGS = {"script", "style", "textarea", "title", "head", "template", "iframe", "object", "noscript", "svg"}
_OPEN_ENDED = {*empty_tags, "p", "li", "td", "th", "tr", "dt", "dd"}
_LESS, _BRACKET = "\ufdd0", "\ufdd1"  # non-characters, which stand for "<" and "[" where those are only text
_MAX_NESTING = 60


def read(text: str) -> Contents:
    text = _FRONT_MATTER.sub(r"\1\n", "\n".join(text.replace("\xa0", " ").replace("\0", "").splitlines()))
    source = _NOTE.sub(lambda found: found[0][:-1] + _BRACKET, _without_false_tags(text))
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    tokens, unwrapper = parser.parse(source), Unwrapper(text)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):  # the parser drops all that follows
        return plain.read(text)
    for token in tokens:
        _keep_prose(token, unwrapper)
    _keep_spare_cells(tokens, source.split("\n"))
    page = parser.renderer.render(tokens, parser.options, {}).replace(_LESS, "&lt;").replace(_BRACKET, "[")
    return assemble(html.blocks(html.parse("<body>" + page)))


def _without_false_tags(text: str) -> str:
    """A tag that is unknown, never closed, or code in the middle of a line is one that the text speaks of."""
    last_closed = {found[0].lower(): found.start() for found in _CLOSING.finditer(text)}

    def checked(tag: re.Match[str]) -> str:
        name, at = (tag["name"] or "").lower(), tag.start()
        closing = "-->" if tag["comment"] else f"</{name}"
        lead = text[max(0, at - 200) : at].rpartition("\n")[2].strip()
        is_in_sentence = bool(lead) and not lead.startswith("<")
        is_closed = last_closed.get(closing, -1) >= at
        if is_in_sentence and is_closed and not tag["closing"]:
            is_closed = closing in text[at : at + 5000].partition("\n\n")[0].lower()
        is_code = name in _CODE_TAGS and is_in_sentence
        is_markup = (name in tags or tag["comment"]) and (is_closed or name in _OPEN_ENDED) and not is_code
        return tag[0] if is_markup else _LESS + tag[0][1:]

    return _TAG.sub(checked, text)


def _keep_spare_cells(tokens: list[Token], lines: list[str]) -> None:
    """A row with more cells than the header keeps them, in its last one."""
    cells: list[Token] = []
    for token in tokens:
        if token.type == "tr_open":
            cells, row = [], token.map
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close" and row and (last := cells[-1].children) is not None:
            spare = escapedSplit(lines[row[0]].lstrip("> \t").removeprefix("|"))[len(cells) :]
            last += (Token("text", "", 0, content=f" | {cell}") for cell in spare if cell.strip())


def _keep_prose(block: Token, unwrapper: Unwrapper) -> None:
    """Undoes what CommonMark does to ordinary text: "2*3*4", and lines that were meant as lines."""
    inline = block.children or []
    breaks = _breaks(block.content)
    literal: list[bool] = []
    for index, token in enumerate([block, *inline], -1):
        before = inline[index - 1] if index > 0 else Token("text", "", 0)
        if token.tag in ("em", "strong"):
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
