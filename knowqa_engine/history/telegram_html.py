"""Reads the `messages.html` pages that Telegram Desktop exports for one chat. They name people, and give no ids."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo

import lxml.html
from lxml.html import HtmlElement

from knowqa_engine import zones
from knowqa_engine.documents.limits import Refusal, require_megabytes_within
from knowqa_engine.errors import InvalidInput
from knowqa_engine.history.chat import ELSEWHERE, History, Said, tidied

KIND = "telegram-html:"
_MAX_PAGE_BYTES = 20 * 2**20  # a page has a thousand messages
_PAGE = re.compile(rb'(?s)\s*<!DOCTYPE html>.{0,4000}?<div class="page_body chat_page">\s*<div class="history">')
_NUMBER = re.compile(r"(?:^|#go_to_)message(\d{1,18})$")


def is_page(data: bytes) -> bool:
    return bool(_PAGE.match(data))


def read(pages: Iterable[bytes], zone: tzinfo) -> History:
    titles: list[str] = []

    def messages() -> Iterator[Said]:
        for page in pages:
            require_megabytes_within(len(page), _MAX_PAGE_BYTES)
            root = lxml.html.fromstring(page.decode(errors="replace"))
            titles.append(root.xpath('normalize-space(//div[@class="page_header"]//div[@class="text bold"])'))
            yield from _messages(root, zone)

    try:
        said = tidied(messages())
    except (InvalidInput, LookupError, ValueError):
        raise Refusal("this Telegram export is damaged or of an unknown kind. Export the chat as JSON.") from None
    return History(KIND + titles[0], said)


def _messages(root: HtmlElement, zone: tzinfo) -> Iterator[Said]:
    """Of several messages in a row from one person, only the first has the name."""
    sender = origin = "?"
    for body in root.xpath('//div[starts-with(@class, "message default")]/div[@class="body"]'):
        sender = _name(body) or sender
        forward = body.find('div[@class="forwarded body"]')
        content, origin = (body, origin) if forward is None else (forward, _name(forward) or origin)
        reply = content.find('div[@class="reply_to details"]')
        stamps = body.xpath('(. | div/div[@class="from_name"])/*[contains(@class, "date details")]/@title')
        yield Said(
            "".join(map(_text, content.iterfind('div[@class="text"]'))).strip(),
            sender if forward is None else origin,
            _time(stamps[-1], zone),  # a forward's first date
            number=_number(body.getparent().get("id", "")),
            reply_to=None if reply is None else _number(reply.xpath("string(a/@href)")) or ELSEWHERE,
            is_forwarded=forward is not None,
        )


def _name(body: HtmlElement) -> str:
    return str(body.xpath('normalize-space(div[@class="from_name"]/text())'))


def _number(anchor: str) -> int | None:
    return int(found[1]) if (found := _NUMBER.search(anchor)) else None


def _text(element: HtmlElement) -> str:
    if element.tag in ("s", "br"):
        return "\n" * (element.tag == "br")
    text = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    address = element.get("href") or ""
    is_hidden = address.startswith("http") and text.removeprefix("@") not in address
    return f"{text} ({address})" if is_hidden else text


def _time(stamp: str, zone: tzinfo) -> datetime:
    """Older exports have only the time on the exporter's clock."""
    layout = "%d.%m.%Y %H:%M:%S" + " UTC%z" * ("UTC" in stamp)
    return zones.checked(datetime.strptime(stamp, layout), zone)
