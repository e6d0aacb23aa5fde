"""Text to Universal Dependencies sentences, through Stanza."""

import hashlib
import re
import threading
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.language.tokens import token_spans
from knowqa_engine.language.ud import Sentence, Word

COMPACT = Path(__file__).parent.parent / "assets" / "parser"

# Arc scores take memory in the square of a sentence's length, so a longer one is parsed in pieces.
MAX_WORDS = 150
_SENTENCES_AT_ONCE = 512
_BATCH_WORDS = 1000

_CYRILLIC = re.compile(r"(?<!\S)\W*[а-яё]", re.IGNORECASE)
_LATIN = re.compile(r"(?<!\S)\W*[a-z]", re.IGNORECASE)
_PLAIN_QUOTES = str.maketrans("’‘“”ёЁ", "''\"\"еЕ")

Analysis = tuple[str, str, tuple[str, ...], int, str]


def language_of(text: str) -> str:
    """By script, leaning to Russian: it often holds Latin names and codes, and English seldom holds Cyrillic."""
    return "ru" if 2 * len(_CYRILLIC.findall(text)) >= max(1, len(_LATIN.findall(text))) else "en"


class Parser:
    """`models` is "compact" (shipped), "official" (Stanza's packages, downloaded once) or a Stanza model folder."""

    def __init__(self, models: str = "compact", device: str = "cpu") -> None:
        self._models = models
        self._device = device
        self._folder = {"compact": COMPACT, "official": None}.get(models, Path(models).expanduser())
        self._loaded: dict[str, Any] = {}
        self._lock = threading.Lock()

    @cached_property
    def version(self) -> str:
        """Changes when the weights do. Reading it loads no model."""
        if self._folder is None:
            return f"official-{version('stanza')}"
        digest = hashlib.sha256()
        for path in sorted(self._folder.glob("*/*/*.pt")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"{'compact' if self._folder == COMPACT else 'folder'}-{digest.hexdigest()[:12]}"

    def load(self, language: str) -> None:
        if language not in self._loaded:
            with self._lock:
                if language not in self._loaded:
                    self._loaded[language] = self._load(language)

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """The sentences of each text."""
        parsed: list[list[Sentence]] = [[] for _ in texts]
        waiting: dict[str, list[tuple[int, list[Span]]]] = {}
        for index, text in enumerate(texts):
            language = language_of(text)
            for sentence in sentence_spans(text):
                spans = token_spans(text, *sentence)
                for first in range(0, len(spans), MAX_WORDS):
                    waiting.setdefault(language, []).append((index, spans[first : first + MAX_WORDS]))
        for language, pieces in waiting.items():
            forms = [[texts[index][start:end] for start, end in spans] for index, spans in pieces]
            for (index, spans), analyses in zip(pieces, self.analyse(forms, language), strict=True):
                text, start, end = texts[index], spans[0][0], spans[-1][1]
                words = tuple(
                    Word(position, text[slice(*span)], *analysis, *span)
                    for position, (span, analysis) in enumerate(zip(spans, analyses, strict=True))
                )
                parsed[index].append(Sentence(text[start:end], start, end, language, words))
        return parsed

    def analyse(self, sentences: Sequence[Sequence[str]], language: str) -> list[list[Analysis]]:
        """The lemma, tag, features, head and relation of each word of sentences that are split into words already."""
        self.load(language)
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        analyses: list[list[Analysis]] = [[] for _ in sentences]
        for first in range(0, len(order), _SENTENCES_AT_ONCE):
            chunk = order[first : first + _SENTENCES_AT_ONCE]
            # Taken for a chunk, so that a long document does not hold up a told fact.
            with self._lock:
                for index, words in zip(chunk, self._run([sentences[i] for i in chunk], language), strict=True):
                    analyses[index] = words
        return analyses

    def _run(self, sentences: list[Sequence[str]], language: str) -> list[list[Analysis]]:
        from stanza import Document

        lemmas = {form: lemma(form) for form in {form for sentence in sentences for form in sentence}}
        rows = [
            [{"id": i, "text": form.translate(_PLAIN_QUOTES), "lemma": lemmas[form]} for i, form in enumerate(forms, 1)]
            for forms in sentences
        ]
        document = self._loaded[language](Document(rows), processors=["pos", "depparse"])
        return [
            [
                (
                    lemmas[form],
                    word.upos,
                    tuple(word.feats.split("|")) if word.feats else (),
                    word.head - 1,
                    word.deprel,
                )
                for form, word in zip(forms, sentence.words, strict=True)
            ]
            for forms, sentence in zip(sentences, document.sentences, strict=True)
        ]

    def _load(self, language: str) -> Any:
        try:
            import stanza

            source: dict[str, Any] = {"download_method": "reuse_resources"}
            if self._folder is not None:
                source = {"dir": str(self._folder), "download_method": None}
            return stanza.Pipeline(
                language,
                processors="tokenize,pos,depparse",
                tokenize_pretokenized=True,
                # The lemmas are ours, so Stanza's lemmatizer is not needed.
                depparse_pretagged=True,
                depparse_batch_size=_BATCH_WORDS,
                device=self._device,
                logging_level="ERROR",
                **source,
            )
        except Exception as error:
            raise ModelUnavailable(
                f"The {language} parser could not be loaded from {self._models!r}: {error}. "
                'Choose "compact", "official" (needs the network once) or a Stanza model folder with resources.json.'
            ) from error
