"""The extractive reader: f_answer of equation 5, for running text."""

import re
from dataclasses import dataclass

import numpy as np
from tokenizers import Encoding

from knowqa_engine.language.segment import Span
from knowqa_engine.transformer.loading import Transformer

MAX_ANSWER_TOKENS = 30
SPANS_KEPT = 2

# What must not be cut in half: a word, a number such as 9:30 or 555-0142, a code such as Tr0ub4dor&3, an address.
_UNIT = re.compile(
    r"https?://\S*[\w/]|[\w.+-]+@[\w.-]*\w|(?:[^\W\d]*\d\w*[&#*!@$%_]+)+\w+"
    r"|[\w\u0301]+(?:(?<=\d)[-:.,/](?=\d)\w+)*"  # U+0301 is the Russian stress mark
)


@dataclass(frozen=True)
class ScoredSpan:
    span: Span
    margin: float  # logits above those of "no answer"
    probability: float  # among the spans of this reading


class Reader:
    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer

    def read(self, question: str, text: str, allowed: list[Span]) -> list[ScoredSpan]:
        """The best spans of `text` that do not overlap. Each lies within one of the `allowed` spans."""
        encoding = self._transformer.tokenizer.encode(question, text)
        found = [span for part in (encoding, *encoding.overflowing) for span in self._best_spans(part, text, allowed)]
        return sorted(found, key=lambda scored: -scored.margin)[:SPANS_KEPT]

    def _best_spans(self, encoding: Encoding, text: str, allowed: list[Span]) -> list[ScoredSpan]:
        offsets = np.array(encoding.offsets)
        in_text = np.array([sequence == 1 for sequence in encoding.sequence_ids]) & (offsets[:, 1] > offsets[:, 0])
        region = np.full(len(offsets), -1)
        for number, (start, end) in enumerate(allowed):
            region[in_text & (offsets[:, 1] > start) & (offsets[:, 1] <= end)] = number
        tokens = np.flatnonzero(region >= 0)
        if not tokens.size:
            return []
        logits = self._transformer.run(encoding)
        length = tokens[None, :] - tokens[:, None]
        valid = (length >= 0) & (length < MAX_ANSWER_TOKENS) & (region[tokens, None] == region[None, tokens])
        margins = np.where(valid, logits[tokens, 0][:, None] + logits[tokens, 1][None, :] - logits[0].sum(), -np.inf)
        best = margins.max()
        total = np.exp(margins - best).sum()
        found: list[ScoredSpan] = []
        while len(found) < SPANS_KEPT and np.isfinite(margin := margins.max()):
            first, last = divmod(int(margins.argmax()), len(tokens))
            limits = allowed[region[tokens[first]]]
            span = _whole_units(text, (int(offsets[tokens[first], 0]), int(offsets[tokens[last], 1])), limits)
            overlapping = margins[: last + 1, first:]
            if any(map(str.isalnum, text[slice(*span)])):
                found.append(ScoredSpan(span, float(margin), float(np.exp(overlapping - best).sum() / total)))
            overlapping[:] = -np.inf
        return found


def _whole_units(text: str, span: Span, limits: Span) -> Span:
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
    return start, end
