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

from knowqa_engine.models.network import Network, load_tokenizer
from knowqa_engine.models.spec import ModelSpec

# A table of this many tokens is most of its model.
LARGE_VOCABULARY = 50_000
# Any prose will do: the same few channels are large whatever is read.
SAMPLE = (
    "When did the workshop open, and who runs it?",
    "The workshop opened in March 1998 in a former bakery (about 240 square metres). It is run by its members, who pay "
    "35 euros a month. Since the fire of 2011, nobody may work alone at night, because help would come too late.",
)


class ByteEmbedding(torch.nn.Module):
    """An embedding table in 8 bits, with a scale for each row."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.scales = torch.nn.Buffer(table.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127)
        self.rows = torch.nn.Buffer((table / self.scales).round_().to(torch.int8))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.embedding(self.rows, ids).float() * torch.embedding(self.scales, ids)


class Smoothed(torch.nn.Module):
    """A linear layer with its largest input channels scaled down and their weights up, as in SmoothQuant.

    All channels share one 8-bit range, and a few of them are twenty times the rest.
    """

    def __init__(self, linear: torch.nn.Linear, inputs: torch.Tensor) -> None:
        super().__init__()
        peaks = inputs.flatten(0, -2).abs().amax(0)
        self.factors = torch.nn.Buffer((peaks / peaks.median()).clamp(min=1).rsqrt())
        linear.weight /= self.factors
        self.linear = linear

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.linear(inputs * self.factors)


@torch.no_grad()
def _smooth(network: Network, example: tuple[torch.Tensor, torch.Tensor]) -> None:
    layers = {module: name for name, module in network.named_modules() if type(module) is torch.nn.Linear}
    seen: dict[torch.nn.Linear, torch.Tensor] = {}
    hooks = [layer.register_forward_pre_hook(lambda layer, inputs: seen.update({layer: inputs[0]})) for layer in layers]
    network(*example)
    for hook in hooks:
        hook.remove()
    for layer, inputs in seen.items():
        network.set_submodule(layers[layer], Smoothed(layer, inputs).eval())


def export(spec: ModelSpec, folder: Path) -> None:
    network, tokenizer = Network(spec, attention="eager"), load_tokenizer(spec)
    table = network.model.get_input_embeddings()
    if type(table) is torch.nn.Embedding and table.num_embeddings > LARGE_VOCABULARY:
        network.model.set_input_embeddings(ByteEmbedding(table.weight.detach()).eval())
    sample = tokenizer.encode(*SAMPLE)
    example = torch.tensor([sample.ids]), torch.tensor([sample.type_ids])
    _smooth(network, example)
    program = torch.onnx.export(
        network,
        example,
        input_names=["ids", "types"],
        dynamic_shapes=({1: "tokens"}, {1: "tokens"}),
        verbose=False,
    )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    del graph.graph.value_info[:]  # the quantiser infers shapes again, and trips over the exporter's
    # Seven-bit weights (`reduce_range`) cannot overflow on processors without VNNI, so all give the same answers.
    # Weights in a file of their own are mapped, so only the embeddings of tokens that are met take memory.
    quantize_dynamic(
        graph,
        folder / "model.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        use_external_data_format=True,
    )
    tokenizer.save(str(folder / "tokenizer.json"))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    # Download bars are the hub's own, and stay.
    transformers.logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))
    try:
        export(TypeAdapter(ModelSpec).validate_json(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        print(error)
        sys.exit(1)
