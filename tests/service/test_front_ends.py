"""What the bot does is seen and changed on the admin page, and the reverse. They share only the database."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from knowqa_engine import Engine
from knowqa_engine.store.database import Database
from knowqa_engine.store.telegram import TelegramStore
from tests.bot.conftest import ANNA, BORIS, COST, GROUP, World
from tests.bot.people import group_chat
from tests.bot.server import BOT, BotApi
from tests.contract.samples import DRAWER, FEES, KEY, NEW_FEES
from tests.service import servers
from tests.service.browsing import choose, press, search


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, url):
    return request.getfixturevalue("postgresql").new_database() if request.param == "postgresql" else url


@pytest.fixture
def service(url):
    with servers.serving(url) as service:
        yield service


@pytest.fixture
def world(url, monkeypatch):
    monkeypatch.setattr("bot.welcome.APPROVAL_SECONDS", 0.1)
    with BotApi() as api, Engine.open(url) as engine, closing(Database(url)) as database:
        world = World(api, engine, database).start(allowed_chats={BORIS["id"]}, admins={ANNA["id"]})
        yield world
        world.stop()
        assert api.violations == []


def test_a_library_is_kept_from_both_sides(world, page):
    anna, boris = world.person(ANNA), world.person(BORIS)
    page.goto("/")
    page.get_by_label("Library's name").fill("Handbook 2027")
    press(page, "Start")
    expect(page.locator("#contents")).to_contain_text("empty")
    boris.say(f"/remember {DRAWER}")
    assert "is attached" in anna.say(f"/attach handbook 2027 {BORIS['id']}").text
    anna.send("fees.txt", FEES, caption="/library Handbook 2027")
    page.reload()
    expect(page.locator("#documents")).to_contain_text("Anna")
    expect(page.locator("#readers")).to_contain_text("Boris")
    page.get_by_label("Replace").check()
    choose(page, {"fees.txt": NEW_FEES.encode()})
    expect(page.locator("#documents li")).to_contain_text(["an admin"])
    answer = boris.say(COST)
    assert "48 euros" in answer.text and "35" not in answer.text

    boris.tap(answer, "Wrong")
    told, prompt = world.news()
    assert "admin now sees the question" in told.text
    boris.say("52 euros for me", reply_to=prompt)
    boris.press(boris.say(KEY), "Wrong")  # an answer from his own memory
    page.goto("/questions")
    expect(page.locator(".gap b, .gap .wrong")).to_have_text([COST, "marked wrong"])
    assert "52 euros" not in page.content()
    page.locator(".gap summary").click()
    page.get_by_label("Answer").fill("50 euros a month")
    press(page, "Save")
    expect(page.locator(".gap")).to_have_count(0)
    assert "is attached" in anna.say("/attach Handbook 2027").text
    assert anna.say(COST).text.startswith("50 euros")


def test_the_page_knows_whom_a_remote_bots_settings_let_in(service, page, tmp_path):
    with BotApi() as api, servers.remote(service[0]) as engine, closing(Database(f"sqlite:///{tmp_path}/own")) as own:
        world = World(api, engine, own).start(allowed_chats={BORIS["id"]})
        world.person(ANNA).say(f"/claim {TelegramStore(own, BOT['id']).get('claim code')}")
        world.person(BORIS).say("/help")
        for open, badge in ((None, "allowed by a setting"), (True, "guest"), (False, "waiting")):
            if open is not None:
                world.start(allowed_chats=set(), open=open)
            page.goto("/chats")
            for name, shown in (("Anna", ["admin"]), ("Boris", [badge, "Approve", "Deny"])):
                expect(page.locator("#chats li", has_text=name).locator(".badge, button")).to_have_text(shown)
        world.stop()


def test_a_chat_is_decided_on_from_both_sides(world, page):
    anna, before = world.person(ANNA), world.person(BORIS, group_chat(-5, "Choir", "group"))
    anna.say("/help")
    before.add_bot()
    _, request = world.news()
    page.goto("/")
    press(page.locator("#waiting li", has_text="Choir"), "Approve")
    (told,) = servers.wait_until(world.news)
    assert told.chat_id == -5 and told.text.startswith("The owner has approved")

    before.write(migrate_to_chat_id=GROUP)
    world.news()
    (after := world.person(BORIS, group_chat(GROUP, "Хор «Ёлочка»"))).write(new_chat_title="Хор «Ёлочка»")
    assert world.news() == []
    page.goto("/chats")
    expect(page.locator("#chats li", has_text="Anna").locator(".badge, button")).to_have_text(["admin"])
    search(page, "елочка")
    expect(page.locator("#chats li")).to_contain_text([f"telegram:{GROUP}"])
    expect(page.locator("#chats li")).to_have_count(1)
    press(page, "Deny")
    expect(page.locator("#chats li .badge")).to_have_text("denied")
    assert after.say("/facts@knowqa_bot").text.startswith("Sorry")

    anna.tap(request, "Approve")
    assert [each.chat_id for each in world.news()] == [GROUP, ANNA["id"]]
    page.reload()
    expect(page.locator("#chats li .badge")).to_have_text("approved")
