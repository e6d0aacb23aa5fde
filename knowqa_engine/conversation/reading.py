"""What the reader of messages marks in a transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from knowqa_engine.answer import Citation
from knowqa_engine.ask.verdict import Verdict, verdict
from knowqa_engine.conversation.selection import exchange, select
from knowqa_engine.conversation.transcript import Line, Placed, transcript
from knowqa_engine.language.polarity import qualified
from knowqa_engine.language.segment import Span
from knowqa_engine.models.catalogue import message_reader_spec
from knowqa_engine.models.reader import read
from knowqa_engine.models.token_scores import ScoredSpan
from knowqa_engine.recall.circumstances import time_words
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode

Part = Literal["words", "speaker", "day"]


@dataclass(frozen=True, eq=False)
class Finding:
    line: Line
    part: Part
    scored: ScoredSpan
    sentence: Span  # in the message
    span: Span | None  # of its words

    @property
    def message(self) -> Episode:
        return self.line.message

    @cached_property
    def citation(self) -> Citation:
        return self.message.cite(*self.sentence, self.span)


@dataclass(frozen=True)
class Reading:
    search: Search
    hits: Sequence[Hit]  # of one memory's messages, best first

    @property
    def timeline(self) -> Timeline:
        return self.hits[0].index.timeline

    @property
    def language(self) -> str:
        """Of the models."""
        return self.hits[0].lookup.models_language

    @cached_property
    def lines(self) -> list[Line]:
        return select(self.search, self.hits)

    @cached_property
    def findings(self) -> list[Finding]:
        """Best first, and some in every line."""
        question, models = self.search.question, self.search.models
        text, placed = transcript(self.lines, question, self.timeline)
        reader = models.transformer(message_reader_spec(self.language))
        scores = read(reader, question.spoken(question.wording), text)
        found = [
            each
            for place in placed
            for each in _findings(
                place, scores.best_spans(text, [*filter(None, (place.speaker, place.day)), *place.sentences])
            )
        ]
        return sorted(found, key=lambda each: -each.scored.margin)

    @cached_property
    def leading(self) -> list[Finding]:
        """Each message's best, by the reader and the reranker together."""

        def promise(finding: Finding) -> float:
            return finding.scored.margin + (self.hit_of(finding.message) or self.hits[-1]).score / 2

        return sorted({each.message.id: each for each in reversed(self.findings)}.values(), key=promise, reverse=True)

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """On the leading message, and then on the best hit if that is another."""
        question, leader = self.search.question, self.leading[0]
        judged = filter(None, (leader, self.best_in(self.hits[0].episode)))
        shown = {each.message.id: exchange(each.line, self.lines, question, self.timeline) for each in judged}
        return {id: verdict(question, text, self.search.models) for id, text in shown.items()}

    @cached_property
    def prompts(self) -> dict[int, tuple[Episode, Span] | None]:
        """What each message answers."""
        return {line.message.id: self.timeline.prompt(line.message) for line in self.lines}

    def context(self, message: Episode) -> str:
        """What it is about without saying so: its speaker, its time, and the question that it answers."""
        prompt = self.prompts[message.id]
        parts = message.speaker, time_words(message, self.search.question), prompt and prompt[0].text
        return " . ".join(filter(None, parts))

    def best_in(self, message: Episode) -> Finding | None:
        return next((each for each in self.findings if each.message is message), None)

    def best_after(self, message: Episode) -> Finding | None:
        return next((each for each in self.findings if each.message.order > message.order), None)

    def hit_of(self, message: Episode) -> Hit | None:
        return next((hit for hit in self.hits if hit.episode.id == message.id), None)


def _findings(place: Placed, spans: Sequence[ScoredSpan]) -> Iterator[Finding]:
    line, text = place.line, place.line.message.text
    for scored in spans:
        start, end = scored.span
        if end <= place.start:
            yield Finding(line, "day" if place.day and end > place.day[0] else "speaker", scored, line.span, None)
        else:
            span = start - place.shift, end - place.shift
            sentence = next((a - place.shift, b - place.shift) for a, b in place.sentences if end <= b)
            yield Finding(line, "words", scored, sentence, qualified(text, sentence, span))
