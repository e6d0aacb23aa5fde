"""Every test here runs against SQLite, PostgreSQL and HTTP. A backend's tests share it, each in its own memories."""

import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
import sqlalchemy as sa

from knowqa_engine import Engine
from knowqa_engine.settings import Settings
from tests.service import servers
from tests.service.conftest import postgresql  # noqa: F401

MAX_MEMORY_CHARS = 20_000


@dataclass(frozen=True)
class Backend:
    open: Callable[[], Engine]  # each engine has its own caches, as a replica does
    database: str

    def holds(self, words, table=None):
        """Whether any row of the table, or of any table, has these words in it."""
        database = sa.create_engine(self.database, poolclass=sa.NullPool)
        with database.connect() as connection:
            tables = [table] if table else sa.inspect(connection).get_table_names()
            rows = [tuple(row) for each in tables for row in connection.exec_driver_sql(f"SELECT * FROM {each}")]
        return words.lower() in str(rows).lower()


@pytest.fixture(scope="package", params=["sqlite", "postgresql", "http"])
def backend(request, tmp_path_factory):
    if request.param == "postgresql":
        url = request.getfixturevalue("postgresql").new_database()
    else:
        url = f"sqlite:///{tmp_path_factory.mktemp('contract') / 'knowqa.db'}"
    with ExitStack() as stack:

        def open_engine():
            if request.param != "http":
                return stack.enter_context(Engine.open(url, Settings(max_memory_chars=MAX_MEMORY_CHARS)))
            address, _ = stack.enter_context(servers.serving(url, max_memory_chars=MAX_MEMORY_CHARS))
            return stack.enter_context(servers.remote(address))

        yield Backend(open_engine, url)


@pytest.fixture(scope="package")
def engine(backend):
    return backend.open()


@pytest.fixture(scope="package")
def replica(backend):
    return backend.open()


@pytest.fixture
def new_memory(engine):
    return lambda: engine.memory(uuid.uuid4().hex)


@pytest.fixture
def memory(new_memory):
    return new_memory()


@pytest.fixture
def library(memory, new_memory):
    library = new_memory()
    memory.attach(library.name)
    return library
