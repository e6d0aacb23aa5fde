"""A cross-encoder's second opinion on whether a text answers a question."""

from collections.abc import Callable, Iterable

from knowqa_engine.models.loading import Transformer


class Reranker:
    def __init__(self, load: Callable[[], Transformer]) -> None:
        self._load = load

    def scores(self, question: str, texts: Iterable[str]) -> list[float]:
        """A logit for each text: above 0 is relevant."""
        transformer = self._load()
        encodings = [transformer.tokenizer.encode(question, text) for text in texts]
        return [float(logits[-1]) for logits in transformer.run_all(encodings)]
