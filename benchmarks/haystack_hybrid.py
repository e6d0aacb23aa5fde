"""Haystack's hybrid search behind the few calls of `Engine` and `Memory` that a scorer makes. It never refuses."""

import os
from datetime import UTC, datetime
from pathlib import Path

from knowqa_engine import Answer, Citation, Place
from knowqa_engine.settings import Settings

PIECE_WORDS, RETRIEVED, SHOWN = 80, 10, 3
# The encoder with its prefixes for a question and for a passage.
ENCODERS = {
    "en": ("intfloat/e5-small-v2", "query: ", "passage: "),
    "ru": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "", ""),
}


class HybridPeer:
    """BM25 and embeddings, a reranker and in English a reader: knowqa's models, without its adapters."""

    def __init__(self, language: str) -> None:
        os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
        self._language = language
        self._texts: dict[str, str] = {}

    def memory(self, name: str) -> "HybridPeer":
        return self

    def add_bytes(self, data: bytes, name: str) -> None:
        self._texts[name] = data.decode()

    def consolidate(self) -> None:
        from haystack import Document, Pipeline
        from haystack.components.joiners import DocumentJoiner
        from haystack.components.preprocessors import DocumentSplitter
        from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
        from haystack.document_stores.in_memory import InMemoryDocumentStore
        from haystack.document_stores.types import DuplicatePolicy
        from haystack_integrations.components.embedders import sentence_transformers as embedders
        from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker
        from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

        settings, (encoder, asking, telling) = Settings(), ENCODERS[self._language]
        documents = [
            Document(content=text, meta={"name": name, "title": Path(name).stem}) for name, text in self._texts.items()
        ]
        pieces = DocumentSplitter(split_by="word", split_length=PIECE_WORDS).run(documents)["documents"]
        embedder = embedders.SentenceTransformersDocumentEmbedder(
            model=encoder, prefix=telling, meta_fields_to_embed=["title"], progress_bar=False
        )
        embedder.warm_up()
        store = InMemoryDocumentStore(embedding_similarity_function="cosine")
        store.write_documents(embedder.run(pieces)["documents"], DuplicatePolicy.SKIP)

        reranker = settings.reranker if self._language == "en" else settings.reranker_ru
        self._pipeline = pipeline = Pipeline()
        pipeline.add_component("words", InMemoryBM25Retriever(store, top_k=RETRIEVED))
        pipeline.add_component(
            "encoder", embedders.SentenceTransformersTextEmbedder(model=encoder, prefix=asking, progress_bar=False)
        )
        pipeline.add_component("meaning", InMemoryEmbeddingRetriever(store, top_k=RETRIEVED))
        pipeline.add_component("joiner", DocumentJoiner())
        pipeline.add_component(
            "reranker",
            SentenceTransformersSimilarityRanker(model=reranker, top_k=SHOWN, meta_fields_to_embed=["title"]),
        )
        pipeline.connect("encoder.embedding", "meaning.query_embedding")
        for source, target in (("words", "joiner"), ("meaning", "joiner"), ("joiner", "reranker")):
            pipeline.connect(source, target)
        if self._language == "en":
            pipeline.add_component("reader", TransformersExtractiveReader(settings.reader_en, top_k=1, no_answer=False))
            pipeline.connect("reranker.documents", "reader.documents")
        pipeline.warm_up()

    def ask(self, question: str, asker: str | None = None) -> Answer:
        inputs = {"words": {"query": question}, "encoder": {"text": question}, "reranker": {"query": question}}
        inputs |= {"reader": {"query": question}} if self._language == "en" else {}
        result = self._pipeline.run(inputs, include_outputs_from={"reranker"})
        pieces, now = result["reranker"]["documents"], datetime.now(UTC)
        citations = tuple(Citation(each.content, each.meta["name"], Place(), None, now, 0) for each in pieces)
        spans = [each.data for each in result.get("reader", {}).get("answers", ())]
        return Answer(next(filter(None, spans), pieces[0].content), confidence=pieces[0].score, citations=citations)
