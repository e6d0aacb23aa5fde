"""What a released version wrote, in the files beside this one, opens whole."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from knowqa_engine import Engine
from knowqa_engine.store import service, telegram  # noqa: F401  (they declare tables)
from knowqa_engine.store.database import MIGRATIONS
from knowqa_engine.store.tables import metadata
from tests.service.conftest import postgresql  # noqa: F401

FOLDER = Path(__file__).parent
THE_BOTS_ROWS = """
INSERT INTO chats VALUES ('telegram:1', 'Anna', 'approved', 'telegram:1'), ('telegram:2', 'Ben', 'denied', 'gone');
INSERT INTO telegram_values VALUES ('owner', '1');
INSERT INTO memories VALUES (16, 'library:team', 1, 0, 0);
"""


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


@pytest.fixture(params=["sqlite", "postgresql"])
def used(request, url, tmp_path):
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as database:
        database.executescript((FOLDER / "schema-0003-used.sql").read_text(encoding="utf-8") + THE_BOTS_ROWS)
    if request.param == "sqlite":
        return url
    copy_to_schema_0003(url, copy := request.getfixturevalue("postgresql").new_database())
    return copy


def copy_to_schema_0003(sqlite_url, postgresql_url):
    source, target = (sa.create_engine(each, poolclass=sa.NullPool) for each in (sqlite_url, postgresql_url))
    with source.connect() as old, target.begin() as new:
        alembic = Config(attributes={"connection": new})
        alembic.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(alembic, "0003")
        (schema := sa.MetaData()).reflect(old, only=lambda name, _: name != "alembic_version")
        for table in schema.sorted_tables:
            for row in old.execute(table.select()).mappings():
                new.execute(table.insert().values(**row))
            if table.autoincrement_column is not None:
                new.exec_driver_sql(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def test_a_database_that_was_in_use_is_mended_and_takes_what_is_new(used):
    with Engine.open(used) as engine:
        with engine.database.read() as connection:
            options = {"include_name": lambda name, *_: "procrastinate" not in (name or "")}
            assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        assert [each.admitted_as for each in engine.chats()] == ["admin", None]
        chat, export = engine.memory("chat"), "WhatsApp Chat with Ben.txt"
        assert [each.name for each in chat.documents()] == [export, "йод", "meals"]
        assert [each.text for each in engine.memory("library").unanswered()] == ["Who won the regatta?"]
        assert (chat.timezone(), chat.libraries()) == ("UTC", ["library"])
        assert engine.all_libraries() == ["library", "library:team"]
        assert "Maria" in chat.ask("Who is allergic to peanuts?").text
        chat.forget(chat.facts()[1].id)
        assert "Olga" not in (chat.ask("Who is allergic to peanuts?").text or "")
        added = chat.add_bytes(b"14/03/2026, 09:00 - Ben: The van is in the yard.\n", export, uploader="Ben")
        assert (added.messages, added.uploaders, len(chat.documents())) == (1, ("Anna", "Ben"), 3)
        assert chat.forget_speaker("Anna", author="telegram:1") == 2
