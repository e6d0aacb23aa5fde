"""Gets the models ready before the first question."""

from knowqa_engine.knowledgebot.facts import load_network
from knowqa_engine.models.catalogue import specs
from knowqa_engine.models.loading import fetch_transformer
from knowqa_engine.models.registry import Models


def warm_up(models: Models) -> None:
    """Loads the English models. The others take as much memory again, so they wait for Russian to be met."""
    for spec in specs(models.settings, "en"):
        models.transformer(spec)
    models.parser.load("en")
    load_network(models)


def fetch(models: Models) -> None:
    """Downloads and converts every model, so that no later question needs the network."""
    for language in ("en", "ru"):
        for spec in specs(models.settings, language):
            fetch_transformer(spec, models.device, models.settings.cache_dir)
        models.parser.load(language)
