"""A cross-encoder's second opinion on whether a text answers a question."""

from collections.abc import Callable

from knowqa_engine.transformer.loading import Transformer


class Reranker:
    def __init__(self, load: Callable[[], Transformer]) -> None:
        self._load = load

    def score(self, question: str, text: str) -> float:
        """A logit: above 0 is relevant."""
        transformer = self._load()
        return float(transformer.run(transformer.tokenizer.encode(question, text))[-1])
