import pytest

from knowqa_engine import Chat
from tests.bot.conftest import ANNA, BORIS, COST, GROUP, HANDBOOK
from tests.bot.people import ANONYMOUS, group_chat, user
from tests.bot.server import BOT

KEY = "The spare key is in the blue drawer."


@pytest.fixture
def team(idle_world):
    """A group in which the bot sees every message."""
    idle_world.promote(BOT)
    return idle_world.start()


def test_only_commands_replies_and_mentions_are_handled_and_nothing_else_is_stored(team):
    anna, boris = team.member(ANNA), team.member(BORIS)
    chatter = anna.write("My secret is marzipan.")
    anna.edit(chatter, "My secret is marzipan cake.")
    boris.write("Really, marzipan?", reply_to=chatter)
    boris.upload("marzipan.txt", "marzipan")
    boris.upload("marzipan.txt", "marzipan", media_group_id="m")
    for text in ("/ask@other_bot marzipan?", "/marzipan", "@knowqa_bot_fan marzipan?"):
        boris.write(text)
    assert team.news() == []
    assert b"marzipan" not in team.stored_bytes()
    with team.database.inbox().read() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM telegram_updates").scalar() == 0

    confirmation = anna.say(f"@knowqa_bot {KEY}")
    assert anna.told() == [KEY]
    assert "blue drawer" in boris.say("Where is the spare key?", reply_to=confirmation).text
    assert "blue drawer" in boris.say("/ask Where is the spare key?").text


def test_under_privacy_mode_it_explains_itself_and_learns_by_reply(world):
    anna, boris = world.member(ANNA), world.member(BORIS)
    anna.add_bot()
    assert "Privacy mode is on" in world.reply().text
    file, remark = anna.upload("handbook.txt", HANDBOOK), anna.write(KEY)

    assert boris.say("/learn@knowqa_bot", reply_to=file).text.startswith("Learned handbook.txt")
    assert "Undo" in boris.say("/learn@knowqa_bot", reply_to=remark).buttons
    assert "Undo" not in boris.say("/learn@knowqa_bot", reply_to=remark).buttons

    assert [(fact.speaker, fact.text) for fact in anna.memory.facts()] == [("Anna", KEY)]
    assert boris.say(f"/ask@knowqa_bot {COST}").text.startswith("35 euros")
    world.api.statuses[GROUP, BOT["id"]] = "administrator"
    assert "Mentions work here" in anna.say("/help").text


def test_editing_a_learned_message_corrects_its_fact(team):
    anna = team.member(ANNA)
    anna.say("/learn", reply_to=(remark := anna.write(KEY)))
    team.start()
    anna.edit(remark, "The spare key is in the red box.")
    assert team.reply().text == "Corrected." and anna.told() == ["The spare key is in the red box."]


def test_an_album_is_learned_whole_when_its_last_file_names_the_bot(team):
    anna = team.member(ANNA)
    anna.upload("a.txt", KEY, media_group_id="x")
    anna.upload("b.txt", HANDBOOK, media_group_id="x", caption="/learn")
    team.news()
    assert anna.names() == ["a.txt", "b.txt"]


def test_replies_go_to_the_topic_and_a_topics_root_is_not_a_reply(team):
    team.member(ANNA)
    root = team.api.new_message(GROUP, **{"from": BOT}, forum_topic_created={"name": "Keys", "icon_color": 1})
    in_topic = team.member(ANNA, message_thread_id=root["message_id"], is_topic_message=True, reply_to_message=root)
    in_topic.write("Nice weather today.")
    assert team.news() == []
    confirmation = in_topic.say(f"/remember {KEY}")
    answer = in_topic.say("/ask Where is the spare key?")
    assert confirmation.topic == answer.topic == in_topic.press(answer, "Why?").topic == root["message_id"]
    # A thread of replies has an id too, but it is no topic.
    assert team.member(ANNA, message_thread_id=confirmation.id).say("/facts").topic is None


def test_each_member_has_one_distinct_name_as_speaker_and_asker(team, monkeypatch):
    anna, namesake, renamed = team.member(ANNA), team.member(user(7, "Anna")), team.member(user(ANNA["id"], "Annie"))
    channels = [team.member(ANONYMOUS, sender_chat=group_chat(-id, f"News {id}", "channel")) for id in (1, 2)]
    askers, ask = [], type(anna.memory).ask

    def spy(memory, *args, asker):
        askers.append(asker)
        return ask(memory, *args, asker=asker)

    monkeypatch.setattr(type(anna.memory), "ask", spy)
    for member in (anna, namesake, renamed, *channels):
        member.say("/remember My desk is by the window.")
        member.say("/ask Where is my desk?")
    assert [fact.speaker for fact in anna.memory.facts()] == askers == ["Anna", "Anna (2)", "Anna", "News 1", "News 2"]


def test_where_telegram_hides_the_admins_the_remedy_is_named_and_ones_own_things_still_go(world):
    anna, boris = world.member(ANNA), world.member(BORIS)
    world.promote(BORIS)
    anna.say(f"/remember@knowqa_bot {KEY}")
    anna.send("handbook.txt", HANDBOOK, caption="/learn@knowqa_bot")
    for command in ("/forget@knowqa_bot 1", "/forget@knowqa_bot all", "/timezone@knowqa_bot Tokyo"):
        assert "Make me an admin" in boris.say(command).text
    assert "Make me an admin" in boris.refused_press(boris.say("/docs@knowqa_bot"), "🗑 d1")
    for what in ("1", "handbook.txt"):
        assert anna.say(f"/forget@knowqa_bot {what}").text == "Forgotten."
    assert anna.told() == anna.names() == []


def test_only_group_admins_delete_what_others_added(team):
    anna, boris = team.member(ANNA), team.member(BORIS)
    confirmation = anna.say(f"/remember {KEY}")
    anna.send("handbook.txt", HANDBOOK, caption="/learn")
    offer = anna.send("handbook.txt", f"{HANDBOOK} Cash only.", caption="/learn")
    documents = boris.say("/docs")
    assert "admins" in boris.refused_press(confirmation, "Undo")
    assert "admins" in boris.refused_press(documents, "🗑 d1")
    assert "who sent" in boris.refused_press(offer, "Replace the old handbook.txt")
    assert "admins" in boris.say("/forget 1").text and "admins" in boris.say("/forget all").text
    assert anna.told() == [KEY] and len(anna.names()) == 2

    anna.press(documents, "🗑 d1")
    team.api.statuses[GROUP, BORIS["id"]] = "administrator"
    boris.press(documents, "🗑 d2")
    assert "admins" in anna.refused_press(boris.say("/forget all"), "Yes, forget everything")
    team.member(ANONYMOUS, sender_chat=group_chat(GROUP)).say("/forget 1")
    assert anna.told() == anna.names() == []


@pytest.mark.parametrize("let_in_by", ["approval", "setting"])
@pytest.mark.parametrize("announced_in", ["old", "new"])
def test_the_memory_and_the_approval_follow_an_upgrade(idle_world, let_in_by, announced_in):
    world = idle_world.start(allowed_chats={-5} if let_in_by == "setting" else set())
    if let_in_by == "approval":
        world.engine.save_chat(Chat("telegram:-5", "Team", "approved", "telegram:-5"))
    before, after = world.person(ANNA, group_chat(-5, kind="group")), world.member(ANNA)
    before.say(f"/remember@knowqa_bot {KEY}")

    if announced_in == "old":
        before.write(migrate_to_chat_id=GROUP)
    else:
        after.write(migrate_from_chat_id=-5)
    assert world.news() == []

    assert KEY in after.say("/facts@knowqa_bot").text


def test_an_upgrade_that_looks_like_joining_is_not_refused(idle_world):
    world = idle_world.start(allowed_chats={-5})
    before = world.person(ANNA, group_chat(-5, kind="group"))
    before.say("/facts@knowqa_bot")
    with world.api.changed:
        world.member(ANNA).add_bot()
        before.write(migrate_to_chat_id=GROUP)
    assert world.reply().text.startswith("I keep one memory for this group")


def test_a_reply_that_an_upgrade_overtook_goes_to_the_supergroup(idle_world):
    world = idle_world.start(allowed_chats={-5})
    world.member(ANNA)
    world.api.upgraded[-5] = GROUP
    assert world.person(ANNA, group_chat(-5, kind="group")).say("/facts@knowqa_bot").chat_id == GROUP
