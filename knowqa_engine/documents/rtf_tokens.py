"""RTF's groups and control words, as a stream of text in its style and of the marks that end paragraphs and cells."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from knowqa_engine.documents.limits import Refusal
from knowqa_engine.documents.omissions import COMMENTS, Omitted
from knowqa_engine.documents.runs import Look

_TOKEN = re.compile(
    rb"(?P<open>\{(?P<optional>\s*\\\*)?)|(?P<close>\})|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?"
    rb"|(?P<text>(?:[^\\{}]|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(?P<symbol>.)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")
_FONT = re.compile(rb"\\f(\d+)(?:\\(?!f\d)[a-z]+\d* ?)*?\\fcharset(\d+)")
_HEADING_STYLE = re.compile(rb"(?i)\{\\s(\d+)[^{};]*? heading (\d);")
_CODE_PAGES = {
    b"204": "cp1251",
    b"238": "cp1250",
    b"161": "cp1253",
    b"162": "cp1254",
    b"186": "cp1257",
    b"77": "mac_roman",
}
_CHARACTERS = {"line": "\n", "tab": " ", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_CHARACTERS |= {"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "~": " ", "_": "-"}
_MARKS = {name: name for name in ("par", "cell", "nestcell", "row", "nestrow", "trowd", "cellx", "clmrg", "clvmrg")}
_MARKS |= dict.fromkeys(("\n", "\r", "sect"), "par")
_UNREAD = set(
    "fonttbl colortbl stylesheet info pict fldinst shprslt nonesttables nonshppict sp xe tc listtable".split()
)
_READ_THOUGH_OPTIONAL = {"shpinst", "nesttableprops", "footnote"}
_STORIES = dict.fromkeys(("listtext", "pntext"), "marker") | dict.fromkeys(("footnote", "shptxt"), "side")
_STORIES |= {margin + pages: "side" for margin in ("header", "footer") for pages in ("", "l", "r", "f")}
_SWITCHES = {"b": "bold", "strike": "struck", "striked": "struck", "v": "hidden", "deleted": "hidden"}
_SWITCHES |= {"super": "raised", "up": "raised"}
_PLAIN = {"bold": False, "struck": False, "hidden": False, "raised": False}
_UNDEFINED = 25  # the result of a tick box that was never clicked


class Style(NamedTuple):
    story: str = "body"  # or "side", "marker" for a list's, or "" where nothing is read
    bold: bool = False
    struck: bool = False
    hidden: bool = False
    raised: bool = False
    font: int = -1
    stand_ins: int = 1  # characters that follow a Unicode one, for old readers
    outline: int | None = None
    depth: int = 0  # in tables
    is_nested: bool = False  # within the layout of an inner table's row

    @property
    def look(self) -> Look:
        return Look.of(raised=self.raised, struck=self.struck, hidden=self.hidden)


def events(data: bytes, omitted: list[Omitted]) -> Iterator[tuple[str, str, Style]]:
    """Each is "text" or a mark, its value, and the style in force."""
    declared, default_font = re.search(rb"\\ansicpg([1-9]\d*)", data[:2000]), re.search(rb"\\deff(\d+)", data[:2000])
    code_page = f"cp{int(declared[1])}" if declared else "cp1252"
    fonts = {int(font): _CODE_PAGES.get(charset, code_page) for font, charset in _FONT.findall(data)}
    code_page = fonts.get(int(default_font[1]), code_page) if default_font else code_page
    headings = {int(style): int(level) - 1 for style, level in _HEADING_STYLE.findall(data)}
    style, outer, field = Style(), list[Style](), dict[str, int]()
    at, skipped, is_optional, high = data.index(b"{"), 0, False, ""
    while token := _TOKEN.search(data, at):
        at, kind = token.end(), token.lastgroup
        if kind == "open":
            outer.append(style)
            is_optional, skipped = bool(token["optional"]), 0
        elif kind == "close":
            if style.story == "side" != outer[-1].story:
                yield "par", "", style._replace(depth=0)
            style, skipped = outer.pop(), 0
            if not outer:
                return
            if style.story and field:
                ticked = field.get("ffdefres") if field.get("ffres", _UNDEFINED) == _UNDEFINED else field["ffres"]
                yield "text", ("☒ " if ticked else "☐ ") * (field.get("fftype") == 1), style
                field = {}
        elif kind == "text":
            if style.story and (raw := _ESCAPE.sub(_unescaped, token[0])):
                yield "text", raw[skipped:].decode(fonts.get(style.font, code_page), "replace"), style
                skipped = max(0, skipped - len(raw))
        else:
            word, number = (token["word"] or token["symbol"]).decode("latin-1"), int(token["number"] or 1)
            if word == "bin":
                at += max(0, number)
            elif word in ("fftype", "ffres", "ffdefres"):
                field[word] = number
            elif word == "annotation":
                omitted.append(COMMENTS)
            if word in _UNREAD or (is_optional and word not in _READ_THOUGH_OPTIONAL):
                style = style._replace(story="")
            is_optional = False
            if not style.story:
                continue
            if word == "u":
                unit, skipped = chr(number % 0x10000), style.stand_ins
                pair, high = high + unit, unit * ("\ud800" <= unit < "\udc00")
                yield "text", pair.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"), style
            elif word in _CHARACTERS:
                yield "text", _CHARACTERS[word], style
            elif word in _MARKS:
                yield _MARKS[word], str(number), style
            elif changes := _changes(word, number, style, headings):
                style = style._replace(**changes)
    raise Refusal("it is damaged or truncated (a group is never closed). Download or save it again.")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def _changes(word: str, number: int, style: Style, headings: dict[int, int]) -> dict[str, Any] | None:
    if word in _SWITCHES:
        return {_SWITCHES[word]: number > 0}
    if word in _STORIES:
        return {"story": _STORIES[word] if style.story == "body" else "side", "depth": 0}
    match word:
        case "plain":
            return _PLAIN
        case "nosupersub" | "sub":
            return {"raised": False}
        case "f":
            return {"font": number}
        case "uc":
            return {"stand_ins": number}
        case "pard":
            return {"outline": None, "depth": 0}
        case "s" if number in headings:
            return {"outline": headings[number]}
        case "outlinelevel" if number < 9:
            return {"outline": number}
        case "intbl":
            return {"depth": max(1, style.depth)}
        case "itap":
            return {"depth": min(number, 20)}
        case "nesttableprops":
            return {"is_nested": True}
    return None
