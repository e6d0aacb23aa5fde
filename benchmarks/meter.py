"""What a lone asker's questions cost: their time, and each model's tokens and multiply-adds, which hold anywhere."""

import json
import os
import platform
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Encoding

from knowqa_engine.knowledgebot.facts import load_network
from knowqa_engine.models.catalogue import specs
from knowqa_engine.models.registry import Models
from knowqa_engine.models.spec import ModelSpec

_INSTRUCTIONS = {"avx2": "AVX2", "avx512f": "AVX-512", r"avx\d*_vnni": "VNNI", "asimddp": "DotProd"}


def processor() -> str:
    facts = path.read_text() if (path := Path("/proc/cpuinfo")).exists() else ""
    name = "".join(re.findall(r"model name\s*: (.+)", facts)[:1]) or platform.processor() or platform.machine()
    family = "".join(f", family {number}" for number in re.findall(r"cpu family\s*: (\d+)", facts)[:1])
    having = [label for flag, label in _INSTRUCTIONS.items() if re.search(rf"\b{flag}\b", facts)]
    return f"{name}{family}, {os.cpu_count()} cores, {' '.join(having) or 'instructions unknown'}"


def times(milliseconds: Sequence[float]) -> str:
    return f"mean {np.mean(milliseconds):7.1f} ms   p95 {np.percentile(milliseconds, 95):7.1f} ms"


class Meter:
    """Without `models`, it only times."""

    def __init__(self, models: Models | None = None) -> None:
        self.milliseconds: list[float] = []
        self._models = models
        self._lengths: defaultdict[ModelSpec, list[int]] = defaultdict(list)
        self._waited: Counter[object] = Counter()  # seconds, by model
        self._outside = 0.0  # seconds of processor time

    def timed(self, ask: Callable[..., Any], *question: str, **options: object) -> Any:
        """Loading is left out: the first question is asked once before. No system caches answers."""
        if not self.milliseconds:
            for spec in specs(self._models.settings, "en") + specs(self._models.settings, "ru") if self._models else ():
                self._models.transformer(spec)
            ask(*question)
        with self._counting():
            start, worked = time.perf_counter(), time.process_time()
            answer = ask(*question, **options)
            self._outside += time.process_time() - worked
            self.milliseconds.append(1000 * (time.perf_counter() - start))
        return answer

    def report(self) -> None:
        if not self._models:
            return
        count = len(self.milliseconds)
        print(f"  {'for each question':<62} texts  tokens  multiply-adds, 10^9     ms")
        for model, seconds in self._waited.items():
            label, work = str(model), ""
            if isinstance(model, ModelSpec):
                lengths, adapter = self._lengths[model], Path(model.adapter or "").parent.name
                label = f"{Path(model.name).name}, {adapter or model.task}"
                products = sum(multiply_adds(model, length) for length in lengths) / 1e9
                work = f"{len(lengths) / count:5.1f} {sum(lengths) / count:7.0f} {products / count:20.2f}"
            print(f"  {label:<62} {work:<34} {1000 * seconds / count:6.1f}")
        print(f"  {'outside the models, in processor time':<97} {1000 * self._outside / count:6.1f}", flush=True)

    @contextmanager
    def _counting(self) -> Iterator[None]:
        with ExitStack() as stack:
            if models := self._models:
                stack.enter_context(patch.object(models, "transformer", partial(self._counted, models.transformer)))
                networks = {"parser": (models.parser, "analyse"), "Knowledgebot": (load_network(models), "conclude")}
                for label, (owner, name) in networks.items():
                    stack.enter_context(patch.object(owner, name, partial(self._inside, label, getattr(owner, name))))
            yield

    def _counted(self, load: Callable[[ModelSpec], Any], spec: ModelSpec) -> SimpleNamespace:
        transformer = load(spec)

        def run_all(encodings: Sequence[Encoding]) -> list[np.ndarray]:
            self._lengths[spec] += map(len, encodings)
            return self._inside(spec, transformer.run_all, encodings)

        return SimpleNamespace(tokenizer=transformer.tokenizer, run_all=run_all, run=lambda one: run_all([one])[0])

    def _inside(self, model: object, run: Callable[..., Any], *arguments: object) -> Any:
        start, worked = time.perf_counter(), time.process_time()
        result = run(*arguments)
        self._outside -= time.process_time() - worked
        self._waited[model] += time.perf_counter() - start
        return result


def multiply_adds(spec: ModelSpec, tokens: int) -> int:
    """Of the layers' matrix products. Where only the first token is wanted, the last layer has only keys and values."""
    config = _shape(spec)
    width, attention = config.hidden_size, 6 if config.model_type == "deberta-v2" else 2
    layer = tokens * width * (4 * width + 2 * config.intermediate_size + attention * tokens)
    last = 2 * tokens * width**2 if spec.task == "relevance" or spec.first_token_only else layer
    return (config.num_hidden_layers - 1) * layer + last


@cache
def _shape(spec: ModelSpec) -> SimpleNamespace:
    path = Path(spec.name, "config.json")
    path = path if path.exists() else Path(hf_hub_download(spec.name, path.name, local_files_only=True))
    config = SimpleNamespace(**json.loads(path.read_bytes()))
    if spec.adapter:
        with safe_open(spec.adapter, "np") as file:
            config.num_hidden_layers = int(file.metadata()["layers"])
    return config
