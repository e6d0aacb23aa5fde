"""Runs one language's tagger and parser, which are converted on first use and kept in the cache folder."""

import json
import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from knowqa_engine.language.compact.decoding import best_tree
from knowqa_engine.language.ud import Analysis
from knowqa_engine.pacing import give_way

EXPORT_FORMAT = 1  # raise it when `export` writes something else
_UNKNOWN, _EMPTY, _ROOT = 1, 2, 3  # in every Stanza vocabulary
# Each run takes about ten milliseconds, which is as long as a question can be held up.
_BATCH_WORDS = 200
_BATCH_LETTERS = 2000

log = logging.getLogger(__name__)


class CompactNetwork:
    """Safe to share between threads."""

    def __init__(self, checkpoints: Path, cached: Path) -> None:
        files = _converted(checkpoints, cached)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for questions
        options.log_severity_level = 3
        self._spelling, self._syntax = (
            onnxruntime.InferenceSession(files[name], options, ["CPUExecutionProvider"])
            for name in ("spelling.onnx", "syntax.onnx")
        )
        vocabulary = json.loads(files["vocabulary.json"])
        self._chars, self._words, self._lemmas = (
            {unit: id for id, unit in enumerate(vocabulary[name])} for name in ("char", "word", "lemma")
        )
        self._upos = vocabulary["upos"]
        self._feats = [[f"{name}={value}" for value in values] for name, values in vocabulary["feats"].items()]
        self._relations = vocabulary["deprel"]

    def analyse(self, sentences: Sequence[Sequence[tuple[str, str]]]) -> Iterator[list[Analysis]]:
        """Sentences are (form, lemma) pairs, and come shortest first."""
        rows, spellings = self._spell({form for sentence in sentences for form, _ in sentence})
        for batch in _batches(sentences):
            give_way()
            ids = np.zeros((len(batch[-1]) + 1, len(batch), 3), np.int64)
            for column, sentence in enumerate(batch):
                ids[: len(sentence) + 1, column] = [(_ROOT, _ROOT, 0)] + [
                    (self._words.get(form.lower(), _UNKNOWN), self._lemmas.get(lemma, _UNKNOWN), rows[form])
                    for form, lemma in sentence
                ]
            lengths = np.array([len(sentence) + 1 for sentence in batch], np.int32)
            inputs = {"words": ids[..., 0], "lemmas": ids[..., 1], "spellings": spellings[ids[..., 2]]}
            outputs = self._syntax.run(None, inputs | {"lengths": lengths})
            for sentence, end, tags, arcs, relations in zip(batch, lengths, *outputs, strict=True):
                words = zip(sentence, tags.tolist(), best_tree(arcs[:end, :end])[1:].tolist(), strict=False)
                yield [
                    (lemma, self._upos[upos], self._features(feats), head - 1, self._relations[relations[word, head]])
                    for word, ((_, lemma), (upos, *feats), head) in enumerate(words, 1)
                ]

    def _features(self, ids: Sequence[int]) -> tuple[str, ...]:
        return tuple(values[id] for values, id in zip(self._feats, ids, strict=True) if id != _EMPTY)

    def _spell(self, forms: set[str]) -> tuple[dict[str, int], np.ndarray]:
        """The row of each form, and the vectors. Row 0 is the root symbol's."""
        ordered = sorted(forms, key=len)
        spelled = [[_ROOT], *([self._chars.get(char, _UNKNOWN) for char in form] for form in ordered)]
        vectors = []
        for length, group in groupby(spelled, len):
            chars, size = np.array(list(group), np.int64), _BATCH_LETTERS // length + 1
            for first in range(0, len(chars), size):
                give_way()
                vectors += self._spelling.run(None, {"chars": chars[first : first + size].T})
        return {form: row for row, form in enumerate(ordered, 1)}, np.concatenate(vectors)


def _batches(sentences: Sequence[Sequence[tuple[str, str]]]) -> Iterator[Sequence[Sequence[tuple[str, str]]]]:
    first = 0
    for end in range(1, len(sentences) + 1):
        if end == len(sentences) or (end + 1 - first) * len(sentences[end]) > _BATCH_WORDS:
            yield sentences[first:end]
            first = end


def _converted(checkpoints: Path, cached: Path) -> Mapping[str, Any]:
    """Each file's bytes, or a network's path: ONNX Runtime would keep a copy of its bytes."""
    if cached.is_dir():
        return {path.name: path if path.suffix == ".onnx" else path.read_bytes() for path in cached.iterdir()}
    from knowqa_engine.language.compact.export import export

    files = export(checkpoints)
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            (draft := Path(scratch, "model")).mkdir()
            for name, content in files.items():
                (draft / name).write_bytes(content)
            draft.rename(cached)
    except OSError as error:  # the folder is read-only, or another process was first
        log.info("The converted parser was not kept: %s", error)
    return files
