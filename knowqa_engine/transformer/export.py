"""Downloads a model and writes it as int8 ONNX. Runs as its own process, which gives its memory back."""

import logging
import sys
import warnings
from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from pydantic import TypeAdapter

from knowqa_engine.transformer.network import Network, load_tokenizer
from knowqa_engine.transformer.spec import ModelSpec


def export(spec: ModelSpec, folder: Path) -> None:
    network, tokenizer = Network(spec, attention="eager"), load_tokenizer(spec)
    example = tokenizer.encode("Where is it?", "It is here.")
    program = torch.onnx.export(
        network,
        (torch.tensor([example.ids]), torch.tensor([example.type_ids])),
        input_names=["ids", "types"],
        dynamic_shapes=({1: "tokens"}, {1: "tokens"}),
        verbose=False,
    )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    del graph.graph.value_info[:]  # the quantiser infers shapes again, and trips over the exporter's
    # Seven-bit weights (`reduce_range`) cannot overflow on processors without VNNI, so all give the same answers.
    quantize_dynamic(graph, folder / "model.onnx", op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    tokenizer.save(str(folder / "tokenizer.json"))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    try:
        export(TypeAdapter(ModelSpec).validate_json(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        print(error)
        sys.exit(1)
