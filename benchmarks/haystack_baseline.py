"""Haystack's extractive pipeline: BM25 over paragraphs, then the reader that knowqa uses."""

import os
from collections.abc import Callable, Sequence

from knowqa_engine.training.squad import Article


def haystack_asker(articles: Sequence[Article], model: str, top_k: int = 3) -> Callable[[str], str | None]:
    """Haystack never refuses here, which gives it its best F1."""
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    from haystack import Document, Pipeline
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
    from haystack.document_stores.in_memory import InMemoryDocumentStore
    from haystack.document_stores.types import DuplicatePolicy
    from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

    store = InMemoryDocumentStore()
    store.write_documents([Document(content=p.text) for a in articles for p in a.paragraphs], DuplicatePolicy.SKIP)
    pipeline = Pipeline()
    pipeline.add_component("retriever", InMemoryBM25Retriever(store, top_k=top_k))
    pipeline.add_component("reader", TransformersExtractiveReader(model, top_k=1, no_answer=False))
    pipeline.connect("retriever.documents", "reader.documents")
    pipeline.warm_up()

    def ask(question: str) -> str | None:
        answers = pipeline.run({"retriever": {"query": question}, "reader": {"query": question}})["reader"]["answers"]
        return answers[0].data if answers else None

    return ask
