"""Reads a few told facts as one text, in the order of telling, so that the reader sees what corrects what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowqa_engine.knowledgebot.question import is_personal
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.models.loading import Transformer
from knowqa_engine.models.reader import read
from knowqa_engine.models.token_scores import ScoredSpan
from knowqa_engine.records import Episode


@dataclass(frozen=True)
class Finding:
    episode: Episode
    scored: ScoredSpan  # in the episode's text


def spoken(text: str, speaker: str | None) -> str:
    """After the name of whoever says "I" in it."""
    return f"{speaker}: {text}" if speaker and is_personal(text) else text


def transcript(messages: Sequence[tuple[str, str | None]]) -> tuple[str, list[int]]:
    """The text of some messages, given with their speakers, and where each one starts in it."""
    whole, starts = "", []
    for text, speaker in messages:
        whole += spoken(text, speaker)
        starts.append(len(whole) - len(text))
        whole += " " if text.endswith((".", "!", "?")) else ". "
    return whole.rstrip(), starts


def read_facts(reader: Transformer, question: str, asker: str | None, facts: Sequence[Episode]) -> list[Finding]:
    """The best spans, best first."""
    text, starts = transcript([(fact.text, fact.speaker) for fact in facts])
    allowed = [
        (start + first, start + last)
        for fact, start in zip(facts, starts, strict=True)
        for first, last in sentence_spans(fact.text)
    ]
    found = []
    for scored in read(reader, spoken(question, asker), text).best_spans(text, allowed):
        number = sum(start <= scored.span[0] for start in starts) - 1
        span = scored.span[0] - starts[number], scored.span[1] - starts[number]
        found.append(Finding(facts[number], replace(scored, span=span)))
    return found
