import os

import pytest
from hypothesis import settings

from knowqa_engine import Engine

settings.register_profile("knowqa", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("knowqa")

# Where models are cached, and how many cores they use, is the developer's choice. No other setting reaches a test.
KEPT_SETTINGS = {"KNOWQA_CACHE_DIR", "KNOWQA_THREADS"}


@pytest.fixture(scope="session", autouse=True)
def clean_settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cwd")
    with pytest.MonkeyPatch.context() as patch:
        for name in {name for name in os.environ if name.startswith("KNOWQA_")} - KEPT_SETTINGS:
            patch.delenv(name)
        patch.setenv("KNOWQA_URL", f"sqlite:///{folder / 'default.db'}")
        patch.chdir(folder)  # away from any .env
        yield


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path / 'knowqa.db'}"


@pytest.fixture
def engine(url):
    with Engine.open(url) as engine:
        yield engine


@pytest.fixture
def memory(engine):
    return engine.memory("test")
