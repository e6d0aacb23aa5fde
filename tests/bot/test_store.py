from contextlib import closing
from datetime import timedelta

import pytest

from knowqa_engine.store import telegram
from knowqa_engine.store.database import Database
from knowqa_engine.store.telegram import Member, StoredUpdate, TelegramStore, Version
from tests.service.conftest import postgresql  # noqa: F401


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, url):
    if request.param == "postgresql":
        pytest.importorskip("psycopg")
        url = request.getfixturevalue("postgresql").new_database()
    with closing(Database(url)) as database:
        yield database


def test_an_update_is_known_by_its_id_and_bot_until_it_is_old(database, monkeypatch):
    store = TelegramStore(database, 2**40)
    done, waiting = store.receive({7: "first", 5: "second"}).values()
    store.finish([done])
    store.count_restart(waiting)
    assert store.receive({7: "first", 5: "second"}) == {}
    assert list(TelegramStore(database, 1).receive({7: "another bot's"})) == [7]
    assert store.pending() == [StoredUpdate(waiting, "second", restarts=1)]

    monkeypatch.setattr(telegram, "KEEP_IDS", timedelta(seconds=-1))
    assert list(store.receive({7: "a week later", 5: "second"})) == [7]


def test_an_edit_that_changes_nothing_is_not_new_even_when_it_is_repeated_late(database):
    store, digests = TelegramStore(database, 1), {1: "first", 2: "first", 3: "second", 4: "first"}
    versions = {update_id: Version("message", digest) for update_id, digest in digests.items()}
    assert list(store.receive({1: "told", 2: "reaction", 3: "edit"}, versions)) == [1, 3]
    assert list(store.receive({2: "reaction", 3: "edit", 4: "edit back"}, versions)) == [4]


def test_values_and_names(database):
    store = TelegramStore(database, 1)
    assert [store.get("owner"), store.put_first("owner", "1"), store.put_first("owner", "2")] == [None, "1", "1"]
    store.put("owner", "3")
    assert store.get("owner") == "3"
    store.member("chat", "1", "Anna", "ru")
    assert store.member("chat", "1", "Annie") == Member("Anna", "ru")
    assert [store.member(memory, "2", "Anna").name for memory in ("chat", "other")] == ["Anna (2)", "Anna"]
