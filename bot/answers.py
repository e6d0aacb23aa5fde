"""How an answer and its evidence look in a chat."""

from datetime import datetime

from bot import wording as w
from bot.libraries import short_name
from bot.markup import Span, shorten
from knowqa_engine import Answer, Citation, Place

SURE = 0.6
SHOWN_CITATIONS = 3
CLOSEST_CHARS = 700


def day(time: datetime) -> str:
    return time.astimezone().date().isoformat()


def render(answer: Answer, language: str) -> list[Span]:
    if answer.text is None:
        return _refusal(answer, language)
    if not (other := answer.conflict):
        return _claim(answer, answer.citations[:SHOWN_CITATIONS], language)
    ours = tuple(each for each in answer.citations if each not in other.citations)
    return [
        *_claim(answer, ours[:SHOWN_CITATIONS], language, dated=True),
        Span(f"\n\n{w.CONFLICT.format(language)} "),
        *_claim(other, other.citations[:SHOWN_CITATIONS], language, dated=True),
    ]


def render_why(answer: Answer, language: str) -> list[Span]:
    spans = [Span(answer.sentence or answer.text or "", bold=True)]
    spans += [Span(f"\n{number}. {step}") for number, step in enumerate(answer.explanation, 1)]
    for citation in answer.citations:
        spans += _evidence(citation, language, dated=True)
    return [*spans, Span("\n\n" + w.FOUND_BY.format(language, pipeline=answer.pipeline, confidence=answer.confidence))]


def render_alternatives(answer: Answer, language: str) -> list[Span]:
    spans = [Span((w.ALTERNATIVES if answer.alternatives else w.NO_ALTERNATIVES).format(language))]
    for other in answer.alternatives:
        spans += [Span("\n\n"), *_claim(other, other.citations[:1], language)]
    return spans


def _refusal(answer: Answer, language: str) -> list[Span]:
    spans = [Span((w.EMPTY_MEMORY if answer.refusal == "empty_memory" else w.DONT_KNOW).format(language))]
    if closest := answer.closest:
        spans += [
            Span(f" {w.CLOSEST.format(language)}\n"),
            Span(shorten(closest.quote, CLOSEST_CHARS), quoted=True),
            Span(f"\n{_source(closest, language, dated=False)}"),
        ]
    return spans


def _claim(answer: Answer, citations: tuple[Citation, ...], language: str, dated: bool = False) -> list[Span]:
    text = answer.text or ""
    is_list = "\n" in text
    spans = [Span(text, bold=not is_list)]
    if answer.confidence < SURE:
        spans.append(Span(("\n" if is_list else " ") + w.NOT_SURE.format(language)))
    if is_list and all(citation.quote in text for citation in citations):  # the list is its own quote
        sources = dict.fromkeys(_source(citation, language, dated) for citation in citations)
        return [*spans, *(Span(f"\n{source}") for source in sources)]
    return [*spans, *(span for citation in citations for span in _evidence(citation, language, dated))]


def _evidence(citation: Citation, language: str, dated: bool) -> list[Span]:
    quote, (start, end) = citation.quote, citation.highlight or (0, 0)
    return [
        Span("\n"),
        Span(quote[:start], quoted=True),
        Span(quote[start:end], bold=True, quoted=True),
        Span(quote[end:], quoted=True),
        Span(f"\n{_source(citation, language, dated)}"),
    ]


def _source(citation: Citation, language: str, dated: bool) -> str:
    place = citation.place
    labelled = ((w.PAGE, place.page), (w.SLIDE, place.slide), (w.SHEET, place.sheet), (w.ROW, place.row))
    parts = [
        citation.document or citation.speaker or w.TOLD.format(language),
        *(label.format(language, value=value) for label, value in labelled if value is not None),
        str(Place(heading=place.heading if place.row is None else None, seconds=place.seconds)),
        citation.library and w.IN_LIBRARY.format(language, name=short_name(citation.library)),
        day(citation.time) if dated or not citation.document else None,
    ]
    return "— " + ", ".join(filter(None, parts))
