"""Rule 6: no dependency reports anything."""

import os
import subprocess
import sys

from huggingface_hub.constants import HF_HOME

from knowqa_engine.settings import Settings
from tests.service.servers import ROOT

PROGRAM = """
import sys
sys.addaudithook(lambda event, arguments: event in ("socket.connect", "socket.getaddrinfo") and print(event, arguments))
from knowqa_engine import Engine
with Engine.open() as engine:
    engine.memory("test").tell("The boat is in the harbour.")
    print(engine.memory("test").ask("Where is the boat?").text)
from huggingface_hub.utils import build_hf_headers
assert "torch" not in build_hf_headers()["user-agent"]
"""


def test_a_run_leaves_nothing_in_the_users_folders_and_connects_nowhere(memory, url, tmp_path):
    memory.tell("The van is in the yard.")
    memory.ask("Where is the van?")  # fetches the models
    (home := tmp_path / "home").mkdir()
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "XDG_" not in name}
    folders = {"HOME": home, "HF_HOME": HF_HOME, "KNOWQA_CACHE_DIR": Settings().cache_dir, "PYTHONPATH": ROOT}
    environment = inherited | {name: str(path) for name, path in folders.items()} | {"KNOWQA_URL": url}
    (answer,) = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True).splitlines()
    assert "harbour" in answer
    assert list(home.rglob("*")) == []
