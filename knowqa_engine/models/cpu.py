"""A transformer in ONNX Runtime, converted on first use and kept in the cache folder."""

import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from knowqa_engine.models.spec import ModelSpec

_EXPORT_FORMAT = 3  # raise it when `export` writes something else

log = logging.getLogger(__name__)

# By digest. A multilingual tokenizer takes more memory than its model, and several models have the same one.
_tokenizers: dict[bytes, Tokenizer] = {}


class CpuTransformer:
    def __init__(self, spec: ModelSpec, cache_dir: Path, threads: int) -> None:
        folder = converted(spec, cache_dir)
        options = onnxruntime.SessionOptions()
        # Encoders and rerankers get several texts at once, and a core for each text is faster than all for one.
        options.intra_op_num_threads = threads if spec.task == "spans" else 1
        self._pool = ThreadPoolExecutor(threads or os.cpu_count(), "knowqa-transformer")
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores idle between calls
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is ten times slower than its parts
        )
        self.tokenizer = _tokenizer(folder / "tokenizer.json")

    def run(self, encoding: Encoding) -> np.ndarray:
        inputs = {"ids": np.array([encoding.ids], np.int64), "types": np.array([encoding.type_ids], np.int64)}
        return self._session.run(None, inputs)[0][0]

    def run_all(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        return list((self._pool.map if len(encodings) > 1 else map)(self.run, encodings))


def _tokenizer(path: Path) -> Tokenizer:
    definition = path.read_bytes()
    digest = hashlib.sha256(definition).digest()
    if digest not in _tokenizers:
        _tokenizers[digest] = Tokenizer.from_buffer(definition)
    return _tokenizers[digest]


def converted(spec: ModelSpec, cache_dir: Path) -> Path:
    """The folder of the converted model."""
    cache = cache_dir / "models"
    folder = cache / f"{Path(spec.name).name}-{spec.digest(_EXPORT_FORMAT)}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
        if not folder.is_dir():
            log.info("Fetching %s and converting it for this processor. This happens once.", spec.name)
            draft = Path(scratch, "model")
            draft.mkdir()
            # The download's progress bars go to our stderr; the cause of a failure comes back on stdout.
            description = json.dumps(asdict(spec))
            command = [sys.executable, "-P", "-m", "knowqa_engine.models.export", description, str(draft)]
            result = subprocess.run(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True, check=False)
            if result.returncode:
                raise OSError(result.stdout.strip() or f"the conversion ended with status {result.returncode}")
            draft.rename(folder)
    return folder
