"""Downloads models and writes them as int8 ONNX. Runs as its own process."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
import transformers
from filelock import FileLock
from pydantic import TypeAdapter

from knowqa_engine.models import bert_graph
from knowqa_engine.models.embeddings import row_type
from knowqa_engine.models.network import Network, load_tokenizer
from knowqa_engine.models.quantising import Factors, in_bytes, smoothing
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.tokenizing import trimmed

# Any prose will do: the same few channels are large whatever is read.
SAMPLE = (
    "When did the workshop open, and who runs it?",
    "The workshop opened in March 1998 in a former bakery (about 240 square metres). It is run by its members, who pay "
    "35 euros a month. Since the fire of 2011, nobody may work alone at night, because help would come too late.",
)
_ROWS_AT_ONCE = 1024


@torch.no_grad()
def export(spec: ModelSpec, folder: Path) -> None:
    network, tokenizer = Network(spec, attention="eager"), load_tokenizer(spec)
    table, sample = network.model.get_input_embeddings(), tokenizer.encode(*SAMPLE)
    example = table(torch.tensor([sample.ids])), torch.tensor([sample.type_ids])
    factors = smoothing(network, *example)
    if bert_graph.can_write(network.model.config):
        onnx.save(
            bert_graph.written(network, factors),
            folder / "model.onnx",
            save_as_external_data=True,
            location="model.onnx.data",
        )
    else:
        _trace(network, factors, example, folder / "model.onnx")
    np.save(folder / "words.npy", _words(table.weight))
    (folder / "tokenizer.json").write_bytes(trimmed(tokenizer))


def _words(table: torch.Tensor) -> np.ndarray:
    words = np.empty(len(table), row_type(table.shape[1]))
    for first in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        words["bytes"][rows], words["scale"][rows] = in_bytes(table[rows], 127)
    return words


class _Smoothed(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear, factors: torch.Tensor) -> None:
        super().__init__()
        linear.weight /= factors
        self.linear, self.factors = linear, torch.nn.Buffer(factors)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.linear(inputs * self.factors)


def _trace(network: Network, factors: Factors, example: tuple[torch.Tensor, torch.Tensor], path: Path) -> None:
    """For any other architecture. It takes ten times as long, and gives a slower graph."""
    from onnxruntime.quantization import quantize_dynamic

    for name, layer in list(network.named_modules()):
        if isinstance(layer, torch.nn.Linear) and layer in factors:
            network.set_submodule(name, _Smoothed(layer, factors[layer]).eval())
    shapes = {1: "tokens"}, {1: "tokens"}
    program = torch.onnx.export(network, example, input_names=["words", "types"], dynamic_shapes=shapes, verbose=False)
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    del graph.graph.value_info[:]  # the quantiser infers shapes again, and trips over the exporter's
    quantize_dynamic(graph, path, ["MatMul"], per_channel=True, reduce_range=True, use_external_data_format=True)


def _export_once(spec: ModelSpec, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.is_dir():
            (draft := Path(scratch, "model")).mkdir()
            export(spec, draft)
            draft.rename(folder)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    # Download bars are the hub's own, and stay.
    transformers.logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))
    try:
        for job in TypeAdapter(list[tuple[ModelSpec, Path]]).validate_json(sys.argv[1]):
            _export_once(*job)
    except Exception as error:
        print(error)
        sys.exit(1)
