import pytest

from tests.bot.conftest import ANNA, COST, HANDBOOK
from tests.bot.people import Person, private_chat
from tests.bot.running import bot_process, wait_for_polling
from tests.bot.server import TOKEN, ApiError, BotApi
from tests.bot.trials import crowd_of, crowd_trial, ids_of, kill_trial
from tests.service import servers

VERBOSE = ("-c", "import logging, bot; logging.basicConfig(level='DEBUG'); bot.run()")


def test_kills_lose_nothing_and_store_nothing_twice(tmp_path):
    result = kill_trial(tmp_path, kills=3, seed=1)
    assert result.facts and result.files
    assert (result.lost, result.stored_twice, result.out_of_order, result.unconfirmed) == (0, 0, 0, 0)


def test_a_hundred_chats_each_get_their_own_answer(idle_world):
    api = idle_world.api
    api.flood_limits, people = False, crowd_of(api, 100)
    idle_world.start(allowed_chats=ids_of(people), messages_per_second=1000)
    result = crowd_trial(api, idle_world.database, people, questions=1)
    assert (result.missing, result.wrong) == (0, 0)


def test_the_token_is_in_no_log_and_sigterm_stops_cleanly(tmp_path, url):
    log = tmp_path / "log"
    with BotApi() as api, bot_process(api, url, log, VERBOSE, allowed_chats=ANNA["id"]) as process:
        wait_for_polling(api, process, log)
        anna = Person(api, ANNA, private_chat(ANNA))
        api.faults["sendMessage"].append(ApiError(400, f"Bad Request: a proxy repeats /bot{TOKEN}"))
        anna.write("Hello")
        anna.upload("handbook.txt", HANDBOOK)
        api.wait_for(lambda: any(each.text.startswith("Learned") for each in api.sent))
        process.terminate()
        assert process.wait(60) == 0
    everything = log.read_text() + "".join(each.text for each in api.sent)
    assert "/file/bot4242%3A***/" in everything and "Traceback" in everything
    assert TOKEN.partition(":")[2] not in everything


def test_a_wrong_token_is_a_plain_error(tmp_path, url):
    with BotApi() as api, bot_process(api, url, tmp_path / "log", token="1:wrong-secret") as process:
        assert process.wait(60) == 1
    assert (tmp_path / "log").read_text().strip() == (
        "Error: Telegram does not know this token: it is mistyped or revoked. "
        "Copy the current one from @BotFather into KNOWQA_TELEGRAM_TOKEN."
    )


def test_with_a_remote_engine_the_bot_loads_no_model(tmp_path, url, monkeypatch):
    pytest.importorskip("uvicorn")
    monkeypatch.setenv("KNOWQA_TOKEN", servers.TOKEN)
    log, own_database = tmp_path / "log", f"sqlite:///{tmp_path / 'bot.db'}"
    command = ("-c", "import sys, bot; bot.run(); print({'torch', 'transformers', 'onnxruntime'} & set(sys.modules))")
    with (
        servers.serving(url) as (address, engine),
        BotApi() as api,
        bot_process(api, address, log, command, allowed_chats=ANNA["id"], database=own_database) as process,
    ):
        anna = Person(api, ANNA, private_chat(ANNA))
        anna.upload("handbook.txt", HANDBOOK, caption=COST)
        anna.write("The cat is called Tom.")
        api.wait_for(lambda: len(api.sent) == 3)
        process.terminate()
        process.wait(60)
        assert [each.text[:7] for each in api.sent] == ["Learned", "35 euro", "Remembe"]
        assert len(engine.memory(anna.memory_name).facts()) == 1
    assert log.read_text().splitlines()[-1] == "set()"
