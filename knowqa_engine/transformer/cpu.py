"""A transformer in ONNX Runtime, converted on first use and kept in the cache folder."""

import hashlib
import json
import logging
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from knowqa_engine.transformer.spec import ModelSpec

_EXPORT_FORMAT = 1  # raise it when `export` writes something else

log = logging.getLogger(__name__)


class CpuTransformer:
    def __init__(self, spec: ModelSpec, cache_dir: Path, threads: int) -> None:
        folder = _converted(spec, cache_dir / "models")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores idle between calls
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def run(self, encoding: Encoding) -> np.ndarray:
        inputs = {"ids": np.array([encoding.ids], np.int64), "types": np.array([encoding.type_ids], np.int64)}
        return self._session.run(None, inputs)[0][0]


def _converted(spec: ModelSpec, cache: Path) -> Path:
    description = json.dumps(asdict(spec))
    local_files = sorted((file.name, file.stat().st_mtime_ns) for file in Path(spec.name).glob("*"))
    digest = hashlib.sha256(f"{_EXPORT_FORMAT} {description} {local_files}".encode()).hexdigest()[:12]
    folder = cache / f"{Path(spec.name).name}-{digest}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
        if not folder.is_dir():
            log.info("Fetching %s and converting it for this processor. This happens once.", spec.name)
            draft = Path(scratch, "model")
            draft.mkdir()
            # The download's progress bars go to our stderr; the cause of a failure comes back on stdout.
            command = [sys.executable, "-P", "-m", "knowqa_engine.transformer.export", description, str(draft)]
            result = subprocess.run(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True, check=False)
            if result.returncode:
                raise OSError(result.stdout.strip() or f"the conversion ended with status {result.returncode}")
            draft.rename(folder)
    return folder
