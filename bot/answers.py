"""How an answer and its evidence look in a chat."""

from collections.abc import Sequence

from bot import wording as w
from bot.markup import Span, shorten
from knowqa_engine import Answer, Citation
from knowqa_engine.language.terms import words
from knowqa_engine.wording import CLOSEST, CONFLICT, ELSEWHERE, NOT_SURE, NOTHING_FOUND, Claim, Quote, found_by, source

SHOWN_CITATIONS = 3  # "Why?" shows them all
PASSAGE_CHARS = 700  # of a passage that is no answer


def render(answer: Answer, language: str) -> list[Span]:
    if answer.text is None:
        return _refusal(answer, language)
    claim = Claim.of(answer)
    lead = _lead(claim.text, answer.unsure, language)
    return _lines(lead, *_grounds(claim, answer.conflict, language, bool(answer.conflict), SHOWN_CITATIONS))


def render_why(answer: Answer, language: str) -> list[Span]:
    claim = Claim.of(answer)
    composed = None if claim.text is None or _is_quoted(answer.sentence or "", answer.citations) else answer.sentence
    return _lines(
        _lead(composed or claim.text, answer.unsure, language),
        *([Span(f"{number}. {step}")] for number, step in enumerate(answer.explanation, 1)),
        *_grounds(claim, answer.conflict, language, dated=True),
        [Span(f"\n{found_by(answer, language)}")],
    )


def render_alternatives(answer: Answer, language: str) -> list[Span]:
    spans = [Span((w.ALTERNATIVES if answer.alternatives else w.NO_ALTERNATIVES).format(language))]
    for claim in map(Claim.of, answer.alternatives):  # the heading has voiced the doubt
        spans += [Span("\n\n"), *_lines(_lead(claim.text, False, language), *_quotes(claim.quotes[:1], language))]
    return spans


def render_found(found: Sequence[Citation], language: str) -> list[Span]:
    spans = [Span((w.FOUND if found else NOTHING_FOUND).format(language))]
    for citation in found:
        spans += [Span("\n\n"), *_passage(citation, language)]
    return spans


def _refusal(answer: Answer, language: str) -> list[Span]:
    spans = [Span((w.EMPTY_MEMORY if answer.refusal == "empty_memory" else w.DONT_KNOW).format(language))]
    if answer.closest:
        spans += [Span(f" {CLOSEST.format(language)}\n"), *_passage(answer.closest, language)]
    return spans


def _lead(text: str | None, unsure: bool, language: str) -> list[Span]:
    doubt = [Span(NOT_SURE.format(language))] if unsure else []
    return _lines(doubt, [Span(text, bold="\n" not in text)] if text else [])


def _grounds(
    claim: Claim, conflict: Answer | None, language: str, dated: bool, most: int | None = None
) -> list[list[Span]]:
    """A claim's quotes and other places, then the claim that disagrees."""
    lines = _quotes(claim.quotes[:most], language, dated, most)
    if claim.elsewhere:
        lines += [[Span(f"\n{ELSEWHERE.format(language)}")], *_quotes(claim.elsewhere[:most], language, dated, most)]
    if conflict:
        other = Claim.of(conflict)
        lead = _lead(other.text, conflict.unsure, language)
        lines += [[Span(f"\n{CONFLICT.format(language)}{' ' if lead else ''}"), *lead]]
        lines += _grounds(other, None, language, dated, most)
    return lines


def _quotes(quotes: Sequence[Quote], language: str, dated: bool = False, most: int | None = None) -> list[list[Span]]:
    lines = []
    for quote in quotes:
        before, marked, after = quote.parts
        lines.append([Span(before, quoted=True), Span(marked, bold=True, quoted=True), Span(after, quoted=True)])
        lines += [[Span(f"— {each}")] for each in quote.sources(language, dated)[:most]]
    return lines


def _passage(citation: Citation, language: str) -> list[Span]:
    return [Span(shorten(citation.quote, PASSAGE_CHARS), quoted=True), Span(f"\n— {source(citation, language)}")]


def _is_quoted(sentence: str, citations: Sequence[Citation]) -> bool:
    return " ".join(words(sentence)) in " ".join(word for each in citations for word in words(each.quote))


def _lines(*lines: list[Span]) -> list[Span]:
    """Each on a line of its own, but for the empty ones."""
    return [span for line in lines if line for span in (Span("\n"), *line)][1:]
