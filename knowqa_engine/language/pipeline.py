"""Runs one language's tagger and parser in Stanza itself: its official packages, or a folder of models."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import stanza

from knowqa_engine.language.ud import Analysis
from knowqa_engine.pacing import give_way

_SENTENCES_AT_ONCE = 64
_BATCH_WORDS = 1000


class StanzaNetwork:
    """Safe to share between threads. With no folder, the official packages are downloaded once."""

    def __init__(self, language: str, folder: Path | None, device: str) -> None:
        source = {"dir": str(folder), "download_method": None} if folder else {"download_method": "reuse_resources"}
        self._lock = threading.Lock()
        self._pipeline = stanza.Pipeline(
            language,
            processors="tokenize,pos,depparse",
            tokenize_pretokenized=True,
            # The lemmas are ours, so Stanza's lemmatizer is not needed.
            depparse_pretagged=True,
            depparse_batch_size=_BATCH_WORDS,
            device=device,
            logging_level="ERROR",
            **source,
        )

    def analyse(self, sentences: Sequence[Sequence[tuple[str, str]]]) -> Iterator[list[Analysis]]:
        """Sentences are (form, lemma) pairs, and come shortest first."""
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            give_way()
            chunk = sentences[first : first + _SENTENCES_AT_ONCE]
            rows = [[{"id": i, "text": form, "lemma": lemma} for i, (form, lemma) in enumerate(s, 1)] for s in chunk]
            with self._lock:  # for one chunk, so that a long document does not hold up a told fact
                document = self._pipeline(stanza.Document(rows), processors=["pos", "depparse"])
            for given, sentence in zip(chunk, document.sentences, strict=True):
                yield [
                    (lemma, word.upos, tuple(word.feats.split("|")) if word.feats else (), word.head - 1, word.deprel)
                    for (_, lemma), word in zip(given, sentence.words, strict=True)
                ]
