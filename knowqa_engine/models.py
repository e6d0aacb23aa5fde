"""The models that the settings name, each loaded on first use and shared by the whole process."""

import threading
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from knowqa_engine.settings import Settings
from knowqa_engine.transformer.loading import Transformer, choose_device, load_transformer
from knowqa_engine.transformer.spec import ModelSpec

if TYPE_CHECKING:
    from knowqa_engine.knowledgebot.reader import Reader
    from knowqa_engine.knowledgebot.reading import Reading
    from knowqa_engine.language.parser import Parser
    from knowqa_engine.recall.reranker import Reranker

Model = TypeVar("Model")

_loaded: dict[Hashable, Any] = {}
_loading = threading.RLock()


class Models:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def reader(self) -> "Reader":
        from knowqa_engine.knowledgebot.reader import Reader

        return Reader(self._transformer(ModelSpec(self.settings.reader_en, "spans")))

    @property
    def reranker(self) -> "Reranker":
        from knowqa_engine.recall.reranker import Reranker

        return Reranker(self._transformer(ModelSpec(self.settings.reranker, "relevance")))

    @property
    def reading(self) -> "Reading":
        from knowqa_engine.calibration import ASSETS, Calibrator
        from knowqa_engine.knowledgebot.reading import Reading

        calibrator = self._once(Calibrator.load, ASSETS / "confidence" / "en.safetensors")
        return Reading(self.reader, self.reranker, calibrator)

    @property
    def parser(self) -> "Parser":
        from knowqa_engine.language.parser import Parser

        return self._once(Parser, self.settings.parser, self._once(choose_device, self.settings.device))

    def warm_up(self) -> None:
        _ = self.reading

    def _transformer(self, spec: ModelSpec) -> Transformer:
        settings = self.settings
        return self._once(load_transformer, spec, settings.device, settings.cache_dir, settings.threads)

    @staticmethod
    def _once(load: Callable[..., Model], *arguments: Hashable) -> Model:
        key = (load, arguments)
        if key not in _loaded:
            with _loading:
                if key not in _loaded:
                    _loaded[key] = load(*arguments)
        return _loaded[key]
