import json

import pytest

from tests.bot.conftest import ANNA, BORIS, COST, HANDBOOK, OLGA
from tests.bot.people import group_chat, user
from tests.bot.running import wait_until

KEY = "The spare key is in the blue drawer."
WHERE = "Where is the spare key?"


def test_a_statement_is_remembered_a_question_answered_and_a_greeting_neither(anna):
    assert anna.say("Hello!").text.startswith("I'm here")
    assert anna.say(KEY).text == "Remembered."
    answer = anna.say("where is the spare key")
    assert "blue drawer" in answer.inside("b")[0] and "— Anna, 20" in answer.text
    assert anna.told() == [KEY]


def test_undo_leaves_no_trace_in_the_database(world, anna):
    confirmation = anna.say(KEY)
    assert b"blue drawer" in world.stored_bytes()
    assert anna.press(confirmation, "Undo").text == "Forgotten."
    assert confirmation.buttons == {} and anna.told() == []
    wait_until(lambda: b"blue drawer" not in world.stored_bytes())


def test_an_edit_corrects_the_fact_but_does_not_bring_back_an_undone_one(world, anna):
    message = anna.write(KEY)
    world.news()
    anna.edit(message, "The spare key is in the red box.")
    corrected = world.reply()
    assert corrected.text == "Corrected." and anna.told() == ["The spare key is in the red box."]

    anna.press(corrected, "Undo")
    anna.edit(message, "The spare key is in the attic.")
    assert world.news() == [] and anna.told() == []


def test_a_statement_edited_into_a_question_is_asked_instead(world, anna):
    anna.memory.add_text(HANDBOOK, "handbook")
    message = anna.write("Membership costs how")
    world.news()
    anna.edit(message, COST)
    assert world.news()[-1].text.startswith("35 euros") and anna.told() == []


def test_an_edited_command_is_not_run_again(world, anna):
    message = anna.write("/docs")
    world.news()
    anna.edit(message, "/forget all")
    assert world.news() == []


@pytest.mark.parametrize("text", [WHERE, "/search key", KEY])
def test_a_reaction_gets_no_reply_even_after_a_restart_but_a_real_edit_does(world, anna, text):
    message = anna.write(text)
    world.news()
    world.start()
    anna.react(message)
    anna.edit(message, text)
    assert world.news() == []
    anna.edit(message, text.replace("key", "card"))
    world.reply()
    anna.react(message)
    assert world.news() == []


def test_a_reaction_to_a_question_that_the_inbox_has_forgotten_gets_no_reply(world, anna):
    anna.react(world.api.new_message(ANNA["id"], text=WHERE, date=1_700_000_000, **{"from": ANNA}))
    assert world.news() == []


def test_a_forward_is_remembered_as_its_authors_and_gives_no_orders(anna):
    confirmation = anna.say(KEY, forward_origin={"type": "user", "date": 1, "sender_user": BORIS})
    anna.say("/forget 1 is what I typed", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    assert [fact.speaker for fact in anna.memory.facts()] == ["Boris", "Eve"]
    anna.press(confirmation, "Undo")
    assert anna.told() == ["/forget 1 is what I typed"]


def test_a_forwarded_notice_is_remembered_and_a_forwarded_question_answered(anna):
    origin = {"type": "channel", "date": 1, "message_id": 1, "chat": group_chat(-9, "News", "channel")}
    video = anna.attach(b"", width=1, height=1, duration=1)
    anna.say(f"{KEY} Any questions?", forward_origin=origin)
    anna.say(video=video, caption="The cat is called Tom.", forward_origin=origin)
    assert anna.told() == [f"{KEY} Any questions?", "The cat is called Tom."]
    assert "— News, " in anna.say(WHERE, forward_origin=origin).text


def test_ask_and_remember_overrule_the_wording_and_prompt_when_bare(anna):
    anna.say("/remember Who is who: see the wall.")
    anna.say("What's App is our messenger", reply_to=anna.say("/remember"))
    anna.memory.add_text(HANDBOOK, "handbook")
    anna.say("membership cost", reply_to=anna.say("/ask"))
    assert anna.told() == ["Who is who: see the wall.", "What's App is our messenger"]
    assert anna.say(f"/ask {COST}").text.startswith("35 euros")


def test_why_outlives_a_restart_and_never_shows_what_was_removed(world, anna):
    anna.say(KEY)
    answer = anna.say(WHERE)
    world.start()
    why = anna.press(answer, "Why?")
    assert KEY in why.inside("blockquote") and "Found by" in why.text

    anna.memory.clear()
    assert "drawer" not in anna.press(answer, "Why?").text


def test_other_answers_are_a_button_away(anna):
    anna.memory.add_text("The spare key is in the blue drawer.", "new")
    anna.memory.add_text("Another spare key is under the mat.", "old")
    answer = anna.say(WHERE)
    both = answer.text + anna.press(answer, "Other answers").text
    assert "drawer" in both and "mat" in both


def test_an_unanswerable_question_gets_no_guess(anna):
    anna.memory.add_text(HANDBOOK, "handbook")
    answer = anna.say("Who painted the Mona Lisa?")
    assert answer.text.startswith("I don't know.") and answer.buttons == {}


def test_markup_in_documents_file_names_and_user_names_arrives_as_typed(world):
    tom = world.person(user(ANNA["id"], "<i>Tom & Jerry</i> <3"))
    sentence = "The workshop opens at 9:00 for <b>R&D &amp; friends <3."
    assert tom.send("<b>&<3.txt", sentence).text.startswith("Learned <b>&<3.txt")
    answer = tom.say("When does the workshop open?")
    assert answer.inside("blockquote") == [sentence] and answer.text.endswith("— <b>&<3.txt")
    tom.say("/remember We <3 the <b> tag & more.")
    assert "We <3 the <b> tag & more. — <i>Tom & Jerry</i> <3" in tom.say("/facts").text


def test_an_answer_over_the_length_limit_comes_in_pieces(world, anna):
    fact = "The spare key is in the blue drawer, " + "next to the 😀😀😀😀😀😀😀😀 stickers, " * 120 + "on the left."
    anna.memory.tell(fact, "Anna")
    anna.write(WHERE)
    pieces = world.news()
    assert "blue drawer" in pieces[0].inside("b")[0] and "Why?" in pieces[-1].buttons


def test_replies_follow_the_users_language(world, anna):
    assert world.person(OLGA).say("/docs").text == "Документов нет."
    assert anna.say("Пароль от Wi-Fi висит на холодильнике.").text == "Запомнил."
    assert anna.say("/docs").text == "Документов нет."
    assert anna.say("Где " + "же " * 400 + "ключ", reply_to=anna.say("/ask")).text.startswith("Не получилось.")
    assert anna.say("Thanks").text.startswith("I'm here")


def test_the_menu_has_every_command_in_both_languages(world, anna):
    commands = "ask search remember learn docs facts forget export pipeline timezone help".split()
    assert list(world.api.group_menus["ru"]) == [*commands, "listen", "optout", "optin"]
    assert list(world.api.menus[None]) == list(world.api.menus["ru"]) == commands
    assert world.api.menus[None] != world.api.menus["ru"]
    for command in commands:
        assert "don't know that command" not in anna.say(f"/{command}").text
    assert "don't know that command" in anna.say("/dance").text


def test_documents_are_paged_and_deleted(anna):
    for number in range(1, 10):
        anna.memory.add_text(f"Room {number} is free.", f"room{number}")
    listing = anna.say("/docs")
    assert "room9" in listing.text and "room1" not in listing.text
    assert "room1" in anna.press(listing, "→").text
    assert anna.press(listing, "🗑 d1") is listing
    assert listing.text.startswith("Documents: 8\n") and "room1" not in anna.names()


def test_facts_are_filtered_by_a_word_on_every_page(anna):
    for number in range(1, 11):
        anna.memory.tell(f"Шкаф {number} занят.")
        anna.memory.tell(f"Room {number} is free.")
    listing = anna.say("/facts ШКАФ")
    assert listing.text.startswith("Facts: 10 · 1/2") and "Room" not in listing.text
    assert "Шкаф 1 " in anna.press(listing, "→").text and "Room" not in listing.text
    assert anna.press(listing, "🗑 1").text.startswith("Facts: 9 · 2/2")
    assert anna.say("/facts garage").text == "No fact has those words."


@pytest.mark.parametrize("how", ["number", "reply", "words", "list"])
def test_one_fact_is_forgotten(world, anna, how):
    anna.say("The cat is called Tom.")
    message = anna.write(KEY)
    world.news()
    match how:
        case "number":
            anna.say("/forget 2")
        case "reply":
            anna.say("/forget", reply_to=message)
        case "words":
            anna.press(anna.say("/forget SPARE key"), "🗑 2")
        case "list":
            anna.press(anna.say("/facts"), "🗑 2")
    assert anna.told() == ["The cat is called Tom."]


@pytest.mark.parametrize("name", ["handbook.txt", "d1"])
def test_a_document_is_forgotten_by_name_or_number(anna, name):
    anna.memory.add_text(HANDBOOK, "handbook.txt")
    assert anna.say("/forget menu.txt").text.startswith("I have nothing like that")
    assert anna.say(f"/forget {name}").text == "Forgotten." and anna.names() == []


def test_everything_is_forgotten_only_after_a_confirmation(anna):
    anna.say(KEY)
    anna.press(anna.say("/forget all"), "Cancel")
    confirmation = anna.press(anna.say("/forget"), "Forget everything…")
    assert anna.told() == [KEY]
    anna.press(confirmation, "Yes, forget everything")
    assert anna.told() == []


def test_the_export_can_be_restored(world, anna):
    anna.say(KEY)
    export = anna.say("/export").file
    world.engine.memory("copy").restore(export)
    assert json.loads(export) and [fact.text for fact in world.engine.memory("copy").facts()] == [KEY]


def test_the_pipeline_is_the_chats_own_choice(world, anna, monkeypatch):
    used, ask = [], type(anna.memory).ask

    def spy(memory, question, pipeline, **options):
        used.append(pipeline)
        return ask(memory, question, pipeline, **options)

    monkeypatch.setattr(type(anna.memory), "ask", spy)
    assert "✓ knowledgebot" in anna.press(anna.say("/pipeline"), "knowledgebot").buttons
    anna.say(WHERE)
    world.person(BORIS).say(WHERE)
    assert used == ["knowledgebot", "auto"]


def test_a_button_works_only_in_its_own_chat_and_unaltered(world, anna):
    boris = world.person(BORIS)
    hers, his = anna.say(KEY), boris.say("The cat is called Tom.")
    for data in (hers.buttons["Undo"], his.buttons["Undo"].replace(":2:", ":1:"), "clear::", "мусор"):
        assert boris.refused_press(his, data=data) == "This button no longer works."
    assert anna.told() == [KEY] and len(boris.told()) == 1
