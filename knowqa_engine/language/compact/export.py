"""Turns one language's compact Stanza checkpoints into ONNX graphs. `training/parser_network.py` has the network."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from knowqa_engine.onnx_graph import Graph

Weights = Mapping[str, np.ndarray]

_RESERVED = 4  # ids at the start of each Stanza vocabulary


def export(folder: Path) -> dict[str, bytes]:
    """The two graphs and their vocabularies. The tagger's embeddings are the parser's, so they are computed once."""
    tagger, _ = _checkpoint(folder / "pos" / "compact.pt")
    parser, stanza = _checkpoint(folder / "depparse" / "compact.pt")
    vocabulary = {name: stanza[name]["_id2unit"] for name in ("char", "word", "lemma", "upos", "feats")}
    vocabulary["deprel"] = stanza["deprel"]["_id2unit"][_RESERVED:]
    return {
        "spelling.onnx": _spelling(parser),
        "syntax.onnx": _syntax(tagger, parser, features=len(vocabulary["feats"])),
        "vocabulary.json": json.dumps(vocabulary).encode(),
    }


def _checkpoint(path: Path) -> tuple[Weights, dict[str, Any]]:
    saved = torch.load(path, weights_only=True)
    return {name: weight.float().numpy() for name, weight in saved["model"].items()}, saved["vocab"]


def _linear(graph: Graph, states: str, weights: Weights, layer: str) -> str:
    return graph("Add", graph("MatMul", states, weights[f"{layer}.weight"].T), weights[f"{layer}.bias"])


def _spelling(weights: Weights) -> bytes:
    """Words of one length, to a vector each."""
    graph = Graph()
    letters = graph("Gather", weights["charmodel.char_emb.weight"], "chars")
    states = _lstm(graph, letters, weights, "charmodel.charlstm", directions=[""])
    attention = graph("Sigmoid", graph("MatMul", states, weights["charmodel.char_attn.weight"].T))
    summed = graph("ReduceSum<keepdims = 0>", graph("Mul", states, attention), [0])
    graph("MatMul", summed, weights["trans_char.weight"].T, name="spellings")
    return graph.model("(int64[C, N] chars) => (float[N, S] spellings)").SerializeToString()


def _syntax(tagger: Weights, parser: Weights, features: int) -> bytes:
    """A padded batch, time first. The parser reads the root symbol that starts each sentence; the tagger does not."""
    graph = Graph()
    words, lemmas = (graph("Gather", parser[f"{name}_emb.weight"], f"{name}s") for name in ("word", "lemma"))

    states = graph("Slice", graph("Concat<axis = 2>", words, "spellings"), [1], [2**31])
    states = _highway(graph, states, graph("Sub", "lengths", np.ones(1, np.int32)), tagger, "taggerlstm")
    hidden = graph("Relu", _linear(graph, states, tagger, "upos_hid"))
    heads = ["upos_clf", *(f"tag_clf.feats.{number}" for number in range(features))]
    tags = [graph("ArgMax<axis = 2>", _linear(graph, hidden, tagger, head)) for head in heads]
    graph("Transpose<perm = [1, 0, 2]>", graph("Concat<axis = 2>", *tags), name="tags")

    states = _highway(graph, graph("Concat<axis = 2>", words, lemmas, "spellings"), "lengths", parser, "parserlstm")
    states = graph("Transpose<perm = [1, 0, 2]>", states)
    graph("Squeeze", _biaffine(graph, states, parser, "unlabeled"), [2], name="arcs")
    graph("ArgMax<axis = 2, keepdims = 0>", _biaffine(graph, states, parser, "deprel"), name="relations")
    return graph.model(
        "(int64[T, N] words, int64[T, N] lemmas, float[T, N, S] spellings, int32[N] lengths) "
        "=> (int64[N, U, K] tags, float[N, T, T] arcs, int64[N, T, T] relations)"
    ).SerializeToString()


def _highway(graph: Graph, states: str, lengths: str, weights: Weights, stack: str) -> str:
    starts = [weights[f"{stack}_{part}_init"] for part in "hc"]
    per_sentence = graph("Concat<axis = 0>", [1], graph("Shape", lengths), [1])
    for layer in range(len(starts[0]) // 2):
        start = [graph("Expand", each[2 * layer : 2 * layer + 2], per_sentence) for each in starts]
        read = _lstm(graph, states, weights, f"{stack}.lstm.{layer}", ["", "_reverse"], lengths, *start)
        gate = graph("Sigmoid", _linear(graph, states, weights, f"{stack}.gate.{layer}"))
        carried = graph("Tanh", _linear(graph, states, weights, f"{stack}.highway.{layer}"))
        states = graph("Add", read, graph("Mul", gate, carried))
    return states


def _lstm(graph: Graph, states: str, weights: Weights, layer: str, directions: list[str], *optional: str) -> str:
    def gates(part: str) -> np.ndarray:
        """Torch's order is input, forget, cell, output; ONNX's is input, output, forget, cell."""
        stacked = np.stack([weights[f"{layer}.lstm.{part}_l0{direction}"] for direction in directions])
        return np.concatenate([np.split(stacked, 4, axis=1)[gate] for gate in (0, 3, 1, 2)], axis=1)

    recurrent, bias = gates("weight_hh"), np.concatenate([gates("bias_ih"), gates("bias_hh")], axis=1)
    direction = "bidirectional" if len(directions) == 2 else "forward"
    operator = f'LSTM<hidden_size = {recurrent.shape[2]}, direction = "{direction}">'
    read = graph(operator, states, gates("weight_ih"), recurrent, bias, *optional)
    return graph("Reshape", graph("Transpose<perm = [0, 2, 1, 3]>", read), [0, 0, -1])


def _biaffine(graph: Graph, states: str, weights: Weights, scorer: str) -> str:
    """Scores by sentence, dependent, label and head."""
    dependents, heads = (
        graph("Pad", graph("Relu", _linear(graph, states, weights, f"{scorer}.{end}")), [0] * 5 + [1], np.ones((), "f"))
        for end in ("W1", "W2")
    )
    bilinear = weights[f"{scorer}.scorer.W_bilin.weight"].copy()
    bilinear[-1, -1] += weights[f"{scorer}.scorer.W_bilin.bias"]  # both ends finish with a 1
    size, _, labels = bilinear.shape
    halfway = graph("MatMul", dependents, bilinear.transpose(0, 2, 1).reshape(size, -1))
    scores = graph("MatMul", graph("Reshape", halfway, [0, -1, size]), graph("Transpose<perm = [0, 2, 1]>", heads))
    return graph("Reshape", scores, graph("Concat<axis = 0>", graph("Shape<end = 2>", states), [labels, -1]))
