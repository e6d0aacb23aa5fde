"""Leaves in an HTML tree what a person reads there: no navigation, nothing hidden or struck out, forms as filled in."""

import re
from collections import Counter
from functools import lru_cache

from lxml.html import HtmlElement

from knowqa_engine.documents.lines import one_line
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.runs import Look, shown, superscript

HEADINGS = {f"h{level}": level for level in range(1, 7)}

_CODE = {"head", "script", "style", "template", "title", "desc"}
_NAVIGATION = Omitted("navigation")
_TAG_LOOKS = {"sup": Look.RAISED} | dict.fromkeys(("s", "del", "strike"), Look.STRUCK)
_TAG_LOOKS |= dict.fromkeys(("noscript", "iframe", "object", "noframes", "datalist"), Look.HIDDEN)
_CHROME_ROLES = {"navigation", "banner", "search", "menu", "menubar"}
_CHROME_NAME = re.compile(
    r"(?:(?:site|main|top)[-_]?)?(?:nav|navbar|navigation|navheader|navfooter|menu|breadcrumbs?)|toc"
    r"|headerlink|mw-editsection|skip-link|cookie-?(?:banner|notice|consent)"
)
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all")
_RAISED = re.compile(r"(?i)vertical-align\s*:\s*super")
_AT_RULE = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|@[^{};@]*+(?:;|\{(?:[^{}]++|\{[^{}]*+\})*+\})")
_RULE = re.compile(r"(?:^|(?<=\}))([^{}]*+)\{([^{}]*+)\}")
_SELECTOR = re.compile(r"\w*[.#][\w-]+")
_TYPED = {None, "text", "email", "tel", "number", "date", "time", "url"}


def as_seen(root: HtmlElement, css: str) -> list[Omitted]:
    """Changes the tree, and returns what it left out."""
    looks = _looks(css + "".join(style.text or "" for style in root.iter("style")))
    scripted = (
        set(re.findall(r"[\w-]+", " ".join(script.text or "" for script in root.iter("script")))) if looks else ()
    )
    looks = {key: look for key, look in looks.items() if look < Look.HIDDEN or re.split("[.#]", key)[1] not in scripted}
    omitted: list[Omitted] = []
    _hide_columns(root, looks)
    pending = list(reversed(root))
    while pending:
        element = pending.pop()
        if element.tag in _CODE:
            element.drop_tree()
        elif _is_chrome(element):
            omitted += [_NAVIGATION] * any(map(str.isalpha, element.text_content()))
            element.drop_tree()
        elif (look := _look(element, looks)) is Look.RAISED:
            _set_text(element, superscript(element.text_content(), _text_before(element)))
        elif look:
            _set_text(element, shown([(element.text_content(), look)], omitted))
            if look is Look.HIDDEN and "visibility" not in element.get("style", ""):
                element.drop_tree()  # it takes no column and no number
        elif element.tag in ("input", "select"):
            _set_text(element, f" {_entered(element, omitted)} ")
        else:
            if element.tag in ("text", "textarea", "button"):
                element.tail = f" {element.tail or ''}"
            pending += reversed(element)
    return omitted


def _set_text(element: HtmlElement, text: str) -> None:
    """The element stays, so that a cell keeps its column and an item its number."""
    element.text, element[:] = text, []


def _text_before(element: HtmlElement) -> str:
    for each in (element, *element.iterancestors("a", "span", "b", "i", "font")):
        above = each.getprevious()
        if text := each.getparent().text if above is None else above.tail or above.text_content():
            return text
    return ""


@lru_cache(maxsize=1)
def _looks(css: str) -> dict[str, Look]:
    """Of classes and ids. One that other rules also name may be shown again by them, as a tab is."""
    rules = [(one.strip(), body) for many, body in _RULE.findall(_AT_RULE.sub("", css)) for one in many.split(",")]
    uses = Counter(re.findall(r"[.#]([\w-]+)", css))
    looks = {key: look for key, body in rules if _SELECTOR.fullmatch(key) and (look := _declared(body))}
    return {key: look for key, look in looks.items() if look < Look.HIDDEN or uses[re.split("[.#]", key)[1]] == 1}


def _declared(style: str) -> Look:
    return Look.of(raised=_RAISED.search(style), struck="line-through" in style, hidden=_HIDDEN.search(style))


def _look(element: HtmlElement, looks: dict[str, Look]) -> Look:
    look = _TAG_LOOKS.get(element.tag, Look.PLAIN)
    if not element.attrib:
        return look
    keys = [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
    styled = (looks.get(tag + key, look) for key in keys for tag in ("", element.tag))
    look = max(look, _declared(element.get("style", "")), Look.of(hidden=element.get("hidden") is not None), *styled)
    above = element.getprevious()
    is_answer = look is Look.HIDDEN and above is not None and "?" in above.text_content()  # of a FAQ, until a click
    return Look.PLAIN if is_answer and element.tag not in ("span", "td", "tr") else look


def _hide_columns(root: HtmlElement, looks: dict[str, Look]) -> None:
    """A column is hidden by its `col` element, as Excel does."""
    for table in (table for table in root.iter("table") if table.find(".//col") is not None):
        spans = ((col, col.get("span", "1")) for col in table.xpath("col | colgroup/col"))
        hidden = [_look(col, looks) for col, span in spans for _ in range(int(span[:3]) if span.isdecimal() else 1)]
        for row in table.xpath("tr | */tr") if Look.HIDDEN in hidden else ():
            for cell, look in zip(row, hidden, strict=False) if len(row) == len(hidden) else ():
                if look is Look.HIDDEN:
                    cell.set("hidden", "")


def _entered(control: HtmlElement, omitted: list[Omitted]) -> str:
    if control.tag == "select":
        options = list(control.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None] or options
        omitted += (
            Omitted("options that are not chosen", each.text_content()) for each in options if each not in chosen
        )
        return ", ".join(option.text_content() for option in chosen)
    if control.get("type") in ("checkbox", "radio"):
        return "☐" if control.get("checked") is None else "☒"
    return control.get("value", "") if control.get("type") in _TYPED else ""


def _is_chrome(element: HtmlElement) -> bool:
    if element.tag == "nav" or element.get("role") in _CHROME_ROLES:
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    # A restaurant's "menu" is content; a site's is links.
    return (element.tag == "header" or any(map(_CHROME_NAME.fullmatch, names))) and _is_navigation(element)


def _is_navigation(element: HtmlElement) -> bool:
    links = [link for link in element.iter("a") if link.get("href")]
    if element.tag in ("body", "main") or any(True for _ in element.iter(*HEADINGS)):
        return False
    linked = sum(len(one_line(link.text_content())) for link in links)
    is_named_so = "nav" in element.get("class", "") and bool(links)
    return is_named_so or 2 * linked > len(one_line(element.text_content()))
