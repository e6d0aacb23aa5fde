"""The extractive reader: f_answer of equation 5, for running text."""

from collections.abc import Callable, Sequence

import numpy as np

from knowqa_engine.language.segment import Span
from knowqa_engine.models.loading import Transformer
from knowqa_engine.models.token_scores import ScoredSpan, TokenScores


class Reader:
    def __init__(self, load: Callable[[], Transformer]) -> None:
        self._load = load

    def read(self, question: str, text: str, allowed: Sequence[Span]) -> list[ScoredSpan]:
        return self.mark(question, text).best_spans(text, allowed)

    def mark(self, question: str, text: str) -> TokenScores:
        """A text too long for the model is read in windows that overlap, and a token keeps its higher marks."""
        transformer = self._load()
        encoding = transformer.tokenizer.encode(question, text)
        offsets, marks = [], []
        for window in (encoding, *encoding.overflowing):
            spans, logits = np.array(window.offsets), transformer.run(window)
            in_text = (np.array(window.sequence_ids) == 1) & (spans[:, 1] > spans[:, 0])
            offsets.append(spans[in_text])
            marks.append(logits[in_text] - logits[0])
        if len(marks) == 1:
            return TokenScores(offsets[0], marks[0])
        tokens, places = np.unique(np.concatenate(offsets), axis=0, return_inverse=True)
        highest = np.full(tokens.shape, -np.inf, np.float32)
        np.maximum.at(highest, places, np.concatenate(marks))
        return TokenScores(tokens, highest)
