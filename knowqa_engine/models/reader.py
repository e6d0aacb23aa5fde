"""The extractive reader: f_answer of equation 5, for running text."""

import numpy as np

from knowqa_engine.models.loading import Transformer
from knowqa_engine.models.token_scores import TokenScores


def read(reader: Transformer, question: str, text: str) -> TokenScores:
    """A text too long for the model is read in windows that overlap, and a token keeps its higher scores."""
    encoding = reader.tokenizer.encode(question, text)
    offsets, scores = [], []
    for window in (encoding, *encoding.overflowing):
        spans, logits = np.array(window.offsets), reader.run(window)
        in_text = (np.array(window.sequence_ids) == 1) & (spans[:, 1] > spans[:, 0])
        offsets.append(spans[in_text])
        scores.append(logits[in_text] - logits[0])
    if len(scores) == 1:
        return TokenScores(offsets[0], scores[0])
    tokens, places = np.unique(np.concatenate(offsets), axis=0, return_inverse=True)
    highest = np.full(tokens.shape, -np.inf, np.float32)
    np.maximum.at(highest, places, np.concatenate(scores))
    return TokenScores(tokens, highest)
