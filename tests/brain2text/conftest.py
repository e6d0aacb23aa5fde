from datetime import UTC, datetime

import pytest

from knowqa_engine.brain2text.mlsu import extract_mlsus
from knowqa_engine.documents.passage import Passage
from knowqa_engine.models.registry import Models
from knowqa_engine.records import Episode
from knowqa_engine.settings import Settings


@pytest.fixture(scope="session")
def models():
    return Models(Settings())


@pytest.fixture(scope="session")
def learned(models):
    """An episode with its rows, as `Knowledge.update` takes them."""

    def learn(id, text, document=None, speaker=None):
        episode = Episode(id, Passage(text), document and 1, document, speaker, datetime.now(UTC))
        return episode, extract_mlsus(models.parser.parse([text])[0], speaker)

    return learn
