"""How every front end words an answer and its sources, in English and Russian. Each adds only its own markup."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.documents.passage import Place

LIBRARY_PREFIX = "library:"  # starts the memory's name of a library that is kept from a chat; people do not see it
READ_AS = "read as: "  # starts the step of an explanation that spells out a follow-up
BARE_ANSWER_WORDS = 2  # "Saturday" or "room 4" would be looked up, were it no reply to a question


@dataclass(frozen=True)
class Phrase:
    en: str
    ru: str

    @property
    def wordings(self) -> tuple[str, str]:
        return self.en, self.ru

    def format(self, language: str, /, **values: object) -> str:
        return (self.ru if language == "ru" else self.en).format(**values)


NOT_SURE = Phrase("I'm not sure. This may be the answer:", "Не уверен. Возможно, ответ такой:")
ELSEWHERE = Phrase("Other places that may answer:", "Ответ может быть и здесь:")
CONFLICT = Phrase("Another source disagrees:", "Другой источник говорит иначе:")
CLOSEST = Phrase("This is not an answer, only the closest passage:", "Это не ответ, а лишь ближайший фрагмент:")
NOTHING_FOUND = Phrase("I found nothing.", "Ничего не нашёл.")

_FOUND_BY = Phrase(
    "Found by the {module} module, confidence {confidence:.0%}.",
    "Найдено модулем {module}, уверенность {confidence:.0%}.",
)
_TOLD = Phrase("a told fact", "сообщённый факт")
_PAGE = Phrase("p. {value}", "с. {value}")
_SLIDE = Phrase("slide {value}", "слайд {value}")
_SHEET = Phrase("sheet {value}", "лист {value}")
_ROW = Phrase("row {value}", "строка {value}")
_LIBRARY = Phrase("library {name}", "библиотека {name}")


@dataclass(frozen=True)
class Quote:
    """Source text as it is shown. A list or a section is one quote with several citations."""

    text: str
    citations: tuple[Citation, ...]
    highlight: tuple[int, int] | None = None

    @classmethod
    def of(cls, citation: Citation) -> "Quote":
        return cls(citation.quote, (citation,), citation.highlight)

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the highlight, in it and after it."""
        start, end = self.highlight or (0, 0)
        return self.text[:start], self.text[start:end], self.text[end:]

    def sources(self, language: str, dated: bool = False) -> list[str]:
        return list(dict.fromkeys(source(citation, language, dated) for citation in self.citations))


@dataclass(frozen=True)
class Claim:
    """One answer's own words and evidence, arranged so that no sentence is shown twice."""

    text: str | None  # None where the first quote is the answer, or has it as a highlighted sentence
    quotes: tuple[Quote, ...]
    elsewhere: tuple[Quote, ...]  # further passages of an unsure answer; they do not support it

    @classmethod
    def of(cls, answer: Answer) -> "Claim":
        """Leaves out what `answer.conflict` cites: that is a claim of its own."""
        text, theirs = answer.text or "", answer.conflict.citations if answer.conflict else ()
        ours = [each for each in answer.citations if each not in theirs]
        inside = tuple(each for each in ours if _squeezed(each.quote) in _squeezed(text))
        quotes = [Quote.of(each) for each in ours if each not in inside]
        holder = next((at for at, each in enumerate(quotes) if each.highlight or text in each.text), len(quotes))
        is_quoted = bool(inside)
        if inside:  # the text may have the subheadings between them too
            quotes, holder = [Quote(text, inside), *quotes], 0
        elif quotes and text == answer.sentence and (start := quotes[0].text.find(text)) >= 0:
            quotes[0], is_quoted = replace(quotes[0], highlight=(start, start + len(text))), True
        # Quotes up to the one that has the answer are a chain of facts that leads to it. A list or a sum has more.
        further = takewhile(lambda each: _is_part_of(answer, each), quotes[holder + 1 :])
        end = holder + 1 + len([*further]) if answer.unsure else len(quotes)
        return cls(None if is_quoted else text, tuple(quotes[:end]), tuple(quotes[end:]))


def _is_part_of(answer: Answer, quote: Quote) -> bool:
    is_row = answer.answerer == "tables" and quote.citations[0].place.row is not None
    return is_row or (quote.highlight is not None and quote.parts[1] in (answer.text or ""))


def source(citation: Citation, language: str, dated: bool = False) -> str:
    """What somebody said always has its date. With `dated`, a document has the day it was added too."""
    place = citation.place
    labelled = ((_PAGE, place.page), (_SLIDE, place.slide), (_SHEET, place.sheet), (_ROW, place.row))
    parts = [
        citation.speaker,
        citation.document or (None if citation.speaker else _TOLD.format(language)),
        *(label.format(language, value=value) for label, value in labelled if value is not None),
        str(Place(heading=place.heading if place.row is None else None, seconds=place.seconds)),
        citation.library and _LIBRARY.format(language, name=citation.library.removeprefix(LIBRARY_PREFIX)),
        day(citation.time) if dated or citation.speaker or not citation.document else None,
    ]
    return ", ".join(dict.fromkeys(filter(None, parts)))


def found_by(answer: Answer, language: str) -> str:
    return _FOUND_BY.format(language, module=answer.answerer or answer.pipeline, confidence=answer.confidence)


def spelled_out(question: str, answer: Answer) -> str:
    """The question as it was understood. With the right answer after it, it is the fact that mends a wrong one."""
    meant = next((step.removeprefix(READ_AS) for step in answer.explanation if step.startswith(READ_AS)), question)
    return f"{meant.rstrip(' .!?？')}?"


def day(time: datetime) -> str:
    return time.date().isoformat()


def _squeezed(text: str) -> str:
    return " ".join(text.split())
