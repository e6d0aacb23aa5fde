import json
import socket
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime

import httpx
import pytest

from bot import inbox
from bot.app import QUESTION_THREADS
from bot.settings import BotSettings
from knowqa_engine import DatabaseUnavailable, EngineUnavailable, InvalidSettings
from knowqa_engine.store.telegram import TelegramStore, updates
from tests.bot.conftest import ANNA, BORIS, COST, HANDBOOK
from tests.bot.running import wait_until
from tests.bot.server import BOT, TOKEN, ApiError, flood
from tests.bot.trials import crowd_of

CAT = "The cat is called Tom."
SECRET = "a-long-enough-secret"


@pytest.fixture
def store(idle_world):
    return TelegramStore(idle_world.database, BOT["id"])


def calls(world, method):
    return [call for call in world.api.calls if call[0] == method]


def test_an_update_is_stored_before_it_is_confirmed_and_survives_a_stop(world, anna, store, monkeypatch):
    monkeypatch.setattr(inbox, "DRAIN_SECONDS", 0)
    file = anna.attach(HANDBOOK, file_name="handbook.txt")
    world.api.held_files[file["file_id"]] = gate = threading.Event()
    anna.write(document=file)
    anna.write(CAT)
    world.api.wait_for(lambda: not world.api.updates)
    world.stop()
    assert len(store.pending()) == 2

    gate.set()
    world.start().news()

    assert (anna.names(), anna.told()) == (["handbook.txt"], [CAT])


def test_an_update_that_cannot_be_stored_is_not_confirmed(world, anna, monkeypatch):
    receive, faults = TelegramStore.receive, [DatabaseUnavailable("The disk is full.")]

    def failing_once(*args):
        if faults:
            raise faults.pop()
        return receive(*args)

    monkeypatch.setattr(TelegramStore, "receive", failing_once)
    assert anna.say(CAT).text == "Remembered." and not faults


def test_a_repeated_update_is_applied_once_and_its_text_is_dropped(world, anna):
    with world.api.changed:
        anna.write("Hello, marzipan?")
        (update,) = world.api.updates
    world.reply()
    world.start().api.repeat(update)
    assert world.news() == []
    assert b"marzipan" not in json.dumps(rows(world)).encode()


def rows(world):
    with world.database.inbox().read() as connection:
        return [list(map(str, row)) for row in connection.exec_driver_sql("SELECT * FROM telegram_updates")]


def test_each_chat_keeps_its_order(world, anna):
    people, facts = (anna, world.person(BORIS)), [f"Box {number} is full." for number in range(8)]
    anna.upload("handbook.txt", HANDBOOK)
    for fact in facts:
        for person in people:
            person.write(fact)
    replies = world.news()
    for person in people:
        answered = [each.reply_to for each in replies if each.chat_id == person.chat["id"]]
        assert person.told() == facts and answered == sorted(answered)


def test_a_failing_update_is_reported_once_and_blocks_nothing(world, anna, monkeypatch):
    monkeypatch.setattr(type(anna.memory), "export", lambda memory: 1 / 0)
    world.api.push("message", {"text": "an update that python-telegram-bot cannot parse"})
    anna.write("/export")
    anna.write(CAT)
    assert [each.text[:11] for each in world.news()] == ["Something w", "Remembered."]
    assert world.start().news() == []


def test_an_update_that_keeps_crashing_the_bot_is_given_up(idle_world, store):
    anna = idle_world.person(ANNA)
    anna.write("The poison is here.")
    anna.write(CAT)
    poison, _ = store.receive({each["update_id"]: json.dumps(each) for each in idle_world.api.updates}).values()
    for _ in range(inbox.MAX_RESTARTS):
        store.count_restart(poison)

    assert [each.text[:11] for each in idle_world.start().news()] == ["Something w", "Remembered."]
    assert anna.told() == [CAT]


def test_while_the_engine_is_down_a_message_waits(world, anna, monkeypatch):
    def down(*args):
        raise EngineUnavailable("The service is down.")

    with monkeypatch.context() as patch:
        patch.setattr(type(world.engine), "chats", down)
        anna.write(CAT)
        world.api.wait_for(lambda: world.api.sent)
    assert [each.text[:24] for each in world.news()] == ["My memory is unavailable", "Remembered."]
    assert anna.told() == [CAT]


def test_a_flood_wait_is_honoured_and_holds_up_no_other_chat(world, anna):
    world.api.faults["sendMessage"].append(flood(2))
    anna.write(CAT)
    world.api.wait_for(lambda: calls(world, "sendMessage"))
    world.person(BORIS).write("Hello")
    assert {each.chat_id for each in world.news()} == {ANNA["id"], BORIS["id"]}
    refused, repeated = (time for _, sent, time in calls(world, "sendMessage") if sent["chat_id"] == ANNA["id"])
    assert repeated - refused >= 2


def test_a_network_error_is_repeated_but_a_bad_request_is_not(world, anna):
    world.api.faults["getUpdates"].append(ApiError(502, "Bad Gateway"))
    world.api.faults["sendMessage"].append(ApiError(502, "Bad Gateway"))
    assert anna.say(CAT).text == "Remembered."
    world.api.faults["sendMessage"].append(ApiError(400, "Bad Request: not enough rights"))
    assert anna.say("/facts").text.startswith("Something went wrong")
    assert len(calls(world, "sendMessage")) == 4


def test_a_user_who_blocked_the_bot_or_a_late_button_stops_nothing(world, anna):
    confirmation = anna.say(CAT)
    world.api.faults["answerCallbackQuery"].append(ApiError(400, "Bad Request: query is too old"))
    anna.tap(confirmation, "Undo")
    assert world.reply().text == "Forgotten."
    world.api.blocked.add(ANNA["id"])
    anna.write(CAT)
    assert world.news() == [] and anna.told() == [CAT]


def test_only_known_kinds_of_update_are_taken(world, anna):
    assert world.api.allowed_updates == ["message", "edited_message", "callback_query", "my_chat_member"]
    message = world.api.new_message(ANNA["id"], text=CAT, **{"from": BORIS})
    world.api.repeat({"update_id": 1, "guest_message": message})
    assert world.news() == [] and anna.told() == []


def test_a_second_poller_stops_the_bot_with_a_reason(idle_world):
    idle_world.api.faults["getUpdates"] += [ApiError(409, "Conflict: terminated by other getUpdates request")] * 10
    assert "Another program is receiving" in str(idle_world.start().bot.error)


def test_a_revoked_token_stops_the_bot_with_its_cause_and_loses_no_message(world, anna):
    file = anna.attach(HANDBOOK, file_name="handbook.txt")
    world.api.faults["getFile"].append(ApiError(401, "Unauthorized"))
    anna.write(document=file)
    anna.write(CAT)
    assert "revoked" in str(wait_until(lambda: world.bot.error))
    world.start().news()
    assert (anna.names(), anna.told()) == (["handbook.txt"], [CAT])

    world.api.change_token("4242:the-next-one")
    assert "revoked" in str(wait_until(lambda: world.bot.error))


def test_an_address_that_is_no_bot_api_is_named(idle_world):
    assert "API_URL" in str(idle_world.start(api_url=f"{idle_world.api.url}/nothing").bot.error)


@pytest.mark.parametrize("stored_by", ["this version", "the release"])
def test_another_bots_messages_are_not_taken_for_those_of_the_same_number(world, anna, stored_by):
    old = ["The gate code is 4821.", "The van is blue."]
    for number, text in enumerate(old):
        if stored_by == "the release":
            anna.memory.tell(text, "Anna", key=f"telegram:101:{2 * number + 1}", time=datetime(2026, 1, 1, tzinfo=UTC))
        else:
            anna.say(text)
    world.stop()
    world.api.change_token("777:another-bot")
    world.start()

    assert anna.say(CAT).text == "Remembered."
    question = anna.write("What is the cat called?")
    world.news()
    anna.edit(question, "What is the dog called?")
    world.reply()
    assert anna.say("/forget", reply_to=question).text.startswith("I have nothing like that")
    assert anna.told() == [*old, CAT]


def test_a_fact_stored_by_the_release_still_follows_its_message(world, anna):
    message = world.api.new_message(ANNA["id"], text=CAT, **{"from": ANNA})
    anna.memory.tell(CAT, "Anna", key=f"telegram:101:{message['message_id']}")
    anna.edit(message, "The cat is called Miso.")
    assert world.reply().text == "Corrected." and anna.told() == ["The cat is called Miso."]


def test_an_open_reader_holds_up_no_reply_and_the_log_is_emptied_after_it(world, anna, caplog):
    with closing(sqlite3.connect(world.database.inbox().url.database)) as backup:
        backup.execute("BEGIN").execute("SELECT * FROM telegram_updates").fetchall()
        for _ in range(3):
            assert "/ask" in anna.say("/help marzipan").text
    assert "locked" not in caplog.text
    wait_until(lambda: b"marzipan" not in world.stored_bytes())


def test_a_question_waits_for_no_write_nor_for_the_facts_that_do(idle_world):
    people = crowd_of(idle_world.api, QUESTION_THREADS + 1)
    world = idle_world.start(allowed_chats={each.chat["id"] for each in people})
    for person in people:
        person.write("/help")
    world.news()
    asker, *tellers = people
    world.engine.memory(asker.memory_name).add_text(HANDBOOK, "handbook")
    with world.database.write():  # as an upload, a removal or a vacuum does
        for person in tellers:
            person.write(CAT)
        seen = len(world.api.sent)
        for text in (COST, "/search Сколько стоит членство в мастерской?", "/help"):
            asker.write(text)
        world.api.wait_for(lambda: len(world.api.sent) == seen + 3)
        answer, _, help = world.api.sent[seen:]
        assert "35 euros" in answer.text and "Пришлите" in help.text
    assert [each.text for each in world.news()[3:]] == ["Remembered."] * len(tellers)


def test_an_update_that_the_release_left_unfinished_is_applied_once(idle_world):
    anna = idle_world.person(ANNA)
    anna.write(CAT)
    (update,) = idle_world.api.updates
    row = {"bot_id": BOT["id"], "update_id": update["update_id"], "restarts": 0, "received_at": datetime.now(UTC)}
    with idle_world.database.write() as connection:
        connection.execute(updates.insert().values(**row, payload=json.dumps(update)))
    idle_world.api.updates.clear()
    idle_world.start().api.wait_for(lambda: idle_world.api.sent)
    idle_world.api.repeat(update)
    assert idle_world.reply().text == "Remembered." and idle_world.start().news() == []


def test_the_webhook_checks_its_secret_and_stores_before_it_answers(idle_world, store):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    world = idle_world.start(webhook_url="https://bot.example/hook", webhook_secret=SECRET, webhook_port=port)
    assert world.api.webhook["secret_token"] == SECRET
    anna = world.person(ANNA)
    file = anna.attach(HANDBOOK, file_name="handbook.txt")
    world.api.held_files[file["file_id"]] = gate = threading.Event()
    anna.write(document=file)
    update = json.dumps(world.api.updates.pop())

    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:

        def post(body, secret):
            return client.post("/hook", content=body, headers={"X-Telegram-Bot-Api-Secret-Token": secret}).status_code

        assert [post(update, ""), post(update, "wrong"), post("{", SECRET), post("[]", SECRET)] == [403, 403, 400, 400]
        assert store.pending() == []
        assert [post(update, SECRET), post(update, SECRET)] == [200, 200]
        assert len(store.pending()) == 1

    gate.set()
    assert world.reply().text.startswith("Learned")
    wait_until(lambda: not store.pending())


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({}, "KNOWQA_TELEGRAM_TOKEN"),
        ({"token": "not a token"}, "@BotFather"),
        ({"token": TOKEN, "webhook_url": "https://bot.example"}, "KNOWQA_TELEGRAM_WEBHOOK_SECRET"),
        ({"token": TOKEN, "allowed_chats": "1,me"}, "KNOWQA_TELEGRAM_ALLOWED_CHATS"),
    ],
)
def test_a_wrong_setting_is_named(settings, named):
    with pytest.raises(InvalidSettings, match=named) as refusal:
        BotSettings(**settings)
    assert TOKEN not in str(refusal.value)
