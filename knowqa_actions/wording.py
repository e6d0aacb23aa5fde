"""What the actions say, in English and Russian. A domain's response `utter_knowqa_<key>` replaces one."""

import re

from knowqa_engine import Citation
from knowqa_engine.language.detection import message_language

_TEXTS = {
    "answer": ("{answer}\n{citations}", "{answer}\n{citations}"),
    "conflict": (
        "{answer}\nAnother source says: {other}\n{citations}",
        "{answer}\nВ другом источнике: {other}\n{citations}",
    ),
    "unknown": ("I don't know.", "Я не знаю."),
    "remembered": ("I'll remember that.", "Запомнил."),
    "remember_what": ("What should I remember?", "Что запомнить?"),
    "learned": ("I've read {name}. {warnings}", "Я прочитал {name}. {warnings}"),
    "already_had": ("I already have {name}.", "{name} у меня уже есть."),
    "no_file": ("The message has no file that I can read.", "В сообщении нет файла, который я могу прочитать."),
    "too_large": ("The file is over the limit of {limit} MB.", "Файл больше допустимых {limit} МБ."),
    "documents": ("I answer from:\n{documents}", "Я отвечаю по документам:\n{documents}"),
    "no_documents": ("I have no documents yet.", "Документов пока нет."),
    "forgot": ("I forgot: {what}", "Я забыл: {what}"),
    "forgot_everything": ("I forgot everything you gave me.", "Я забыл всё, что вы мне дали."),
    "forget_what": (
        "I found nothing like that. Name a document or words of a fact, or say “please forget everything”.",
        "Ничего такого я не нашёл. Назовите документ или слова из факта, либо скажите «забудь всё».",
    ),
    "forget_which": (
        "Which one? Say “please forget” and its number.\n{choices}",
        "Что именно? Скажите «забудь» и номер.\n{choices}",
    ),
    "not_private": (
        "I can't keep anything of yours in this chat, but I can answer from the shared documents.",
        "В этом чате я не храню ваши данные, но могу отвечать по общим документам.",
    ),
    "refused": ("{reason}", "Не получилось: {reason}"),
    "unavailable": (
        "I can't reach my memory right now. Please try again in a moment.",
        "Сейчас моя память недоступна. Попробуйте чуть позже.",
    ),
    "told": ("told on {day}", "сказано {day}"),
}
MAX_LISTED = 30


def say(key: str, message: str, /, **values: object) -> str:
    """In the language of the user's message. Rasa would send each paragraph apart, so there is only one."""
    text = _TEXTS[key][message_language(message) == "ru"].format(**values)
    return re.sub(r"\n\s*\n", "\n", text).strip()


def source(citation: Citation, message: str) -> str:
    if citation.document is None:
        return ", ".join(filter(None, (citation.speaker, say("told", message, day=citation.time.date()))))
    return ", ".join(filter(None, (citation.document, str(citation.place))))


def listed(lines: list[str]) -> str:
    rest = [f"… +{len(lines) - MAX_LISTED}"] if len(lines) > MAX_LISTED else []
    return "\n".join([f"• {line}" for line in lines[:MAX_LISTED]] + rest)
