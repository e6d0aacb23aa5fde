"""Some messages as one text, in the order said, so that a reader sees what answers and what corrects what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowqa_engine.ask.question import Question
from knowqa_engine.language.dates import CALENDARS
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.recall.circumstances import time_words
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode

BREAK = "// "  # other messages stood between


@dataclass(frozen=True)
class Line:
    message: Episode
    span: Span

    @classmethod
    def of(cls, message: Episode) -> "Line":
        return cls(message, (0, len(message.text)))

    @property
    def text(self) -> str:
        return self.message.text[slice(*self.span)]


@dataclass(frozen=True)
class Placed:
    """Where a line's parts stand in the transcript. A reader may mark the speaker, or the day of saying."""

    line: Line
    start: int
    speaker: Span | None
    day: Span | None

    @property
    def shift(self) -> int:
        """From a place in the message to the same in the transcript."""
        return self.start - self.line.span[0]

    @property
    def sentences(self) -> list[Span]:
        return [(self.start + first, self.start + last) for first, last in sentence_spans(self.line.text)]


def transcript(lines: Sequence[Line], question: Question, timeline: Timeline) -> tuple[str, list[Placed]]:
    text, placed = "", []
    for line, previous in zip(lines, [None, *lines], strict=False):
        message = line.message
        if previous and previous.message not in timeline.before(message, 1) and previous.message.id != message.reply_to:
            text += BREAK
        spans = {}
        for name, words in _labels(message, question):
            opening, closing = ("", " ") if name == "speaker" else ("(", ") ")
            spans[name] = len(text + opening), len(text + opening + words)
            text += opening + words + closing
        text = f"{text.rstrip()}: " if spans else text
        placed.append(Placed(line, len(text), spans.get("speaker"), spans.get("day")))
        text += line.text + (" " if line.text.endswith((".", "!", "?")) else ". ")
    return text.rstrip(), placed


def _labels(message: Episode, question: Question) -> Iterator[tuple[str, str]]:
    if message.speaker:
        yield "speaker", message.speaker
    if period := time_words(message, question):
        yield "period", period
    if question.wants_a_time:
        yield "day", CALENDARS[question.language].TODAY
