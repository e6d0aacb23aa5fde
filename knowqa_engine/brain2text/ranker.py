"""A small recurrent network that says which phrase of the chosen sentences fills the question's missing role."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knowqa_engine.brain2text.features import MAX_WORDS, TAGS, Scene

WIDTH = 96
IMPOSSIBLE = -1e4
_HALF = WIDTH // 2


class Ranker:
    """In NumPy, since torch takes longer to import than a hundred answers take. Training has its twin in torch."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = dict(weights)
        self._lstms = {name: _Lstm(weights, name) for name in ("first", "second")}

    def probabilities(self, scene: Scene) -> np.ndarray:
        """Of each candidate, by first word and length, and last that there is no answer."""
        asked = self._linear("asked.2", self._linear("asked.0", scene.asked).clip(0))
        gate, shift, lengths = np.split(asked, [WIDTH, 2 * WIDTH])
        present = scene.tags.any(1, keepdims=True)
        tags = np.zeros((len(scene.tags), TAGS), np.float32)
        np.put_along_axis(tags, scene.tags, 1, 1)
        words = self._linear("values", scene.values) + tags @ self.weights["tags"]
        words += 3 * scene.vectors @ self.weights["vectors.weight"].T
        states = (words * (1 + gate) + shift).clip(0) * present
        states += self._lstms["first"](states)
        children = (scene.parents == np.arange(len(states))[:, None]) @ (states * present)
        states += self._linear("tree", np.hstack([states, states[scene.parents], children / 2])).clip(0)
        states += self._lstms["second"](states * present)

        scores = self._linear("scores", states)
        ends, insides = (sliding_window_view(np.pad(scores[:, k], (0, MAX_WORDS - 1)), MAX_WORDS) for k in (1, 2))
        spans = scores[:, :1] + ends + insides.cumsum(1) / 2 + lengths + scores[:, 3:][scene.heads, scene.shapes]
        nothing = self._linear("nothing", (states * present).max(0))
        logits = np.append(np.where(scene.shapes > 0, spans, IMPOSSIBLE), nothing)
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


class _Lstm:
    """Torch's bidirectional LSTM. The two directions step together, the second over the words reversed."""

    def __init__(self, weights: Mapping[str, np.ndarray], name: str) -> None:
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
        scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), _HALF)

        def both(part: str) -> np.ndarray:
            return np.stack([np.atleast_2d(weights[f"{name}.{part}_l0{way}"].T) for way in ("", "_reverse")]) * scale

        self._input, self._recurrent = both("weight_ih"), both("weight_hh")
        self._bias = both("bias_ih") + both("bias_hh")

    def __call__(self, words: np.ndarray) -> np.ndarray:
        hidden = cell = np.zeros((2, 1, _HALF), np.float32)
        states = []
        for given in (np.stack([words, words[::-1]]) @ self._input + self._bias).swapaxes(0, 1)[:, :, None]:
            squashed = np.tanh(given + hidden @ self._recurrent)
            gates = 0.5 * squashed + 0.5
            cell = gates[..., _HALF:WIDTH] * cell + gates[..., :_HALF] * squashed[..., WIDTH:-_HALF]
            states.append(hidden := gates[..., -_HALF:] * np.tanh(cell))
        forward, backward = np.concatenate(states, 1)
        return np.hstack([forward, backward[::-1]])
