"""What the actions say, in English and Russian. A domain's response `utter_knowqa_<key>` replaces one."""

import re
import textwrap
from collections.abc import Sequence

from knowqa_actions.messages import SAVE_INTENT, WRONG_INTENT
from knowqa_engine import Answer, Citation
from knowqa_engine.language.detection import message_language
from knowqa_engine.wording import CONFLICT, ELSEWHERE, NOT_SURE, Claim, Phrase, Quote, source

_ANSWER = "{answer}\n{citations}"
_TEXTS = {
    "answer": (_ANSWER, _ANSWER),
    "unsure": tuple(f"{doubt}\n{_ANSWER}" for doubt in NOT_SURE.wordings),
    "conflict": tuple(f"{_ANSWER}\n{disagrees} {{other}}" for disagrees in CONFLICT.wordings),
    "unsure_conflict": tuple(
        f"{doubt}\n{_ANSWER}\n{disagrees} {{other}}"
        for doubt, disagrees in zip(NOT_SURE.wordings, CONFLICT.wordings, strict=True)
    ),
    "unknown": ("I don't know. {note}", "Я не знаю. {note}"),
    "found": ("The closest passages:\n{passages}\n{note}", "Ближайшие фрагменты:\n{passages}\n{note}"),
    "wrong_what": ("{note} What is the right answer?", "{note} Какой ответ верный?"),
    "wrong_noted": ("Thank you. {note}", "Спасибо. {note}"),
    "reported": ("My admin now sees the question.", "Этот вопрос теперь видит мой администратор."),
    "corrected": ("I'll remember: {fact}", "Запомнил: {fact}"),
    "remembered": ("I'll remember that.", "Запомнил."),
    "remember_what": ("What should I remember?", "Что запомнить?"),
    "learned": ("I've read {name}. {warnings}", "Я прочитал {name}. {warnings}"),
    "learned_chat": (
        "I've read the chat history in {name}. New messages: {count:,}. {warnings}",
        "Я прочитал историю чата из {name}. Новых сообщений: {count}. {warnings}",
    ),
    "still_reading": (
        "I'm still reading {name}. It will be among my documents when I finish, unless it cannot be read.",
        "Я ещё читаю {name}. Когда закончу, файл появится в списке документов, если его удастся прочитать.",
    ),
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
    "group_keeps": (
        "I can't tell this group's members apart, so only my admin can remove or replace what it gave me.",
        "Я не различаю участников этой группы, поэтому удалить или заменить её данные может только мой администратор.",
    ),
    "refused": ("{reason}", "Не получилось: {reason}"),
    "unavailable": (
        "I can't reach my memory right now. Please try again in a moment.",
        "Сейчас моя память недоступна. Попробуйте чуть позже.",
    ),
}
_LABELS = {SAVE_INTENT: Phrase("Save", "Сохранить"), WRONG_INTENT: Phrase("Wrong", "Неверно")}
_REACHES_ADMIN = Phrase(
    "My admin sees the questions that I cannot answer.", "Вопросы без ответа видит мой администратор."
)
MAX_LISTED = 30
PASSAGE_CHARS = 400


def say(key: str, message: str, /, **values: object) -> str:
    """In the language of the user's message. Rasa would send each paragraph apart, so there is only one."""
    text = _TEXTS[key][_language(message) == "ru"].format(**values)
    return re.sub(r"\n\s*\n", "\n", text).strip()


def of_answer(answer: Answer, message: str) -> tuple[str, dict[str, str]]:
    """The key of an answer's text, and its values. A doubt has keys of its own, so that no rewording hides it."""
    language, other = _language(message), answer.conflict
    values = _claim(answer, language, dated=bool(other))
    if not other:
        return "unsure" if answer.unsure else "answer", values
    theirs = say("unsure" if other.unsure else "answer", message, **_claim(other, language, dated=True))
    return "unsure_conflict" if answer.unsure else "conflict", values | {"other": theirs}


def sources(answer: Answer, message: str) -> str:
    named = (each for quote in Claim.of(answer).quotes for each in quote.sources(_language(message)))
    return "; ".join(dict.fromkeys(named))


def passages(found: Sequence[Citation], message: str) -> str:
    quotes = (textwrap.shorten(each.quote, PASSAGE_CHARS, placeholder="…") for each in found)
    return "\n".join(
        f"“{quote}” — {source(each, _language(message))}" for quote, each in zip(quotes, found, strict=True)
    )


def label(intent: str, message: str) -> str:
    return _LABELS[intent].format(_language(message))


def reaches_admin(message: str) -> str:
    return _REACHES_ADMIN.format(_language(message))


def listed(lines: list[str]) -> str:
    rest = [f"… +{len(lines) - MAX_LISTED}"] if len(lines) > MAX_LISTED else []
    return "\n".join([f"• {line}" for line in lines[:MAX_LISTED]] + rest)


def _claim(answer: Answer, language: str, dated: bool) -> dict[str, str]:
    def cited(quote: Quote) -> str:
        return f"— {'; '.join(quote.sources(language, dated))}"

    def quoted(quotes: Sequence[Quote]) -> list[str]:
        return [f"“{each.text}” {cited(each)}" for each in quotes]

    claim = Claim.of(answer)
    if claim.text is None:
        first, *rest = claim.quotes
        # Asterisks stand out whether or not the channel knows Markdown.
        text, lines = "*".join(first.parts) if first.highlight else first.text, [cited(first), *quoted(rest)]
    else:
        text, lines = claim.text, quoted(claim.quotes)
    if claim.elsewhere:
        lines += [ELSEWHERE.format(language), *quoted(claim.elsewhere)]
    return {"answer": text, "citations": "\n".join(lines)}


def _language(message: str) -> str:
    return message_language(message) or "en"  # Rasa does not know the user's locale
