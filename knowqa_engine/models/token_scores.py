"""What a reader thinks of each token of a text, and the answer spans that follow from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowqa_engine.language.segment import Span

MAX_ANSWER_TOKENS = 30
SPANS_KEPT = 2
_INSIDE_A_TOKEN = 10.0  # logits taken off a place where the reader could not have cut

# What must not be cut in half: a word, a number such as 9:30 or 555-0142, a code such as Tr0ub4dor&3 or COVID-19,
# an address.
_UNIT = re.compile(
    r"https?://\S*[\w/]|[\w.+-]+@[\w.-]*\w|(?:[^\W\d]*\d\w*[&#*!@$%_]+)+\w+"
    r"|[\w\u0301]+(?:(?:(?<=\d)[:.,/]|-)(?=\d)\w+)*"  # U+0301 is the Russian stress mark
)
_BRACKETS = {"(": ")", "«": "»", "“": "”"}


@dataclass(frozen=True)
class ScoredSpan:
    span: Span
    margin: float  # logits above those of "no answer"
    probability: float  # of it and the spans that overlap it, among the spans of this text
    exactness: float  # its own share of that


@dataclass(frozen=True)
class TokenScores:
    tokens: np.ndarray  # where each starts and ends, in order
    logits: np.ndarray  # of starting and of ending the answer, above those of "no answer"

    def moved(self, sources: Sequence[Span], targets: Sequence[Span]) -> "TokenScores":
        """The marks within `sources`, at their places in another text that has the same words at `targets`."""
        region = self._regions(sources)
        kept = region >= 0
        shifts = np.array([target[0] - source[0] for source, target in zip(sources, targets, strict=True)])
        return TokenScores(self.tokens[kept] + shifts[region[kept], None], self.logits[kept])

    def at(self, tokens: np.ndarray) -> np.ndarray:
        """The logits for another tokenizer's tokens."""
        ends = self.tokens[:, 1]
        first, last = ends[:-1].searchsorted(tokens[:, 0], "right"), ends[:-1].searchsorted(tokens[:, 1])
        inside = np.stack([np.diff(first, prepend=-1) == 0, np.diff(last, append=-1) == 0], axis=1)
        return np.stack([self.logits[first, 0], self.logits[last, 1]], axis=1) - _INSIDE_A_TOKEN * inside

    def averaged(self, other: "TokenScores") -> "TokenScores":
        """With another reader's marks, which cover these words and maybe more."""
        return replace(self, logits=(self.logits + other.at(self.tokens)) / 2)

    def promise(self, sentences: Sequence[Span]) -> list[float]:
        """How high each sentence's best mark is, from 0 up."""
        region, heights = self._regions(sentences), self.logits.max(1) - self.logits.min()
        return [float(heights[region == number].max(initial=0)) for number in range(len(sentences))]

    def best_spans(self, text: str, allowed: Sequence[Span]) -> list[ScoredSpan]:
        """The best spans that do not overlap. Each lies within one of the `allowed` spans."""
        region = self._regions(allowed)
        tokens, logits, region = self.tokens[region >= 0], self.logits[region >= 0], region[region >= 0]
        if not region.size:
            return []
        firsts = np.arange(len(tokens))[:, None]
        lasts = firsts + np.arange(MAX_ANSWER_TOKENS)
        valid = np.take(region, lasts, mode="clip") == region[firsts]
        margins = logits[firsts, 0] + np.take(logits[:, 1], lasts, mode="clip")
        margins[~valid | (lasts >= len(tokens))] = -np.inf
        weights = np.exp(margins - margins.max(), dtype=np.float64)
        found: list[ScoredSpan] = []
        while len(found) < SPANS_KEPT and np.isfinite(margin := margins.max()):
            first, length = divmod(int(margins.argmax()), MAX_ANSWER_TOKENS)
            span = _tidied(text, (int(tokens[first, 0]), int(tokens[first + length, 1])), allowed[region[first]])
            overlapping = (firsts <= first + length) & (lasts >= first) & np.isfinite(margins)
            if any(map(str.isalnum, text[slice(*span)])):
                weight = weights[overlapping].sum()
                found.append(ScoredSpan(span, float(margin), weight / weights.sum(), weights[first, length] / weight))
            margins[overlapping] = -np.inf
        return found

    def _regions(self, spans: Sequence[Span]) -> np.ndarray:
        """The number of the span that each token ends in, or -1."""
        region = np.full(len(self.tokens), -1)
        for number, (start, end) in enumerate(spans):
            region[(self.tokens[:, 1] > start) & (self.tokens[:, 1] <= end)] = number
        return region


def _tidied(text: str, span: Span, limits: Span) -> Span:
    """Without stray punctuation, and with whole words and closed brackets."""
    start, end = max(span[0], limits[0]), span[1]
    start += len(text[start:end]) - len(text[start:end].lstrip(" \n,;:"))
    end = start + len(text[start:end].rstrip(" \n,;:"))
    if end == limits[1]:
        end -= text[start:end].endswith(".")  # the sentence's full stop
    for unit in _UNIT.finditer(text, *limits):
        if unit.start() < start < unit.end():
            start = unit.start()
        if unit.start() < end < unit.end():
            end = unit.end()
    for opening, closing in _BRACKETS.items():
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        end += unclosed > 0 and text.startswith(closing, end, limits[1])
        start -= unclosed < 0 and text.endswith(opening, limits[0], start)
    return start, end
