"""On a disk of 8 MB, which a child process mounts for itself alone."""

import os
import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from knowqa_engine import DatabaseUnavailable, Engine
from tests.contract.samples import DRAWER, FEE, FEES, names, texts
from tests.service.servers import ROOT


def on_a_small_disk(folder, *command):
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"', folder, *command]
    return subprocess.run(mounted, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)


def test_a_full_disk_gives_a_clear_error_and_reading_and_removing_still_work(tmp_path):
    if not shutil.which("unshare") or on_a_small_disk(tmp_path, "true").returncode:
        pytest.skip("This system lets no process mount a disk of its own (unshare -rm)")
    result = on_a_small_disk(tmp_path, sys.executable, "-m", __name__, tmp_path)
    assert result.returncode == 0, result.stderr


def prose(megabytes):
    rng = random.Random(megabytes)
    return "\n\n".join(" ".join(f"{rng.getrandbits(32):08x}" for _ in range(110)) for _ in range(int(megabytes * 1000)))


def oversized_uploads(url):
    with Engine.open(url) as engine:
        memory = engine.memory("test")
        memory.add_text(FEES, "fees")
        for megabytes in (9, 5, 3):  # too large for the log; for the file beside it; for a later removal
            with pytest.raises(DatabaseUnavailable, match="is full"):
                memory.add_text(prose(megabytes), "large")
        memory.tell(DRAWER)
        assert (names(memory), texts(memory)) == (["fees"], [DRAWER])


def filled_by_knowqa(url):
    with Engine.open(url) as engine, pytest.raises(DatabaseUnavailable, match="is full"):
        for number in range(100):
            engine.memory("large").add_text(prose(0.2 + number / 1000), str(number))
    with Engine.open(url) as engine:
        memory = engine.memory("large")
        assert len(names(memory)) == number > 3
        assert memory.export()
        memory.clear()
        memory.add_text(prose(0.1), "again")
        memory.clear()


def filled_by_another_program(url, folder):
    with suppress(OSError), (folder / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
    with Engine.open(url) as engine:
        memory = engine.memory("test")
        with pytest.raises(DatabaseUnavailable, match="is full"):
            memory.tell("The cat is called Miso.")
        assert (names(memory), texts(memory)) == (["fees"], [DRAWER])
        assert "35" in memory.ask(FEE, asker="Anna").text
        memory.clear()
        assert names(memory) == texts(memory) == []


if __name__ == "__main__":
    url = f"sqlite:///{sys.argv[1]}/knowqa.db"
    oversized_uploads(url)
    filled_by_knowqa(url)
    filled_by_another_program(url, Path(sys.argv[1]))
