"""A transformer on the GPU at half precision."""

import numpy as np
import torch
from tokenizers import Encoding

from knowqa_engine.transformer.network import Network, load_tokenizer
from knowqa_engine.transformer.spec import ModelSpec


class CudaTransformer:
    def __init__(self, spec: ModelSpec) -> None:
        self._network = Network(spec, attention="sdpa").to("cuda", torch.float16)
        self.tokenizer = load_tokenizer(spec)

    @torch.inference_mode()
    def run(self, encoding: Encoding) -> np.ndarray:
        ids, types = torch.tensor([[encoding.ids], [encoding.type_ids]], device="cuda")
        return self._network(ids, types)[0].float().cpu().numpy()
