import time
import uuid
from contextlib import contextmanager

import httpx
import pytest

from tests.contract.samples import FEES
from tests.service import servers


class Chat:
    """Calls an action server as Rasa does."""

    def __init__(self, http, channel="slack", sender=None):
        self.http, self.channel, self.sender = http, channel, uuid.uuid4().hex if sender is None else sender
        self.events = []

    def post(self, action, text, domain=None, timestamp=None, **message):
        """Every call has all the past events, and each of them has its metadata twice."""
        message = {"text": text, "message_id": uuid.uuid4().hex} | message
        event = {"event": "user", "timestamp": timestamp or time.time(), "input_channel": self.channel}
        self.events.append(event | message | {"parse_data": message})
        tracker = {"sender_id": self.sender, "slots": {}, "latest_message": message, "events": self.events}
        call = {"next_action": action, "sender_id": self.sender, "tracker": tracker, "domain": domain or {}}
        return self.http.post("/webhook", json=call | {"version": "3.6.21"}).raise_for_status().json()

    def __call__(self, action, text="", **message):
        result = self.post(f"action_knowqa_{action}", text, **message)
        self.slots = {event["name"]: event["value"] for event in result["events"]}
        (response,) = result["responses"]
        self.buttons = {button["title"]: button["payload"] for button in response["buttons"]}
        return response["text"]


@contextmanager
def action_server(*arguments, port=None, **options):
    port = port or servers.free_port()
    with servers.running(*arguments, "--port", port, **options) as process:
        servers.wait_until(lambda: servers.answers(f"http://127.0.0.1:{port}/health", process))
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http:
            http.process = process
            yield http


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """The settings that lead to an engine with a library, and that engine."""
    with servers.serving(f"sqlite:///{tmp_path_factory.mktemp('actions') / 'knowqa.db'}") as (address, engine):
        engine.memory("help desk").add_text(f"# Fees\n\n{FEES}", "fees.md")
        yield {"url": address, "token": servers.TOKEN, "rasa_libraries": "help desk, empty"}, engine
