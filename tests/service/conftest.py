import uuid

import httpx
import pytest

from tests.service import servers


@pytest.fixture(scope="session")
def postgresql():
    if not servers.postgresql_programs():
        pytest.skip(servers.NO_POSTGRESQL)
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """The address of a service that the tests share, and its engine."""
    with servers.serving(f"sqlite:///{tmp_path_factory.mktemp('service') / 'knowqa.db'}", max_upload_mb=3) as service:
        yield service


@pytest.fixture
def http(service):
    with httpx.Client(base_url=service[0], headers=servers.BEARER, timeout=120, trust_env=False) as http:
        yield http


@pytest.fixture
def memory(service):
    return service[1].memory(uuid.uuid4().hex)
