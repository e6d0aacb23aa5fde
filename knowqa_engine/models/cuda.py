"""A transformer on the GPU at half precision. Calls that come at the same time share a batch."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from tokenizers import Encoding

from knowqa_engine.models.batching import Batcher
from knowqa_engine.models.network import Network, load_tokenizer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.tokenizing import shared, trimmed

_ALIGNMENT = 8  # the fast attention kernels want a mask whose width is a multiple of this


class CudaTransformer:
    def __init__(self, spec: ModelSpec, device: str = "cuda") -> None:
        """With "cpu" as the device the same code runs at full precision, which tests it without a GPU."""
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape, and ours seldom repeat
        transformers.logging.set_verbosity_error()  # `Network` judges the weights that it would report on
        self._device = device
        self._network = Network(spec).to(device, torch.float32 if device == "cpu" else torch.float16)
        self.tokenizer = shared(trimmed(load_tokenizer(spec)))
        self._batcher = Batcher(self.run_batch)

    def run(self, encoding: Encoding) -> np.ndarray:
        return self.run_all([encoding])[0]

    def run_all(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        return [future.result() for future in self._batcher.submit(*encodings)]

    @torch.inference_mode()
    def run_batch(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        lengths = [len(encoding) for encoding in encodings]
        inputs = np.zeros((3, len(encodings), max(lengths) + -max(lengths) % _ALIGNMENT), np.int64)
        for row, (encoding, length) in enumerate(zip(encodings, lengths, strict=True)):
            inputs[:, row, :length] = encoding.ids, encoding.type_ids, [1] * length
        outputs = self._network(*torch.from_numpy(inputs).to(self._device)).float().cpu().numpy()
        if self._network.task != "spans":
            return list(outputs)
        return [output[:length] for output, length in zip(outputs, lengths, strict=True)]
