"""Rules 2 and 3 where one process cannot show them: kills, other processes, and the bytes of the file."""

import random
import re
import signal
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from knowqa_engine import DatabaseUnavailable, Engine, ModelUnavailable
from knowqa_engine.settings import Settings
from knowqa_engine.store import scrubbing, service, telegram  # noqa: F401  (they declare tables)
from knowqa_engine.store.database import Database
from knowqa_engine.store.tables import metadata
from tests.service import servers

WRITER = """
import itertools, sys
from knowqa_engine import Engine
memory = Engine.open(sys.argv[1]).memory("test")
for number in itertools.islice(itertools.count(), int(sys.argv[3])):
    name = f"{sys.argv[2]}-{number}"
    memory.add_text("\\n\\n".join(f"Paragraph {part} of {name}." for part in range(20)), name)
    print(name, flush=True)
"""


def writer(url, label, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, url, label, str(count)], stdout=subprocess.PIPE, text=True)


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.glob("knowqa.db*"))


def count(folder, query):
    with closing(sqlite3.connect(folder / "knowqa.db")) as connection:
        return connection.execute(f"SELECT count(*) FROM {query}").fetchone()[0]


def test_acknowledged_writes_survive_kills_and_none_is_half_stored(url, tmp_path):
    rng, acknowledged = random.Random(0), set()
    for round in range(4):
        with writer(url, f"round{round}", 10_000) as process:
            acknowledged |= {process.stdout.readline().strip() for _ in range(3)}
            time.sleep(rng.random() / 20)
            process.send_signal(signal.SIGKILL)
            acknowledged |= set(process.stdout.read().split())
    with Engine.open(url) as engine:
        names = [document.name for document in engine.memory("test").documents()]
    assert acknowledged <= set(names)
    assert count(tmp_path, "episodes") == 20 * len(set(names))


def test_processes_open_a_new_file_together_and_store_the_same_text_once(url):
    processes = [writer(url, "same", 8) for _ in range(3)]
    assert [len(process.communicate()[0].split()) for process in processes] == [8, 8, 8]
    with Engine.open(url) as engine:
        assert [document.name for document in engine.memory("test").documents()] == [f"same-{n}" for n in range(8)]


def test_threads_write_remove_and_ask_at_once(engine):
    def work(number):
        memory = engine.memory(f"chat {number % 2}")
        memory.add_text(f"The code of locker {number}00 is {number}917.", f"locker {number}")
        memory.add_text(f"Note {number} is short-lived.", f"note {number}")
        memory.remove(f"note {number}")
        return memory.ask(f"What is the code of locker {number}00?").text

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(1, 13))) == [f"{number}917" for number in range(1, 13)]


def test_another_engine_honours_a_removal_at_its_next_answer(url, memory):
    memory.add_text("The vault code is 5521.", "vault")
    assert memory.ask("What is the vault code?").text == "5521"
    with Engine.open(url) as other:
        other.memory("test").remove("vault")
    assert memory.ask("What is the vault code?").text is None


def test_removed_documents_leave_no_bytes_in_the_file_or_its_log(memory, tmp_path):
    rng, kept = random.Random(0), []
    for step in range(150):
        secret = f"zq{rng.getrandbits(40):x}zq"
        paragraphs = (f"{secret} " * rng.choice((1, 3, 10, 40)) for _ in range(rng.choice((1, 1, 2, 9))))
        memory.add_text("\n\n".join(paragraphs), f"{secret}.txt")
        kept.append(secret)
        while step > 40 and rng.random() < 0.5 and kept:
            removed = kept.pop(rng.randrange(len(kept)))
            memory.remove(f"{removed}.txt")
            assert removed.encode() not in stored_bytes(tmp_path)
    assert all(secret.encode() in stored_bytes(tmp_path) for secret in kept)


@pytest.mark.parametrize("prompt_bytes", [2**30, 0], ids=["small file", "large file"])
def test_copies_left_by_rows_that_moved_between_pages_are_cleared(url, tmp_path, monkeypatch, prompt_bytes):
    monkeypatch.setattr(scrubbing, "PROMPT_BYTES", prompt_bytes)
    rng, database, kept = random.Random(0), Database(url), set()
    with database.write() as connection:
        connection.exec_driver_sql("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT, model TEXT)")
        for number in range(6000):
            connection.exec_driver_sql(
                "INSERT INTO notes VALUES (?, ?, '')", (number, f"zq{number}zq " * rng.choice((1, 10, 90)))
            )
            kept.add(number)
            connection.exec_driver_sql(
                "UPDATE notes SET model = 'a longer value' WHERE id = ?", (rng.randrange(number + 1),)
            )
            if rng.random() < 0.8:
                kept.discard(removed := rng.randrange(number + 1))
                connection.exec_driver_sql("DELETE FROM notes WHERE id = ?", (removed,))

    def lingering():
        return set(map(int, re.findall(rb"zq(\d+)zq", stored_bytes(tmp_path)))) - kept

    database.empty_log()
    assert lingering(), "secure_delete alone is enough here, so this tests nothing"
    database.scrub()
    database.close()
    assert not lingering()


def test_a_forgotten_fact_leaves_nothing_in_what_later_pronouns_took_from_it(memory, tmp_path):
    fact = memory.tell("Priya borrowed the theodolite.")
    for sentence in ["She took it to the lab.", *["She cleaned it."] * 8]:
        memory.tell(sentence)
    memory.ask("Where is the theodolite?", asker="Ben")
    assert count(tmp_path, "triplets WHERE content LIKE '%theodolite%'") == 10
    memory.forget(fact.id)
    assert b"theodolite" not in stored_bytes(tmp_path)
    assert memory.ask("Where is the theodolite?").text is None


def test_consolidation_resumes_in_the_background_of_the_next_engine(url, tmp_path):
    with writer(url, "text", 2) as process:
        process.communicate()
    assert count(tmp_path, "episodes WHERE model = ''")
    with Engine.open(url):
        deadline = time.monotonic() + 120
        while count(tmp_path, "episodes WHERE model = ''") and time.monotonic() < deadline:
            time.sleep(0.1)
    assert count(tmp_path, "episodes WHERE model = ''") == 0
    assert count(tmp_path, "mlsus") == 40


def test_a_memory_that_cannot_be_consolidated_holds_up_no_other(url, tmp_path):
    with writer(url, "text", 1) as process:
        process.communicate()
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as connection, connection:
        connection.execute("UPDATE episodes SET layout = '[]'")
    with Engine.open(url) as engine:
        engine.memory("zoo").add_text("The okapi is fed at noon.", "notes")
        deadline = time.monotonic() + 60
        while not count(tmp_path, "mlsus") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert engine.consolidation.behind() == ["test"]


def test_threads_that_empty_the_log_at_once_all_succeed(engine, caplog):
    def work(number):
        engine.memory(f"chat {number}").add_text(f"Note {number} is short-lived.", "note")
        engine.database.empty_log()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(60)))
    assert not caplog.records


def test_the_name_of_a_removed_copy_leaves_no_bytes(memory, tmp_path):
    for name in ("notes", "zq5521zq"):
        memory.add_text("The gate is green.", name)
    memory.remove("zq5521zq")
    assert b"zq5521zq" not in stored_bytes(tmp_path)


def test_a_cached_index_learns_what_a_removal_did_to_other_messages(memory, engine):
    def tell(text, day, **others):
        return memory.tell(text, time=datetime(2026, 3, day), **others).id

    said_next, question = tell("It rains.", 3), tell("Who has the van?", 2)
    stored_next, other, reply = (
        tell("Tea is at five.", 1),
        tell("The cat is in.", 4),
        tell("I do.", 5, reply_to=question),
    )
    memory.consolidate()
    memory.forget(question)
    (index,) = engine.indexes.visible("test")
    held = {id: (piece.episode.reply_to, piece.episode.after_gap) for id, (piece,) in index.facts.pieces.items()}
    assert held == dict.fromkeys((said_next, stored_next, reply), (None, True)) | {other: (None, False)}
    assert index.facts.vectors == 4


def test_a_backup_holds_up_no_removal_and_the_log_is_emptied_after_it(memory, engine, tmp_path):
    memory.add_text("The vault code is zq5521zq.", "vault")
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM episodes").fetchall()
        memory.remove("vault")
        engine.database.empty_log()
        assert b"zq5521zq" in stored_bytes(tmp_path)  # for the backup to read
        backup.rollback()
    servers.wait_until(lambda: b"zq5521zq" not in stored_bytes(tmp_path), 30)


def test_a_question_and_its_follow_up_do_not_wait_for_another_chats_write(memory, engine):
    memory.add_text("The theatre opened in 1911.\n\nThe theatre closed in 1968.", "notes")
    memory.consolidate()
    with engine.database.write():
        assert "1911" in memory.ask("When did the theatre open?", asker="Anna").text
        assert "1968" in memory.ask("and when did it close?", asker="Anna").text


def test_an_old_sqlite_is_named(url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(DatabaseUnavailable, match=r"needs 3\.35"):
        Engine.open(url)


def test_rows_derived_by_another_model_are_derived_again(memory, tmp_path):
    memory.tell("The boat is in the harbour.")
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as connection, connection:
        connection.execute("UPDATE episodes SET model = 'older'")
        connection.execute("UPDATE triplets SET model = 'older'")
    memory.consolidate()
    assert (count(tmp_path, "triplets"), count(tmp_path, "triplets WHERE model = 'older'")) == (1, 0)


def test_the_migrations_build_the_declared_schema_in_a_private_file(engine, url, tmp_path):
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    assert differences == []
    assert stat.S_IMODE((tmp_path / "knowqa.db").stat().st_mode) == 0o600


def test_a_database_of_a_newer_release_is_refused_untouched(url, tmp_path):
    Engine.open(url).close()
    with closing(sqlite3.connect(tmp_path / "knowqa.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DatabaseUnavailable, match="newer knowqa"):
        Engine.open(url)
    assert count(tmp_path, "alembic_version WHERE version_num = '9999'") == 1


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("knowqa.db", "not a URL"),
        ("sqlite://", "in-memory"),
        ("mysql://host/name", "not mysql"),
        ("sqlite:///{folder}/letter.txt", "not a database"),
        ("sqlite:///{folder}/letter.txt/inside.db", "Cannot use the database"),
    ],
)
def test_a_database_that_cannot_be_used_gives_the_cause(tmp_path, address, cause):
    (tmp_path / "letter.txt").write_text("Dear reader, " * 100)
    with pytest.raises(DatabaseUnavailable, match=cause):
        Engine.open(address.format(folder=tmp_path))
    assert (tmp_path / "letter.txt").read_text() == "Dear reader, " * 100


def test_a_missing_model_is_named_and_loses_nothing(url, tmp_path):
    (folder := tmp_path / "no-model").mkdir()
    settings = Settings(reader_en=str(folder), parser=str(folder), cache_dir=tmp_path / "cache")
    with Engine.open(url, settings) as engine:
        engine.memory("test").add_text("The gate code is 8812.", "gate")
        with pytest.raises(ModelUnavailable, match="no-model"):
            engine.memory("test").ask("What is the gate code?")
        with pytest.raises(ModelUnavailable, match="no-model"):
            engine.memory("test").tell("The gate is green.")
    with Engine.open(url) as engine:
        assert engine.memory("test").ask("What is the gate code?").text == "8812"
        assert engine.memory("test").facts() == []
