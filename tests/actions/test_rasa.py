"""A conversation with the example assistant, through real Rasa."""

import base64
import os
import re
import shutil

import httpx
import pytest

from tests.actions.conftest import action_server
from tests.contract.samples import DRAWER, FEE, KEY, UNKNOWN
from tests.service import servers

PYTHON = os.environ.get("RASA_PYTHON")


@pytest.mark.skipif(not PYTHON, reason="set RASA_PYTHON to the Python of an environment that has Rasa 3.6")
def test_a_conversation(service, tmp_path, monkeypatch):
    monkeypatch.setenv("RASA_TELEMETRY_ENABLED", "false")
    folder = shutil.copytree(servers.ROOT / "examples" / "rasa", tmp_path / "assistant")
    rasa = {"module": "rasa", "python": PYTHON, "cwd": folder}
    with servers.running("train", **rasa) as training:
        assert training.wait() == 0
    port, actions_port = servers.free_port(), servers.free_port()
    endpoints = folder / "endpoints.yml"
    endpoints.write_text(endpoints.read_text().replace("5055", str(actions_port)))

    payloads = []

    def say(message, sender="anna", **more):
        body = {"sender": sender, "message": message} | more
        replies = httpx.post(f"http://127.0.0.1:{port}/webhooks/rest/webhook", json=body, timeout=120, trust_env=False)
        payloads[:] = [button["payload"] for reply in replies.json() for button in reply.get("buttons", [])]
        return " | ".join(reply["text"] for reply in replies.json())

    def trusting(channel):
        return service[0] | {"rasa_authenticated_channels": channel}

    with servers.running("run", "--interface", "127.0.0.1", "--port", port, **rasa) as server:
        with action_server("actions", settings=service[0], port=actions_port):
            servers.wait_until(lambda: servers.answers(f"http://127.0.0.1:{port}/", server), 300)
            assert say("hello") == "Hello! Ask me about the handbook."
            assert "“Membership costs 35 euros a month.” — fees.md, Fees" in say(FEE)
            for _ in range(2):
                assert re.fullmatch(r"I don't know\..* \| Let me pass you to a colleague\.", say(UNKNOWN))
            assert "colleague" not in say(FEE)
            assert "can't keep anything" in say(f"Remember that {DRAWER}")
        with action_server("actions", settings=trusting("slack"), port=actions_port):
            assert "can't keep anything" in say(f"Remember that {DRAWER}", input_channel="slack")
        with action_server("actions", settings=trusting("rest"), port=actions_port):
            assert say(f"Remember that {DRAWER}") == "I'll remember that."
            assert "blue drawer" in say(KEY)
            assert "colleague" in say(KEY, sender="ben")
            file = {"name": "notes.txt", "text": "The ladder is in the garage."}
            assert say("/upload", metadata={"file": file}) == "I've read notes.txt."
            assert "garage" in say("Where is the ladder?")
            assert say(payloads[-1]) == "What is the right answer?"
            assert say("in the attic") == "I'll remember: Where is the ladder? in the attic"
            assert "notes.txt" in say("list documents")
            assert say("Please forget the spare key") == f"I forgot: {DRAWER}"
            assert "drawer" not in say(KEY)
            say("The cat is called Miso.")
            assert say(payloads[0]) == "I'll remember that."
            assert "Miso" in say("What is the cat called?")
            for number in range(3):
                page = f"<html><body><p>Crate {number} is blue.</p><!--{' ' * 19_000_000}--></body></html>"
                file = {"name": f"{number}.html", "content": base64.b64encode(page.encode()).decode()}
                assert say("/upload", metadata={"file": file}) == f"I've read {number}.html."
