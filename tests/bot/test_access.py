import re
from dataclasses import replace

import pytest

from knowqa_engine import Chat
from tests.bot.conftest import ANNA, BORIS, COST, GROUP, HANDBOOK, OLGA


@pytest.fixture
def code(idle_world, capsys):
    idle_world.start(allowed_chats=set())
    return re.search(r"/claim (\w+)", capsys.readouterr().out)[1]


@pytest.fixture
def owner(idle_world, code):
    anna = idle_world.person(ANNA)
    assert anna.say(f"/start {code}").text.startswith("You are now my owner")
    return anna


def test_it_is_closed_until_claimed_and_the_code_works_once(idle_world, code, capsys):
    anna, boris = idle_world.person(ANNA), idle_world.person(BORIS)
    assert anna.send("handbook.txt", HANDBOOK).text.startswith("Sorry, this is a private bot")
    assert anna.say("/claim 0000").text.startswith("That code is wrong")
    assert idle_world.engine.memories() == [] and "getFile" not in [call[0] for call in idle_world.api.calls]

    assert anna.say(f"/claim {code}").text.startswith("You are now my owner")
    assert anna.say("The cat is called Tom.").text == "Remembered."

    boris.write(f"/claim {code}")
    assert idle_world.news()[0].text.startswith("That code is wrong")
    idle_world.start(allowed_chats=set())
    assert "/claim" not in capsys.readouterr().out


def test_the_owner_is_asked_once_approves_and_withdraws(idle_world, owner):
    world, olga = idle_world, idle_world.person(OLGA)
    olga.write("Привет")
    refusal, request = world.news()
    assert refusal.text.startswith("Извините") and refusal.chat_id == OLGA["id"]
    assert (request.chat_id, request.text) == (ANNA["id"], "Ольга (id 103) asks to use the bot.")
    assert list(request.buttons) == ["Approve", "Deny"]
    assert olga.say("Кот спит.").chat_id == OLGA["id"] and olga.told() == []

    owner.tap(request, "Approve")
    assert world.news()[0].text.startswith("Владелец разрешил")
    assert olga.say("Кот спит.").text == "Запомнил."

    owner.press(owner.say("/chats"), "Withdraw: Ольга")
    assert olga.say("/facts").text.startswith("Извините")


def test_a_denied_chat_gets_few_refusals_and_the_owner_no_more_requests(idle_world, owner):
    boris = idle_world.person(BORIS)
    boris.write("Hello")
    owner.press(idle_world.news()[1], "Deny")
    for _ in range(10):
        boris.write("Hello")
    assert [each.chat_id for each in idle_world.news()] == [BORIS["id"]] * 2


def test_a_group_is_asked_about_on_joining_and_introduced_when_approved(idle_world, owner):
    idle_world.member(BORIS).add_bot()
    refusal, request = idle_world.news()
    owner.tap(request, "Approve")
    introduction, _ = idle_world.news()
    assert refusal.chat_id == introduction.chat_id == GROUP and "Privacy mode is on" in introduction.text


def test_a_withdrawal_through_the_engine_holds_at_once(world, anna):
    confirmation = anna.say("The cat is called Tom.")
    world.engine.save_chat(replace(world.engine.chats(anna.memory_name)[0], access="denied"))
    assert anna.say("/facts").text.startswith("Sorry")
    assert anna.refused_press(confirmation, "Undo").startswith("Sorry")


def test_an_admin_is_served_even_if_denied_before(idle_world):
    anna = idle_world.person(ANNA)
    idle_world.engine.save_chat(Chat(anna.memory_name, "Anna", "denied", anna.memory_name))
    idle_world.start(admins={ANNA["id"]})
    assert anna.say("/facts").text == "No facts."


def test_an_open_bot_has_quotas_and_can_be_closed_again(idle_world):
    world = idle_world.start(allowed_chats={ANNA["id"]}, open=True, guest_memory_chars=100, guest_file_mb=1)
    guest, anna = world.person(BORIS), world.person(ANNA)
    assert guest.send("handbook.txt", HANDBOOK).text.startswith("Learned")
    assert "quota" in guest.send("more.txt", f"{HANDBOOK} Cash only.").text
    assert "quota" in guest.say("The spare key is in the blue drawer.").text
    assert "limit of 1 MB" in guest.send("big.txt", "word " * 300_000).text
    assert (guest.names(), guest.told()) == (["handbook.txt"], [])
    assert anna.say("The cat is called Tom. " * 10).text == "Remembered."

    world.start(allowed_chats=set())
    assert guest.say("/docs").text.startswith("Sorry")


def test_an_export_that_passes_the_quota_is_the_last_and_costs_no_earlier_history(idle_world):
    guest = idle_world.start(allowed_chats=set(), open=True, guest_memory_chars=60).person(BORIS)
    lines = [f"{day}/03/2024, 09:00 - Tom: Parcel {day} is on the shelf.\n" for day in range(13, 19)]
    for count in (2, 4):
        assert "New messages: 2." in guest.send("chat.txt", "".join(lines[:count])).text
    assert "quota" in guest.send("chat.txt", "".join(lines)).text and guest.names() == ["chat.txt"]


def test_a_guest_has_a_rate_limit_of_its_own(idle_world):
    world = idle_world.start(allowed_chats=set(), open=True, guest_messages_per_minute=2)
    guest = world.person(BORIS)
    assert [guest.say("/facts").text[:8] for _ in range(3)] == ["No facts", "No facts", "Too many"]
    assert world.person(ANNA).say("/facts").text == "No facts."


def test_admins_fill_a_library_and_attach_it(idle_world):
    world = idle_world.start(admins={ANNA["id"]})
    admin, boris = world.person(ANNA), world.person(BORIS)
    assert admin.send("handbook.txt", HANDBOOK, caption="/library team").text.startswith("Learned")
    assert admin.names() == [] and boris.say(COST).text.startswith("I don't know")

    admin.say(f"/attach team {BORIS['id']}")
    answer = boris.say(COST)
    assert answer.text.startswith("35 euros") and answer.text.endswith("handbook.txt, library team")

    for text in ("Who painted the Mona Lisa?", "/help"):
        assert "admin sees the questions" in boris.say(text).text and "admin sees" not in admin.say(text).text

    admin.say(f"/detach team {BORIS['id']}")
    assert boris.memory.libraries() == []
    admin.say("/attach team")
    assert admin.say("/library").text.startswith("✓ team")
    assert admin.press(admin.say("/library team"), "🗑 d1").text == "No documents."


def test_nobody_else_touches_libraries_and_a_chat_is_never_one(idle_world):
    world = idle_world.start(admins={ANNA["id"]})
    admin, boris = world.member(ANNA), world.member(BORIS)
    world.person(BORIS).say("The cat is called Tom.")
    admin.send("handbook.txt", HANDBOOK, caption="/library@knowqa_bot team")
    world.api.statuses[GROUP, BORIS["id"]] = "administrator"

    for command in ("attach", "detach", "library", "chats"):
        assert boris.say(f"/{command}@knowqa_bot team").text == "Only the bot's admins can do that."
    assert "bot's admins" in boris.refused_press(admin.say("/library@knowqa_bot team"), "🗑 d1")
    assert admin.say(f"/attach@knowqa_bot telegram:{BORIS['id']}").text.startswith("There is no library")
    assert admin.say("/chats@knowqa_bot").text == "Send that to me in a private chat."
    assert admin.memory.libraries() == []
