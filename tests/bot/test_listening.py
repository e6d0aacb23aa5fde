import pytest

from knowqa_engine import ModelUnavailable
from tests.bot.conftest import ANNA, BORIS, GROUP
from tests.bot.people import group_chat
from tests.bot.running import wait_until
from tests.bot.server import BOT
from tests.history.exports import message as said
from tests.history.exports import telegram

KEY = "The spare key is in the blue drawer."
SECRET = "My secret is marzipan."


@pytest.fixture
def members(world):
    """An admin and a member of a group that the bot listens to."""
    world.promote(BOT, ANNA)
    anna, boris = world.member(ANNA), world.member(BORIS)
    anna.say("/listen")
    return anna, boris


def test_only_an_admin_turns_it_on_and_only_where_the_bot_can_hear(world, anna):
    assert "only in a group" in anna.say("/listen").text
    anna, boris = world.member(ANNA), world.member(BORIS)
    world.promote(ANNA)
    assert "Privacy mode hides" in anna.say("/listen@knowqa_bot").text
    world.promote(BOT)
    assert "admins" in boris.say("/listen").text and "/listen@knowqa_bot on" in anna.say("/listen maybe").text
    boris.write(SECRET)
    assert "I store nothing else" in anna.say("/help").text

    announcement = anna.say("/listen on").text
    assert all(part in announcement for part in ("I am listening", "deleted", "/forget@knowqa_bot", "/optout"))
    assert "admins" in boris.say("/listen off").text and announcement in anna.say("/help").text
    world.start()
    boris.write(KEY)
    assert anna.say("/listen off").text.startswith("I am not listening")
    boris.write(SECRET)
    assert world.news() == [] and anna.told() == [KEY]
    wait_until(lambda: b"marzipan" not in world.stored_bytes())


def test_messages_are_kept_as_they_are_and_get_no_reply(world, members):
    anna, boris = members
    question = anna.write("When is the party?")
    anna.write("hi all")
    answer = boris.write("Friday", reply_to=question)
    boris.upload("a.txt", "A file is not read.", caption=KEY, media_group_id="a")
    boris.write("/weather@other_bot Leeds")
    boris.write(new_chat_title="Crew")
    boris.edit(answer, "Saturday?")
    boris.react(question)
    assert world.news() == [] and anna.names() == []
    facts = anna.memory.facts()
    assert [(each.speaker, each.text, each.reply_to) for each in facts] == [
        ("Anna", "When is the party?", None),
        ("Anna", "hi all", None),
        ("Boris", "Saturday?", facts[0].id),
        ("Boris", KEY, None),
    ]
    assert "blue drawer" in anna.say("/ask Where is the spare key?").text and len(anna.told()) == 4


def test_a_member_removes_their_own_messages_and_no_others(world, members):
    anna, boris = members
    hers, his = anna.write(KEY), boris.write("The van is blue.")
    boris.write(SECRET)
    boris.write("The safe has marzipan.", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    boris.write(rich_message={"blocks": [{"type": "paragraph", "text": "It is marzipan. " * 300}]})
    assert "admins" in boris.say("/forget", reply_to=hers).text
    assert boris.say("/forget", reply_to=his).text == "Forgotten."
    assert boris.press(boris.say("/forget me"), "Forget all my messages").text.endswith("messages: 3.")
    assert (anna.told(), anna.names()) == ([KEY], [])
    wait_until(lambda: b"marzipan" not in world.stored_bytes())


def test_nobody_stores_the_words_of_a_member_who_opted_out(world, members):
    anna, boris = members
    boris.write("The van is blue.")
    boris.press(boris.say("/optout"), "Forget all my messages")
    world.start()
    secret = boris.write(SECRET)
    anna.write(SECRET, forward_origin={"type": "user", "date": 1, "sender_user": BORIS})
    for message in (secret, boris.upload("diary.txt", SECRET)):
        assert "asked me not to" in anna.say("/learn", reply_to=message).text
    anna.say("/remember Saturday", reply_to=boris.write("When is the marzipan party?"))
    boris.say(f"/remember {KEY}")
    export = telegram(said(1, "Anna", KEY), said(2, "Ben", SECRET, from_id=f"user{BORIS['id']}"))
    assert "opted out: 1" in anna.send("result.json", export, caption="/learn").text
    assert b"marzipan" not in anna.memory.export()
    boris.say("/optin")
    boris.write("The van is red.")
    assert world.news() == [] and anna.told() == ["Saturday", KEY, "The van is red."]


def test_listening_and_opting_out_follow_an_upgrade(idle_world):
    world = idle_world.start(allowed_chats={-5})
    world.api.statuses |= {(chat, who["id"]): "administrator" for chat in (-5, GROUP) for who in (BOT, ANNA)}
    anna, boris = (world.person(who, group_chat(-5, kind="group")) for who in (ANNA, BORIS))
    anna.say("/listen")
    boris.say("/optout")
    anna.write(migrate_to_chat_id=GROUP)
    world.news()
    world.member(ANNA).write(KEY)
    world.member(BORIS).write(SECRET)
    assert world.news() == [] and anna.told() == [KEY]


def test_a_failure_or_a_withdrawal_does_not_make_it_speak(world, members, monkeypatch):
    def fail(*args, **options):
        raise ModelUnavailable("No parser.")

    anna, _ = members
    with monkeypatch.context() as patch:
        patch.setattr(type(anna.memory), "tell", fail)
        anna.write(KEY)
        assert world.news() == []
    world.start(allowed_chats=set())
    anna.write(KEY)
    assert world.news() == [] and anna.told() == []


def test_a_guests_talk_spends_no_messages_and_a_full_memory_ends_listening_aloud(idle_world):
    world = idle_world.start(allowed_chats=set(), open=True, guest_messages_per_minute=2, guest_memory_chars=110)
    world.promote(BOT, ANNA)
    anna = world.member(ANNA)
    anna.say("/listen")
    for _ in range(5):
        anna.write(KEY)
    assert "stopped listening" in world.reply().text and anna.told() == [KEY] * 3
