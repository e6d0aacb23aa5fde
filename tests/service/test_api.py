import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import lxml.html
import pytest

from knowqa_engine import (
    Engine,
    EngineUnavailable,
    InvalidInput,
    InvalidSettings,
    Memory,
    ModelUnavailable,
    NotFound,
    UnreadableDocument,
)
from knowqa_engine.service import gate, server
from knowqa_engine.service.idempotency import WRITES
from knowqa_engine.service.protocol import PROGRESS_LINES
from tests.contract.samples import DRAWER, FEE, FEES, SHED, names, pdf, texts
from tests.service import servers
from tests.service.balancer import Balancer


def port_of(address):
    return httpx.URL(address).port


def test_a_taken_port_is_a_plain_error(service):
    with pytest.raises(InvalidSettings, match="--port"):
        server.serve("127.0.0.1", port_of(service[0]))


def test_on_sigterm_the_engine_is_closed(url, tmp_path):
    port = servers.free_port()
    with servers.running("serve", "--port", port, settings={"url": url}) as process:
        servers.wait_until(lambda: servers.answers(f"http://127.0.0.1:{port}/health", process))
        process.terminate()
        assert process.wait(180) == 0
    assert not (tmp_path / "knowqa.db-wal").exists()


def test_openapi_describes_the_whole_interface(http):
    described = {path.split("/")[-1] for path in http.get("/openapi.json").json()["paths"] if path.startswith("/v1/")}
    assert described == (Engine.__abstractmethods__ | Memory.__abstractmethods__) - {"memory", "close"}
    assert described > WRITES
    page = http.get("/docs").text
    assert "/v1/memory/ask" in page and "/v1/memory/search" in page and "Citation" in page
    assert "https://" not in page


def test_plain_http_is_enough(http, memory):
    added = http.post("/v1/memory/add_bytes", params={"memory": memory.name, "name": "fees.txt"}, content=FEES)
    assert added.json()["name"] == "fees.txt"
    answer = http.post("/v1/memory/ask", json={"memory": memory.name, "question": FEE}).json()
    assert answer["citations"][0]["document"] == "fees.txt"
    (found,) = http.post("/v1/memory/search", json={"memory": memory.name, "query": "membership", "limit": 1}).json()
    assert found["document"] == "fees.txt" and "35 euros" in found["quote"]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_api_pages_curl_lines_work_and_a_form_is_refused(http, tmp_path):
    def run(line):
        environment = {"PATH": os.environ["PATH"], "KNOWQA_TOKEN": servers.TOKEN}
        return json.loads(subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True).stdout)

    (tmp_path / "handbook.pdf").write_bytes(pdf(FEES))
    upload, question = lxml.html.fromstring(http.get("/docs").text).xpath("//pre/text()")
    assert "multipart/form-data" in run(upload.replace("--data-binary @", "-F file=@"))["message"]
    assert "application/json" in run(question.replace("-H 'Content-Type: application/json'", ""))["message"]
    assert not run(upload)["already_stored"] and "35 euros" in run(question)["text"]


@pytest.mark.parametrize(
    ("path", "status"), [("/absent", 404), ("/memory", 422), ("/memory?name=%00", 422), (f"/document?id={2**70}", 422)]
)
def test_a_browser_gets_an_error_as_a_page(http, path, status):
    response = http.get(path, headers={"Accept": "text/html"})
    assert response.status_code == status and "Back to the libraries" in response.text


def test_a_call_without_an_upload_reports_progress_too(service, http, memory, monkeypatch):
    response = http.post("/v1/memory/consolidate", json={"memory": memory.name}, headers={"Accept": PROGRESS_LINES})
    assert (response.headers["Content-Type"], response.text) == (PROGRESS_LINES, '{"result": null}\n')

    def consolidate(self, *, progress):  # real steps race with the background thread for the same work
        progress(1, 3)
        progress(2, 3)
        raise ModelUnavailable("The parser is gone.")

    monkeypatch.setattr(type(memory), "consolidate", consolidate)
    steps = []
    with servers.remote(service[0]) as engine, pytest.raises(ModelUnavailable, match="parser"):
        engine.memory(memory.name).consolidate(progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3)]


@pytest.mark.parametrize(
    ("operation", "body", "status", "words"),
    [
        ("ask", b"{", 422, "not valid"),
        ("ask", b"\xff", 400, "body"),
        ("ask", b'{"memory": "m"}', 422, "question"),
        ("ask", b'{"memory": "m", "question": "Why?", "askr": "Anna"}', 422, "askr"),
        ("search", b'{"memory": "m", "query": "key", "limit": "all"}', 422, "limit"),
        ("forget", b'{"memory": "m", "fact_id": 1}', 404, "no fact 1"),
        ("remove", b'{"memory": "m", "document": true}', 422, "true or false"),
        ("forget", b'{"memory": "m", "fact_id": true}', 422, "true or false"),
        ("remove", rb'{"memory": "m", "document": "a", "uploader": "\ud800"}', 422, "uploader"),
        ("facts", rb'{"memory": "m", "\ud800": 1}', 422, "not valid"),
        ("add_bytes", b"text", 422, "memory"),
        ("shout", b"{}", 404, "/docs"),
    ],
)
def test_a_bad_request_names_its_fault(http, operation, body, status, words):
    response = http.post(f"/v1/memory/{operation}", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert words in response.json()["message"]


def test_metrics_count_by_route_and_hold_no_names(http, memory):
    http.post("/v1/memory/facts", json={"memory": memory.name})
    http.get(f"/{memory.name}")
    metrics = http.get("/metrics").text
    assert 'knowqa_requests_total{route="/v1/memory/facts",status="200"}' in metrics
    assert 'knowqa_in_progress{lane="questions"} 0' in metrics
    assert memory.name not in metrics


def test_uploads_are_capped_whether_or_not_they_state_a_length(service, http, memory):
    query = {"memory": memory.name, "name": "big.txt"}
    assert http.post("/v1/memory/add_bytes", params=query, content=iter([b"x" * 2**20] * 4)).status_code == 413
    with servers.remote(service[0]) as engine:
        with pytest.raises(UnreadableDocument, match="3 MB"):
            engine.memory(memory.name).add_bytes(b"x" * 2**22, "big.txt")
        with pytest.raises(InvalidInput, match="limit"):
            engine.memory(memory.name).tell("x" * 2**22)
    assert names(memory) == []


def test_overload_is_refused_while_the_others_are_still_at_work(url):
    with servers.serving(url, max_questions=1, max_uploads=1) as (address, engine), ExitStack() as stack:
        http = stack.enter_context(httpx.Client(base_url=address, headers=servers.BEARER, trust_env=False))
        engine.memory("m").add_text(FEES, "fees")

        def hold(lane, request):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port_of(address))))
            headers = f"Host: h\r\nAuthorization: Bearer {servers.TOKEN}\r\nContent-Type: application/json"
            connection.sendall(request.replace("HEADERS", f"HTTP/1.1\r\n{headers}\r\nContent-Length").encode())
            servers.wait_until(lambda: f'lane="{lane}"}} 1' in http.get("/metrics").text)
            return connection

        with engine.database.write():  # the upload waits for this
            body = '{"memory": "m", "text": "A note.", "name": "note"}'
            upload = hold("uploads", f"POST /v1/memory/add_text HEADERS: {len(body)}\r\n\r\n{body}")
            assert http.post("/v1/memory/restore?memory=m", content="{}").status_code == 429
            answer = http.post("/v1/memory/ask", json={"memory": "m", "question": FEE, "asker": "Anna"})
            assert "35" in answer.json()["text"]
        assert upload.recv(12) == b"HTTP/1.1 200"
        servers.wait_until(lambda: http.post("/v1/memory/restore?memory=m", content="{}").status_code == 422)

        (index,) = engine.indexes.visible("m")
        with index.lock:  # the next question has to catch up with a write, and waits here
            with Engine.open(url) as writer:
                writer.memory("m").add_text(DRAWER, "notes")
            body = f'{{"memory": "m", "question": "{FEE}"}}'
            question = hold("questions", f"POST /v1/memory/ask HEADERS: {len(body)}\r\n\r\n{body}")
            refused = http.post("/v1/memory/ask", json={"memory": "m", "question": FEE})
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            assert refused.json()["error"] == "EngineUnavailable"
            assert http.post("/v1/memory/search", json={"memory": "m", "query": "fees"}).status_code == 429
            assert http.post("/v1/memory/documents", json={"memory": "m"}).status_code == 200
        assert question.recv(12) == b"HTTP/1.1 200"


def test_stalled_uploads_keep_nobody_out_and_are_given_up(service, http, memory, monkeypatch):
    def stall():
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port_of(service[0]))))
        headers = f"Host: h\r\nAuthorization: Bearer {servers.TOKEN}\r\nContent-Length: 100"
        connection.sendall(f"POST /v1/memory/add_bytes?memory=m&name=n HTTP/1.1\r\n{headers}\r\n\r\nsome".encode())
        return connection

    with ExitStack() as stack:
        for _ in range(12):
            stall()
        query = {"memory": memory.name, "name": "fees.txt"}
        assert http.post("/v1/memory/add_bytes", params=query, content=FEES).status_code == 200
        assert http.post("/v1/memory/export", json={"memory": memory.name}).status_code == 200
        monkeypatch.setattr(gate, "SILENCE_SECONDS", 0.1)
        assert stall().recv(12) == b"HTTP/1.1 408"


def test_a_key_is_refused_for_another_write(http, memory):
    def tell(text):
        return http.post(
            "/v1/memory/tell", json={"memory": memory.name, "text": text}, headers={"Idempotency-Key": "k"}
        )

    assert [tell(text).status_code for text in (DRAWER, SHED, DRAWER)] == [200, 422, 200]
    assert texts(memory) == [DRAWER]
    zones = ({"memory": memory.name, "name": name} for name in ("Tokyo", "Berlin", "Tokyo"))
    replies = [http.post("/v1/memory/set_timezone", json=each, headers={"Idempotency-Key": "z"}) for each in zones]
    assert [each.status_code for each in replies] == [200, 422, 200] and replies[2].json() == "Asia/Tokyo"


def test_a_write_whose_reply_is_lost_is_applied_once(service, memory):
    with Balancer(port_of(service[0])) as balancer, servers.remote(balancer.address) as engine:
        remote = engine.memory(memory.name)

        def losing_a_reply(meanwhile=lambda: None):
            def lose():
                balancer.on_reply = lambda: True
                meanwhile()

            balancer.on_reply = lose
            return remote

        fact = losing_a_reply().tell(DRAWER, "Anna")
        assert memory.facts() == [fact]
        assert losing_a_reply().correct(fact.id, SHED).text == SHED
        losing_a_reply().forget(fact.id)
        assert losing_a_reply().add_text(FEES, "fees").id == memory.documents()[0].id
        assert losing_a_reply().add_bytes(DRAWER.encode(), "notes.txt").name == "notes.txt"
        archive = memory.export()
        losing_a_reply(lambda: memory.tell(SHED)).clear()
        assert texts(memory) == [SHED]
        with pytest.raises(NotFound, match="since been"):
            losing_a_reply(memory.clear).tell(DRAWER)
        losing_a_reply().restore(archive)
        assert (names(memory), texts(memory)) == (["fees", "notes.txt"], [])
        assert balancer.unanswered == 8


def test_a_write_that_failed_leaves_its_key_unused(http, memory):
    def remove():
        body = {"memory": memory.name, "document": "fees"}
        return http.post("/v1/memory/remove", json=body, headers={"Idempotency-Key": "k"}).status_code

    assert remove() == 404
    memory.add_text(FEES, "fees")
    assert remove() == 200
    assert names(memory) == []


def test_an_engine_that_is_down_opens_and_then_says_so():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        engine = servers.remote(f"http://127.0.0.1:{unused.getsockname()[1]}")
        with engine, pytest.raises(EngineUnavailable, match="knowqa serve") as caught:
            engine.memory("m").ask(FEE)
    assert servers.TOKEN not in str(caught.value)


@pytest.mark.parametrize("address", ["http://", "http://localhost:port", "https://anna:hush@localhost"])
def test_a_bad_address(address):
    with pytest.raises(InvalidSettings, match="KNOWQA_URL") as caught:
        servers.remote(address)
    assert "hush" not in str(caught.value)


def test_the_client_imports_no_model_and_no_server(service, memory, monkeypatch):
    memory.add_text(FEES, "fees")
    monkeypatch.setenv("KNOWQA_URL", service[0])
    monkeypatch.setenv("KNOWQA_TOKEN", servers.TOKEN)
    program = f"""import sys, knowqa_engine
print(knowqa_engine.Engine.open().memory({memory.name!r}).ask({FEE!r}).text)
print(set(sys.modules) & {{"torch", "onnxruntime", "stanza", "transformers", "sqlalchemy", "fastapi"}})"""
    answer, imported = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert "35 euros" in answer
    assert imported == "set()"
