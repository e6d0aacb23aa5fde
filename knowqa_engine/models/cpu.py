"""A transformer in ONNX Runtime, converted on first use and kept in the cache folder."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding

from knowqa_engine.models.embeddings import Embeddings
from knowqa_engine.models.fetching import convert, converted
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.tokenizing import shared

# One arena for all models: each of their own would keep what its longest text took.
_ARENA = "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo(*_ARENA), onnxruntime.OrtArenaCfg({}))


class CpuTransformer:
    def __init__(self, spec: ModelSpec, cache_dir: Path, threads: int) -> None:
        convert([spec], cache_dir)
        folder = converted(spec, cache_dir)
        options = onnxruntime.SessionOptions()
        # Encoders and rerankers get several texts at once, and a core for each text is faster than all for one.
        options.intra_op_num_threads = threads if spec.task == "spans" else 1
        self._pool = ThreadPoolExecutor(threads or os.cpu_count(), "knowqa-transformer")
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would plan anew for every length, and keep the plans
        options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores idle between calls
        options.add_session_config_entry("session.intra_op.spin_duration_us", "100")  # longer only slows a busy host
        options.add_session_config_entry("session.use_env_allocators", "1")
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is ten times slower than its parts
        )
        self._words = Embeddings(folder / "words.npy")
        self.tokenizer = shared((folder / "tokenizer.json").read_bytes())

    def run(self, encoding: Encoding) -> np.ndarray:
        inputs = {"words": self._words.of(encoding.ids)[None], "types": np.array([encoding.type_ids], np.int64)}
        return self._session.run(None, inputs)[0][0]

    def run_all(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        if len(encodings) < 2:
            return list(map(self.run, encodings))
        # The longest first, so that the cores finish together.
        started = {id(each): self._pool.submit(self.run, each) for each in sorted(encodings, key=len, reverse=True)}
        return [started[id(each)].result() for each in encodings]
