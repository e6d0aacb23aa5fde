"""The encoders that turn a question or a piece into a vector of its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowqa_engine.language.vectors import unit
from knowqa_engine.models.catalogue import encoder_spec
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.pieces import Piece

STORED = np.dtype("<f2")


@dataclass(frozen=True)
class Encoder:
    """Of the texts in one language. The Russian one is multilingual."""

    models: Models
    language: str

    def question(self, text: str) -> np.ndarray:
        return self.encode([text], is_passage=False)[0]

    def pieces(self, pieces: Sequence[Piece]) -> np.ndarray:
        """As they are stored, so that a vector made on the spot equals the one that consolidation makes."""
        return self.encode([each.lead + each.text for each in pieces], is_passage=True).astype(STORED)

    def encode(self, texts: Sequence[str], is_passage: bool) -> np.ndarray:
        spec = encoder_spec(self.models.settings, self.language)
        transformer, prefix = self.models.transformer(spec), prefixes(spec.name)[is_passage]
        encodings = transformer.tokenizer.encode_batch_fast([prefix + text for text in texts])
        return unit(np.array(transformer.run_all(encodings)))


def prefixes(model: str) -> tuple[str, str]:
    """What the E5 family is trained to find before a question and before a passage."""
    return ("query: ", "passage: ") if "e5-" in model else ("", "")
