"""Writes BERT, RoBERTa and DeBERTa as int8 ONNX graphs, with no operator that a lone text can do without."""

from typing import Any

import numpy as np
import onnx
import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from knowqa_engine.models.loading import MAX_TOKENS
from knowqa_engine.models.network import Network
from knowqa_engine.models.quantising import Factors, in_bytes
from knowqa_engine.onnx_graph import Graph

# Seven-bit weights cannot overflow on processors without VNNI, so all give the same answers.
_LARGEST_WEIGHT = 63
_END = 2**31
# What DeBERTa's third version has, of the many things that its configuration allows.
_DEBERTA = {
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "type_vocab_size": 0,
    "pooler_hidden_act": "gelu",
}


def can_write(config: Any) -> bool:
    if config.model_type == "deberta-v2":
        return (
            all(getattr(config, name, None) == value for name, value in _DEBERTA.items())
            and config.hidden_act == "gelu"
            and set(config.pos_att_type) == {"c2p", "p2c"}
            and getattr(config, "position_buckets", 0) > 0
            and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
            and not getattr(config, "conv_kernel_size", 0)
        )
    is_bert = config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")
    return is_bert and config.hidden_act == "gelu" and not config.is_decoder


@torch.no_grad()
def written(network: Network, factors: Factors) -> onnx.ModelProto:
    """Like `Network.forward`, for one text's embeddings."""
    model: Any = network.model
    writer = (_Deberta if model.config.model_type == "deberta-v2" else _Bert)(model, factors)
    graph, layers = writer.graph, model.base_model.encoder.layer
    states = writer.embedded(graph("Squeeze", "words", [0]))
    for layer in layers:
        ends_in_first = layer is layers[-1] and (network.task == "relevance" or network.first_token_only)
        states = writer.layer(layer, states, ends_in_first)
    if network.task == "spans":
        graph("Unsqueeze", writer.exact(model.qa_outputs, states), [0], name="output")
    elif network.task == "meaning":
        graph("ReduceMean", states, [0], name="output")
    else:
        graph("Identity", writer.classified(states), name="output")
    shape = "1, U, 2" if network.task == "spans" else "1, N"
    return graph.model(f"(float[1, T, {model.config.hidden_size}] words, int64[1, T] types) => (float[{shape}] output)")


class _Bert:
    """States are by token and channel. Queries, keys and values are by token, head and channel."""

    PROJECTIONS = ("query", "key", "value")
    SCORE_TERMS = 1

    def __init__(self, model: Any, factors: Factors) -> None:
        self.graph, self._model, self._factors = Graph(), model, factors
        self._heads = model.config.num_attention_heads
        self._length = self.graph("Shape<start = 1>", "types")

    def embedded(self, words: str) -> str:
        graph, tables = self.graph, self._model.base_model.embeddings
        first = getattr(tables, "padding_idx", -1) + 1  # RoBERTa's positions start after it
        positions = graph("Slice", _array(tables.position_embeddings.weight[first:]), [0], self._length)
        types = _array(tables.token_type_embeddings.weight)
        segments = graph("Gather", types, graph("Squeeze", "types", [0])) if len(types) > 1 else types
        return self._normed(tables.LayerNorm, graph("Add", graph("Add", words, positions), segments))

    def layer(self, layer: Any, states: str, ends_in_first: bool) -> str:
        graph, attention, out = self.graph, layer.attention.self, layer.attention.output
        query, key, value = (getattr(attention, name) for name in self.PROJECTIONS)
        asking = every = self._quantised(key, states)
        if ends_in_first:
            states = graph("Slice", states, [0], [1])
            asking = [graph("Slice", every[0], [0], [1]), *every[1:]]
        gains = self._factors[out.dense]  # on the values, they smooth that layer's input for free
        products = self._product(query, asking), self._product(key, every), self._product(value, every, gains)
        queries, keys, values = (graph("Reshape", each, [0, self._heads, -1]) for each in products)
        weights = graph("Softmax", self._scores(attention, queries, keys, ends_in_first))
        mixed = graph("com.microsoft.FusedMatMul<transBatchB = 1>", weights, values)
        mixed = graph("Reshape", graph("Transpose<perm = [1, 0, 2]>", mixed), [0, -1])
        attended = self._product(out.dense, graph.several(3, "DynamicQuantizeLinear", mixed))
        states = self._normed(out.LayerNorm, graph("Add", attended, states))
        wide = graph("Gelu", self._linear(layer.intermediate.dense, states))
        return self._normed(layer.output.LayerNorm, graph("Add", self._linear(layer.output.dense, wide), states))

    def classified(self, first: str) -> str:
        head = self._model.classifier
        dense, out = (head.dense, head.out_proj) if hasattr(head, "dense") else (self._model.bert.pooler.dense, head)
        return self.exact(out, self.graph("Tanh", self.exact(dense, first)))

    def exact(self, linear: torch.nn.Linear, states: str) -> str:
        return self.graph("Gemm<transB = 1>", states, _array(linear.weight), _array(linear.bias))

    def _scores(self, attention: Any, queries: str, keys: str, of_first: bool) -> str:
        return self._matched(queries, keys)

    def _matched(self, rows: str, columns: str) -> str:
        """Scaled dot products, by head, row and column. The operator reads its inputs in place, with no transposing."""
        scale = (self.SCORE_TERMS * self._model.config.hidden_size / self._heads) ** -0.5
        options = f"alpha = {scale}, transBatchA = 1, transBatchB = 1, transB = 1"
        return self.graph(f"com.microsoft.FusedMatMul<{options}>", rows, columns)

    def _linear(self, linear: torch.nn.Linear, states: str) -> str:
        return self._product(linear, self._quantised(linear, states))

    def _quantised(self, linear: torch.nn.Linear, states: str) -> list[str]:
        """The layer's input in bytes, their scale and their zero."""
        return self.graph.several(3, "DynamicQuantizeLinear", self.graph("Mul", states, _array(self._factors[linear])))

    def _product(self, linear: torch.nn.Linear, quantised: list[str], gains: torch.Tensor | float = 1.0) -> str:
        weights, scales = in_bytes(linear.weight / self._factors[linear], _LARGEST_WEIGHT)
        states, scale, zero = quantised
        scales, bias = scales * np.asarray(gains, np.float32), _array(linear.bias * gains)
        return self.graph("com.microsoft.MatMulIntegerToFloat", states, weights.T, scale, scales, zero, "", bias)

    def _normed(self, norm: torch.nn.LayerNorm, states: str) -> str:
        return self.graph(f"LayerNormalization<epsilon = {norm.eps:e}>", states, _array(norm.weight), _array(norm.bias))


class _Deberta(_Bert):
    """A score has two more terms: the query with the key's relative position, and the key with the query's."""

    PROJECTIONS = ("query_proj", "key_proj", "value_proj")
    SCORE_TERMS = 3

    def __init__(self, model: Any, factors: Factors) -> None:
        super().__init__(model, factors)
        graph, encoder = self.graph, model.base_model.encoder
        span, distances = encoder.position_buckets, torch.arange(-MAX_TOKENS, MAX_TOKENS)
        around = graph("Sub", [MAX_TOKENS], self._length), graph("Add", [MAX_TOKENS], self._length)
        buckets = make_log_bucket_position(distances, span, encoder.max_relative_positions).long()
        # The embeddings' rows for the 2T distances from -T up, as a query and as a key sees them.
        self._from_query, self._from_key = (
            graph("Slice", _array((span + sign * buckets).clamp(0, 2 * span - 1)), *around) for sign in (-1, 1)
        )
        self._positions = encoder.get_rel_embedding()
        self._skewed = graph("Concat<axis = 0>", [0], self._length, [-1])

    def embedded(self, words: str) -> str:
        return self._normed(self._model.base_model.embeddings.LayerNorm, words)

    def classified(self, first: str) -> str:
        return self.exact(self._model.classifier, self.graph("Gelu", self.exact(self._model.pooler.dense, first)))

    def _scores(self, attention: Any, queries: str, keys: str, of_first: bool) -> str:
        graph = self.graph
        by_query = self._by_distance(queries, attention.key_proj, self._from_query)
        by_key = self._by_column(self._by_distance(keys, attention.query_proj, self._from_key))
        if of_first:
            by_query = graph("Slice", by_query, self._length, [_END], [2])
            by_key = graph("Slice", by_key, [0], [1], [2])
        else:
            by_query = self._by_column(by_query)
        relative = graph("Add", by_query, graph("Transpose<perm = [0, 2, 1]>", by_key))
        return graph("Add", self._matched(queries, keys), relative)

    def _by_distance(self, rows: str, projection: torch.nn.Linear, distances: str) -> str:
        positions = _array(projection(self._positions).unflatten(1, (self._heads, -1)))
        return self._matched(rows, self.graph("Gather", positions, distances))

    def _by_column(self, scores: str) -> str:
        """Read in rows that are one shorter, each row shifts by one more. That is many times faster than gathering."""
        graph = self.graph
        flat = graph("Slice", graph("Reshape", scores, [0, -1]), self._length, [_END], [1])
        return graph("Slice", graph("Reshape", flat, self._skewed), [0], self._length, [2])


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()
