"""What a released version wrote, in the files beside this one, opens whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from knowqa_engine import Engine

FOLDER = Path(__file__).parent


def test_schema_0003_is_migrated_and_gets_its_vectors_in_the_background(url, tmp_path):
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as database:
        database.executescript((FOLDER / "schema-0003.sql").read_text())
    with Engine.open(url) as engine, closing(sqlite3.connect(tmp_path / "knowqa.db")) as database:
        chat = engine.memory("chat")
        assert [(each.speaker, each.key) for each in chat.facts()] == [("Anna", "k1")]
        assert [each.uploaders for each in engine.memory("library").documents()] == [("Anna",)]
        deadline = time.monotonic() + 60
        while engine.consolidation.behind() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert database.execute("SELECT count(*) FROM vectors").fetchone() == (2,)
        assert "blue drawer" in chat.ask("Where is the spare key?").text
        assert "25" in chat.ask("how much vacation do I get").text


def test_export_format_1_is_restored(memory):
    memory.restore((FOLDER / "export-1.json").read_bytes())
    assert "25" in memory.ask("How many days of holiday do employees get?").text
