"""Names a pretrained model and what it is used for."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ModelSpec:
    name: str  # on the Hugging Face hub, or a folder
    task: Literal["spans", "relevance", "meaning"]
    adapter: str | None = None  # a file of low-rank updates and a head, which fit the model to the task
