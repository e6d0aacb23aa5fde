"""A cross-encoder's opinion on whether a text answers a question."""

from collections.abc import Iterable

from knowqa_engine.models.catalogue import reranker_spec
from knowqa_engine.models.registry import Models


def relevance(models: Models, language: str, question: str, texts: Iterable[str]) -> list[float]:
    """A logit for each text."""
    transformer = models.transformer(reranker_spec(models.settings, language))
    encodings = transformer.tokenizer.encode_batch_fast([(question, text) for text in texts])
    return [float(logits[-1]) for logits in transformer.run_all(encodings)]
