import re
import subprocess

import httpx
import psutil
import pytest

from knowqa_engine import InvalidSettings
from knowqa_engine.service import admin, server
from knowqa_engine.service.access import COOKIE, CSRF_HEADER, Access
from tests.contract.samples import DRAWER, texts
from tests.service import servers


@pytest.fixture
def visitor(http):
    with httpx.Client(base_url=http.base_url, timeout=120, trust_env=False) as visitor:
        yield visitor


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Accept": "text/html"},
        {"Authorization": "Bearer"},
        {"Authorization": "Bearer wrong"},
        {"Authorization": f"Bearer {servers.TOKEN}x"},
        {"Authorization": f"Basic {servers.TOKEN}"},
        {"Authorization": "Bearer ключ".encode()},
        {"Cookie": f"{COOKIE}=a.b.c"},
        {"Cookie": f"{COOKIE}=ключ".encode()},
    ],
    ids=str,
)
def test_every_route_but_health_and_sign_in_refuses_a_missing_or_wrong_token(service, http, visitor, headers):
    routes = {(method, path) for path, item in http.get("/openapi.json").json()["paths"].items() for method in item}
    routes |= {(method, each.path) for each in admin.router(service[1], None, None).routes for method in each.methods}
    routes |= {("GET", path) for path in ("/docs", "/openapi.json", "/absent", "/health/")}
    assert len(routes) > 30
    admitted = {path for method, path in routes if visitor.request(method, path, headers=headers).status_code != 401}
    assert admitted == {"/health", "/health/ready", "/sign-in"}


def test_the_client_says_how_to_mend_a_token(service):
    for token in (None, "wrong"):
        with servers.remote(service[0], token) as engine, pytest.raises(InvalidSettings, match="KNOWQA_TOKEN"):
            engine.memories()
    with pytest.raises(InvalidSettings, match="control character") as caught:
        servers.remote(service[0], "hush\r\nX-Other: header")
    assert "hush" not in str(caught.value)


def test_a_cookie_alone_changes_nothing(visitor, memory):
    assert visitor.post("/sign-in", data={"token": "wrong"}).status_code == 401
    cookie = visitor.post("/sign-in", data={"token": servers.TOKEN}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and servers.TOKEN not in cookie
    csrf = re.search(r'name="csrf" content="(\w+)"', visitor.get("/").text)[1]

    def tell(headers):
        return visitor.post(
            "/v1/memory/tell", json={"memory": memory.name, "text": DRAWER}, headers=headers
        ).status_code

    assert tell({}) == tell({CSRF_HEADER: "0" * 32}) == tell({CSRF_HEADER: csrf, "Sec-Fetch-Site": "same-site"}) == 403
    assert texts(memory) == []
    assert tell({CSRF_HEADER: csrf}) == 200


def test_replicas_share_a_generated_token_and_a_new_token_ends_sessions(url):
    with servers.serving(url, None) as (first, engine), servers.serving(url, None) as (second, _):
        token = Access(engine).token.decode()
        assert len(token) >= 32
        with httpx.Client(trust_env=False) as visitor, servers.serving(url, "новый") as (third, _):
            visitor.post(f"{first}/sign-in", data={"token": token})
            assert [visitor.get(each).status_code for each in (first, second, third)] == [200, 200, 401]
            with servers.remote(third, "новый") as remote:
                assert remote.memories() == []


def test_a_copied_cookie_dies_with_its_session(http, visitor):
    cookie = visitor.post("/sign-in", data={"token": servers.TOKEN}).cookies[COOKIE]
    csrf = re.search(r'name="csrf" content="(\w+)"', visitor.get("/").text)[1]
    assert visitor.post("/sign-out", headers={CSRF_HEADER: csrf}).status_code == 204
    assert visitor.get("/", headers={"Cookie": f"{COOKIE}={cookie}"}).status_code == 401


def test_a_generated_token_that_was_replaced_stays_dead(url, monkeypatch):
    monkeypatch.setenv("KNOWQA_URL", url)
    first = server.current_token()
    with monkeypatch.context() as patch:
        patch.setenv("KNOWQA_TOKEN", "chosen")
        assert server.current_token() == "chosen"
        with pytest.raises(InvalidSettings, match="KNOWQA_TOKEN"):
            server.current_token(renewed=True)
    second, third = server.current_token(), server.current_token(renewed=True)
    assert len({first, second, third}) == 3
    assert server.current_token() == third


def test_serve_binds_loopback_logs_no_token_and_keeps_what_it_acknowledged(url, engine, tmp_path):
    port, settings = servers.free_port(), {"url": url}
    with (
        (tmp_path / "log").open("w") as log,
        servers.running("serve", "--port", port, settings=settings, stdout=log, stderr=log) as process,
    ):
        with servers.running("serve", "--show-token", settings=settings, stdout=subprocess.PIPE, text=True) as shown:
            token = shown.communicate()[0].strip()
        servers.wait_until(lambda: servers.answers(f"http://127.0.0.1:{port}/health", process))
        listening = [each.laddr for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
        assert listening == [("127.0.0.1", port)]
        with servers.remote(f"http://127.0.0.1:{port}", token) as remote:
            added = remote.memory("family").add_text(DRAWER, "notes")
        process.kill()
    assert [each.id for each in engine.memory("family").documents()] == [added.id]
    assert "--show-token" in (tmp_path / "log").read_text()
    assert token not in (tmp_path / "log").read_text()
