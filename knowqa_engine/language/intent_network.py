"""The small convolutional network that gives the chance of each intent, from a message's words, affixes and shapes."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru.forms import analyser
from knowqa_engine.language.tokens import token_spans

SHIPPED = Path(__file__).parent.parent / "assets" / "intent" / "intent.safetensors"
CLASSES = ("question", "statement", "small_talk")
LAYERS = 3

_EDGE, _BREAK = "<edge>", "<break>"
_RUSSIAN = re.compile(r"[а-я-]{1,30}")
_DIGIT = re.compile(r"\d")
_DRAWN_OUT = re.compile(r"([^0])\1{2,}|(0000)0+")
_RUN = re.compile(r"(.)\1+")


def words_of(message: str) -> list[str]:
    lines = [[line[a:b] for a, b in token_spans(line, 0, len(line))] for line in message.splitlines()]
    return framed([word for line in lines if line for word in (_BREAK, *line)][1:])


def framed(words: list[str]) -> list[str]:
    return [_EDGE, *words, _EDGE]


def features_of(word: str) -> list[str]:
    """The word itself comes first. The rest stand in for it when it is rare or mistyped."""
    form = _DRAWN_OUT.sub(r"\1\2", _DIGIT.sub("0", fold(word)))
    starts = (f"{form[:size]}~" for size in (3, 5) if len(form) >= size)
    ends = (f"~{form[-size:]}" for size in (1, 2, 3, 4) if len(form) > size)
    return [form, "shape " + _RUN.sub(r"\1", "".join(map(_kind, word))), *starts, *ends, *_grammar(form)]


def _grammar(form: str) -> list[str]:
    """A Russian word's likeliest part of speech and form, and all the parts of speech that it could be."""
    if not _RUSSIAN.fullmatch(form):
        return []
    tags = analyser().tag(form)
    parts = sorted({str(tag.POS) for tag in tags})
    return [f"is {tags[0].POS} {tags[0].mood} {tags[0].person} {tags[0].case}", f"may be {' '.join(parts)}"]


def _kind(char: str) -> str:
    if char.isalpha():
        return ("xX" if char.isascii() else "яЯ")[char.isupper()]
    return "0" if char.isdigit() else char if char.isascii() else "*"


@dataclass(frozen=True)
class IntentNetwork:
    rows: dict[str, int]
    weights: dict[str, np.ndarray]

    @classmethod
    def of(cls, weights: dict[str, np.ndarray]) -> "IntentNetwork":
        names = weights["features"].tobytes().decode().split("\n")
        return cls({name: row for row, name in enumerate(names)}, weights)

    def chances(self, message: str) -> np.ndarray:
        """Of each of `CLASSES`."""
        weights = self.weights
        rows = ([self.rows[each] for each in features_of(word) if each in self.rows] for word in words_of(message))
        states = np.array([weights["embeddings"][each].sum(axis=0, dtype=np.float32) for each in rows])
        states = self._dense("input", states * weights["scale"])
        for layer in range(LAYERS):
            edge = np.zeros_like(states[:1])
            padded = np.vstack([edge, states, edge])
            states += np.maximum(self._dense(f"layers.{layer}", np.hstack([padded[:-2], states, padded[2:]])), 0)
        pooled = np.concatenate([states.max(axis=0), states[0], states[-1]])
        logits = self._dense("output", np.maximum(self._dense("hidden", pooled), 0))
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()

    def _dense(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


@cache
def shipped() -> IntentNetwork:
    return IntentNetwork.of(load_file(SHIPPED))
