"""A cross-encoder's second opinion on whether a text answers a question."""

from knowqa_engine.transformer.loading import Transformer


class Reranker:
    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer

    def score(self, question: str, text: str) -> float:
        """A logit: above 0 is relevant."""
        return float(self._transformer.run(self._transformer.tokenizer.encode(question, text))[-1])
