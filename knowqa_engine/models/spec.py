"""Names a pretrained model and what it is used for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class ModelSpec:
    name: str  # on the Hugging Face hub, or a folder
    task: Literal["spans", "relevance", "meaning"]
    adapter: str | None = None  # a file of low-rank updates and maybe a head, which fit the model to the task
    first_token_only: bool = False  # of "spans": the other tokens' logits are not wanted, which saves a layer

    def digest(self, salt: object = "") -> str:
        """It changes with the adapter, and with the files of a model in a folder."""
        identity = json.dumps({"name": self.name, "task": self.task})
        local_files = sorted((file.name, file.stat().st_mtime_ns) for file in Path(self.name).glob("*"))
        adapter = Path(self.adapter).read_bytes() if self.adapter else b""
        return hashlib.sha256(f"{salt} {identity} {local_files}".encode() + adapter).hexdigest()[:12]
