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


def test_a_database_that_was_in_use_is_mended_and_takes_what_is_new(url, tmp_path):
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as database:
        database.executescript((FOLDER / "schema-0003-used.sql").read_text(encoding="utf-8"))
    with Engine.open(url) as engine:
        chat, export = engine.memory("chat"), "WhatsApp Chat with Ben.txt"
        assert [each.name for each in chat.documents()] == [export, "йод", "meals"]
        assert [each.text for each in engine.memory("library").unanswered()] == ["Who won the regatta?"]
        assert (chat.timezone(), chat.libraries(), engine.all_libraries()) == ("UTC", ["library"], ["library"])
        assert "Maria" in chat.ask("Who is allergic to peanuts?").text
        chat.forget(chat.facts()[1].id)
        assert "Olga" not in (chat.ask("Who is allergic to peanuts?").text or "")
        added = chat.add_bytes(b"14/03/2026, 09:00 - Ben: The van is in the yard.\n", export, uploader="Ben")
        assert (added.messages, added.uploaders, len(chat.documents())) == (1, ("Anna", "Ben"), 3)
        assert chat.forget_speaker("Anna", author="telegram:1") == 2
