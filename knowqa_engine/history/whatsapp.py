"""Reads the text that WhatsApp exports for a chat, from Android or iOS."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from itertools import chain, pairwise

from knowqa_engine import zones
from knowqa_engine.documents.formats import decode
from knowqa_engine.documents.limits import MAX_ROWS, MAX_TEXT_CHARS, require_within
from knowqa_engine.history import stamps
from knowqa_engine.history.chat import History, Said, tidied
from knowqa_engine.pacing import paced

_IOS = re.compile(rf"(?m)^\u200e?\[({stamps.PATTERN})\] ")
_ANDROID = re.compile(rf"(?m)^\u200e?({stamps.PATTERN}) [-–] ")
# A notice may have a colon too, in the name of a group, which it quotes.
_SPEAKER = re.compile(r"\u200e?(?:~\s)?([^:\n]{1,80}):(?:\s|$)")
_OPEN_QUOTE = re.compile(r'^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$|«[^»]*$|“[^”]*$')
_NAMED = re.compile(r"(?i)whatsapp|_chat\.txt$")
_ENCRYPTED = (
    r"Messages (?:and calls|to this \w+) are .{0,30}end-to-end encrypt|Сообщения и звонки защищены сквозным шифров"
)
_MEDIA = r"(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
_MEDIA_RU = r"(?:изображение|видео|аудиофайл|стикер|GIF|документ|карточка контакта) (?:отсутствует|не добавлен\w?)"
# What WhatsApp wrote in place of a message. On iOS that starts with a left-to-right mark.
_NOT_SAID = re.compile(
    rf"""(?:\u200e(?!<|\S+ \()|{_ENCRYPTED}|(?:POLL|ОПРОС):\n)"""
    r"|(?:null|This message was deleted|You deleted this message|Waiting for this message|Missed \w+ call"
    r"|(?:Данное |Это )?[Сс]ообщение удалено|Вы удалили (?:данное|это) сообщение|Ожидание сообщения.*"
    r"|Пропущенный \w*звонок|live location shared)\.?$"
)
# The same for a part of one: an attachment beside its caption, or the mark of an edit.
_PLACEHOLDER = re.compile(
    r"(?m)\u200e<[^<>\n]{1,200}>"
    r"|<(?:[\w ]{1,30} omitted|Без медиафайлов|This message was edited|Сообщение изменено)>"
    r"|<(?:attached|прикреплено): .{1,200}?>"
    r"|^.{1,200} \((?:file attached|файл добавлен)\)$"
    rf"|(?:^.{{1,200}} • .{{1,30}} \u200e?|^|\u200e)(?:{_MEDIA}|{_MEDIA_RU})$"
)
_STRUCK_OUT = re.compile(r"(?<![^\s(])~(?=\S)[^~\n]{1,1000}(?<=\S)~(?![^\W_])")


def read(data: bytes, name: str, zone: tzinfo) -> History | None:
    opening = data[:4096].decode(errors="ignore").lstrip()
    if not (header := next((each for each in (_IOS, _ANDROID) if each.match(opening)), None)):
        return None
    require_within(len(text := decode(data).lstrip()), 2 * MAX_TEXT_CHARS, "characters")
    entries = list(_entries(text, header))
    said = [entry for entry in entries if entry[1]]
    # A timetable or a log has such lines too, and would lose those that name nobody.
    is_marked = _NAMED.search(name) or re.search(_ENCRYPTED, text[:4096])
    if not (is_marked or 4 * len(said) >= 3 * len(entries)):
        return None
    times, warnings = stamps.read([stamp for stamp, _, _ in entries])
    messages = (
        Said(_STRUCK_OUT.sub("", _PLACEHOLDER.sub("", body)), speaker, zones.checked(times[stamp], zone))
        for stamp, speaker, body in said
        if not _NOT_SAID.match(body)
    )
    return History("", tidied(messages), warnings)


def _entries(text: str, header: re.Pattern[str]) -> Iterator[tuple[str, str, str]]:
    """The time, the speaker (none for a notice) and the lines up to the next time."""
    for number, (found, following) in enumerate(pairwise(chain(paced(header.finditer(text)), [None]))):
        require_within(number, 2 * MAX_ROWS, "lines")
        assert found
        rest = text[found.end() : following.start() if following else None].replace("\r", "").rstrip()
        if (speaker := _SPEAKER.match(rest)) and not _OPEN_QUOTE.search(speaker[1]):
            yield found[1], speaker[1], rest[speaker.end() :]
        else:
            yield found[1], "", rest
