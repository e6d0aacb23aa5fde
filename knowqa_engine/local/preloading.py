"""Gets the models ready before the first question."""

from collections.abc import Sequence

from knowqa_engine.knowledgebot.facts import load_network
from knowqa_engine.models.catalogue import specs
from knowqa_engine.models.loading import fetch_transformers
from knowqa_engine.models.registry import Models


def warm_up(models: Models) -> None:
    """Loads the English models. The others wait for Russian to be met."""
    if models.device == "cpu":
        fetch(models, ["en"])  # converting them together is faster
    for spec in specs(models.settings, "en"):
        models.transformer(spec)
    models.parser.load("en")
    load_network(models)


def fetch(models: Models, languages: Sequence[str]) -> None:
    """Downloads and converts these languages' models, so that no later question needs the network."""
    wanted = dict.fromkeys(spec for language in languages for spec in specs(models.settings, language))
    fetch_transformers(list(wanted), models.device, models.settings.cache_dir)
    for language in languages:
        models.parser.load(language)
