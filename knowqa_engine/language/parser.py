"""Text to Universal Dependencies sentences, with Stanza's models."""

import hashlib
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.detection import language_of
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.language.tokens import token_spans
from knowqa_engine.language.ud import Analysis, Sentence, Word
from knowqa_engine.pacing import give_way
from knowqa_engine.settings import Settings

COMPACT = Path(__file__).parent.parent / "assets" / "parser"

# Arc scores take memory in the square of a sentence's length, so a longer one is parsed in pieces.
MAX_WORDS = 150

_PLAIN_QUOTES = str.maketrans("’‘“”ёЁ", "''\"\"еЕ")
_REPEATED_STOP = re.compile(r"^([?!])[?!]+$")


class Network(Protocol):
    def analyse(self, sentences: Sequence[Sequence[tuple[str, str]]]) -> Iterator[list[Analysis]]: ...


class Parser:
    """`models` is "compact" (shipped), "official" (Stanza's packages, downloaded once) or a Stanza model folder.

    The compact models run on the processor whatever the `device`, and are kept converted in `cache_dir`.
    """

    def __init__(self, models: str = "compact", device: str = "cpu", cache_dir: Path | None = None) -> None:
        self._models = models
        self._device = device
        self._cache_dir = cache_dir or Settings().cache_dir
        self._folder = {"compact": COMPACT, "official": None}.get(models, Path(models).expanduser())
        self._loaded: dict[str, Network] = {}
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
            give_way()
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
                give_way()
                parsed[index].append(Sentence(text[start:end], start, end, language, words))
        return parsed

    def analyse(self, sentences: Sequence[Sequence[str]], language: str) -> list[list[Analysis]]:
        """The lemma, tag, features, head and relation of each word of sentences that are split into words already."""
        self.load(language)
        read: dict[str, tuple[str, str]] = {}
        for sentence in sentences:
            give_way()
            read |= {form: (_plain(form), lemma(form)) for form in sentence if form not in read}
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        results = self._loaded[language].analyse([[read[form] for form in sentences[index]] for index in order])
        analyses = dict(zip(order, results, strict=True))
        return [analyses[index] for index in range(len(sentences))]

    def _load(self, language: str) -> Network:
        try:
            if self._models == "compact":
                from knowqa_engine.language.compact.network import EXPORT_FORMAT, CompactNetwork

                cached = self._cache_dir / "models" / f"parser-{language}-{self.version}-{EXPORT_FORMAT}"
                return CompactNetwork(COMPACT / language, cached)
            from knowqa_engine.language.pipeline import StanzaNetwork

            return StanzaNetwork(language, self._folder, self._device)
        except Exception as error:
            raise ModelUnavailable(
                f"The {language} parser could not be loaded from {self._models!r}: {error}. "
                'Choose "compact", "official" (needs the network once) or a Stanza model folder with resources.json. '
                f"If {self._cache_dir} is damaged, delete it."
            ) from error


def _plain(form: str) -> str:
    """As the models saw it in training."""
    return _REPEATED_STOP.sub(r"\1", form.translate(_PLAIN_QUOTES))
