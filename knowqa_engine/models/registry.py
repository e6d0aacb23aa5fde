"""Loads each model on first use, once for the whole process."""

import ctypes
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from knowqa_engine.language.parser import Parser
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.models.loading import Transformer, choose_device, load_transformer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.settings import Settings

Model = TypeVar("Model")

_loaded: dict[Hashable, Any] = {}
# A reference that is never released: freeing the models piece by piece would only delay the process's end.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_loaded))
_loading: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)


def load_once(load: Callable[..., Model], *arguments: Hashable) -> Model:
    """`load(*arguments)`, remembered. Unlike `functools.cache`, two threads do not both load it."""
    key = (load, arguments)
    if key not in _loaded:
        with _loading[key]:
            if key not in _loaded:
                _loaded[key] = load(*arguments)
    return _loaded[key]


class Models:
    """What both pipelines use, as the settings name it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def device(self) -> str:
        return load_once(choose_device, self.settings.device)

    @property
    def parser(self) -> Parser:
        return load_once(Parser, self.settings.parser, self.device, self.settings.cache_dir)

    @property
    def vectors(self) -> WordVectors:
        return load_once(WordVectors.load, self.settings.vectors)

    def transformer(self, spec: ModelSpec) -> Transformer:
        return load_once(load_transformer, spec, self.device, self.settings.cache_dir, self.settings.threads)
