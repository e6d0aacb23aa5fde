from dataclasses import replace

from bot import answers
from bot.markup import to_messages
from tests.answers import RULE
from tests.bot.conftest import ANNA, BORIS, HANDBOOK, OLGA
from tests.bot.server import BOT

KEY = "The spare key is in the <blue> drawer."


def test_search_lists_passages_and_facts_with_their_sources(anna):
    anna.memory.add_text(HANDBOOK, "handbook")
    anna.memory.tell(KEY, "Boris")
    found = anna.say("/search membership")
    assert "35 euros" in found.inside("blockquote")[0] and "— handbook" in found.text
    found = anna.say("/search spare key")
    assert found.inside("blockquote")[0] == KEY and "— Boris, 20" in found.text
    assert "/search — " in anna.say("/help").text


def test_the_words_may_come_in_a_reply_or_an_edit(world, anna):
    told = anna.write(KEY)
    world.news()
    prompt = anna.say("/search")
    assert prompt.text == "What should I search for?"
    assert anna.say("The key is spare.", reply_to=prompt).inside("blockquote") == [KEY]
    assert anna.say("/search", reply_to=told).inside("blockquote") == [KEY]
    mistyped = anna.write("/search zzz")
    world.news()
    anna.edit(mistyped, "/search key")
    assert world.reply().inside("blockquote") == [KEY]
    assert anna.told() == [KEY]


def test_another_chat_finds_nothing_and_is_told_in_its_language(world, anna):
    anna.say(KEY)
    olga = world.person(OLGA)
    assert world.person(BORIS).say("/search spare key").text == "I found nothing."
    assert olga.say("/search").text == "Что найти?"
    assert olga.say("/search 42").text == "Ничего не нашёл."
    assert anna.say("/search запасной ключ").inside("blockquote") == [KEY]


def test_a_group_searches_its_own_memory(world):
    member = world.member(ANNA)
    member.memory.tell(KEY, "Boris")
    assert member.say(f"/search@{BOT['username']} spare key").inside("blockquote") == [KEY]


def test_a_stranger_is_refused_and_a_guest_spends_its_messages(idle_world):
    world = idle_world.start(allowed_chats=set())
    boris = world.person(BORIS)
    boris.memory.tell(KEY)
    assert boris.say("/search key").text.startswith("Sorry")
    world.start(allowed_chats=set(), open=True, guest_messages_per_minute=1)
    assert KEY in boris.say("/search key").text
    assert boris.say("/search key").text.startswith("Too many")


def test_five_long_passages_fit_one_message():
    assert len(to_messages(answers.render_found([replace(RULE, quote="word " * 1000)] * 5, "en"))) == 1
