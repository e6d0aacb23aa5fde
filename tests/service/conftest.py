import shutil
import uuid

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.service import servers

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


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


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed (apt-get install chromium)")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, service):
    with browser.new_context(base_url=service[0]) as context:
        context.request.post("/sign-in", form={"token": servers.TOKEN})
        page, faults = context.new_page(), []
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: service[0] in request.url or faults.append(request.url))
        yield page
    assert faults == []
