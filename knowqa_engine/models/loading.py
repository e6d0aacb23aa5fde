"""Chooses the device and loads a transformer on it."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.models.fetching import announce, convert, converted
from knowqa_engine.models.spec import ModelSpec

if TYPE_CHECKING:
    import numpy as np
    from tokenizers import Encoding, Tokenizer

MAX_TOKENS = 512

log = logging.getLogger(__name__)


class Transformer(Protocol):
    tokenizer: "Tokenizer"

    def run(self, encoding: "Encoding") -> "np.ndarray": ...

    def run_all(self, encodings: Sequence["Encoding"]) -> list["np.ndarray"]: ...


def choose_device(setting: str) -> str:
    # Importing torch takes a second, so only a machine with NVIDIA's driver pays for asking it.
    if setting == "cpu" or (setting == "auto" and not shutil.which("nvidia-smi")):
        return "cpu"
    if not (fault := _gpu_fault()):
        return "cuda"
    if setting == "cuda":
        raise ModelUnavailable(f"KNOWQA_DEVICE is cuda, but {fault}. Install a CUDA build for this GPU, or unset it.")
    log.warning("The models run on the CPU, since %s.", fault)
    return "cpu"


def _gpu_fault() -> str | None:
    import torch

    if not torch.cuda.is_available():
        return "torch finds no GPU"
    try:
        torch.ones(1, device="cuda").add(1).item()  # a build finds cards that it has no kernels for
    except RuntimeError as error:
        return f"this build of torch cannot run on the GPU ({str(error).splitlines()[0]})"
    return None


def load_transformer(spec: ModelSpec, device: str, cache_dir: Path, threads: int) -> Transformer:
    device = choose_device(device)
    with _explained(spec, cache_dir):
        if device == "cuda":
            from knowqa_engine.models.cuda import CudaTransformer

            announce([spec])
            return CudaTransformer(spec)
        from knowqa_engine.models.cpu import CpuTransformer

        return CpuTransformer(spec, cache_dir, threads)


def fetch_transformers(specs: Sequence[ModelSpec], device: str, cache_dir: Path) -> None:
    """Does the part of loading that needs the network, and keeps nothing in memory."""
    if choose_device(device) == "cpu":
        try:
            convert(specs, cache_dir)
        except OSError:
            with _explained(next(spec for spec in specs if not converted(spec, cache_dir).is_dir()), cache_dir):
                raise
        return
    from knowqa_engine.models.network import Network, load_tokenizer

    announce(specs)
    for spec in specs:
        with _explained(spec, cache_dir):
            Network(spec)
            load_tokenizer(spec)


@contextmanager
def _explained(spec: ModelSpec, cache_dir: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, torch, ONNX Runtime and the tokenizer share no base class
        raise ModelUnavailable(
            f"Cannot load the model {spec.name}: {error}\nCheck its name, and that huggingface.co can be reached "
            f"on first use. If {cache_dir} is damaged, delete it."
        ) from error
