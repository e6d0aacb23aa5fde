"""What is kept of a message: its time, its question, its caption and its links; and the Save and Wrong buttons."""

from datetime import UTC, datetime

import pytest

from tests.bot.conftest import ANNA, BORIS, COST, HANDBOOK, OLGA
from tests.bot.people import entity
from tests.bot.server import BOT

KEY = "The spare key is in the blue drawer."
PARTY = "When is the party?"
URL = "https://example.org/rota?week=2"
MARCH = datetime(2024, 3, 1, 23, 30, tzinfo=UTC)


@pytest.fixture
def unsure(monkeypatch):
    """The classifier's doubts move with its training."""
    monkeypatch.setattr("bot.talk.intent_of", lambda text: "unsure")


def test_a_fact_has_its_messages_date_and_a_forward_its_first(anna):
    anna.say("The door code is 7719.", date=int(MARCH.timestamp()))
    origin = {"type": "user", "date": int(MARCH.timestamp()) - 86400, "sender_user": BORIS}
    anna.say("The door code is 4821.", forward_origin=origin)
    assert [(fact.speaker, (MARCH - fact.told_at).days) for fact in anna.memory.facts()] == [("Boris", 1), ("Anna", 0)]


def test_the_time_zone_is_the_chats_own_and_a_groups_admins_set_it(world, anna):
    assert "Asia/Tokyo" in anna.say("/timezone tokyo").text and "Asia/Tokyo" in anna.say("/timezone").text
    assert anna.say("/timezone Atlantis").text.startswith("I don't know that time zone")
    anna.say(KEY, date=int(MARCH.timestamp()))
    assert anna.memory.facts()[0].told_at.day == 2
    member = world.member(ANNA)
    world.promote(BOT)
    assert "admins" in member.say("/timezone Tokyo").text and "Tokyo" not in member.say("/timezone").text
    world.promote(ANNA)
    assert "Europe/Lisbon" in member.say("/timezone Europe/Lisbon").text


@pytest.mark.parametrize("reply", ["Saturday", "On Saturday at six.", "no"])
def test_a_short_reply_is_kept_with_its_question_and_undone_with_it(world, reply):
    anna, boris = world.member(ANNA), world.member(BORIS)
    world.promote(BOT)
    confirmation = boris.say(f"@knowqa_bot {reply}", reply_to=anna.write(PARTY))
    question, answer = anna.memory.facts()
    assert [(each.speaker, each.text) for each in (question, answer)] == [("Anna", PARTY), ("Boris", reply)]
    assert answer.reply_to == question.id
    boris.press(confirmation, "Undo")
    assert anna.told() == []


def test_thanks_or_another_question_in_reply_to_a_question_is_no_answer(world, anna):
    question = anna.write(PARTY)
    world.news()
    for text in ("Thanks!", "And where?"):
        anna.say(text, reply_to=question)
    assert anna.told() == []


def test_a_reply_to_a_fact_refers_to_it(world, anna):
    message = anna.write("The party is on Friday.")
    world.news()
    anna.say("/remember Sorry, I meant Saturday.", reply_to=message)
    first, second = anna.memory.facts()
    assert second.reply_to == first.id


@pytest.mark.usefixtures("unsure")
def test_words_that_may_be_a_fact_are_searched_and_saved_only_by_their_writer(world):
    anna, boris = world.member(ANNA), world.member(BORIS)
    world.promote(BOT)
    anna.memory.add_text(HANDBOOK, "handbook")
    offer = anna.say("@knowqa_bot membership 40", date=int(MARCH.timestamp()))
    assert "35 euros" in offer.inside("blockquote")[0] and anna.told() == []
    world.start()
    assert "who wrote this" in boris.refused_press(offer, "Save")
    assert anna.press(offer, "Save").text == "Remembered." and list(offer.buttons) == ["Undo"]
    assert [(fact.text, fact.speaker, fact.told_at) for fact in anna.memory.facts()] == [
        ("membership 40", "Anna", MARCH)
    ]


def test_wrong_takes_the_right_answer_as_one_fact_that_follows_edits(world, anna):
    anna.memory.add_text(HANDBOOK, "handbook")
    prompt = anna.press(anna.say("/ask how much does <membership> cost"), "Wrong")
    world.start()
    right = anna.write("40 euros", reply_to=prompt)
    confirmation = world.reply()
    assert anna.told() == ["how much does <membership> cost? 40 euros"]
    anna.edit(right, "45 euros")
    assert world.reply().text == "Corrected." and anna.told() == ["how much does <membership> cost? 45 euros"]
    anna.press(confirmation, "Undo")
    assert "35 euros" in anna.say(COST, reply_to=prompt).text and anna.told() == []


def test_wrong_spells_out_a_follow_up_and_speaks_russian(world, anna):
    anna.memory.add_text("The theatre opened in 1990. The theatre closed in 2005.", "history")
    anna.say("When did the theatre open?")
    anna.say("2007", reply_to=anna.press(anna.say("and when did it close?"), "Wrong"))
    assert anna.told() == ["when did the theatre close? 2007"]

    olga = world.person(OLGA)
    olga.memory.tell("Запасной ключ лежит в ящике.")
    olga.say("в сарае", reply_to=olga.press(olga.say("Где лежит запасной ключ?"), "Неверно"))
    assert "Где лежит запасной ключ? в сарае" in olga.told()


def test_in_a_group_anyone_corrects_an_answer_unless_it_is_about_the_asker(world):
    anna, boris = world.member(ANNA), world.member(BORIS)
    anna.memory.add_text(HANDBOOK, "handbook")
    anna.memory.tell("My desk is by the window.", "Anna")
    assert "only they" in boris.refused_press(anna.say("/ask@knowqa_bot Where is my desk?"), "Wrong")
    prompt = boris.press(anna.say(f"/ask@knowqa_bot {COST}"), "Wrong")
    assert "press Wrong" in anna.say("50 euros", reply_to=prompt).text
    boris.say("40 euros", reply_to=prompt)
    assert [(fact.speaker, fact.text) for fact in anna.memory.facts(containing="euros")] == [
        ("Boris", f"{COST} 40 euros")
    ]


def test_a_captions_statement_is_kept_whatever_it_is_on(world, anna):
    with world.api.changed:
        file = anna.upload("handbook.txt", HANDBOOK, caption=KEY, media_group_id="a")
        anna.upload("broken.pdf", b"%PDF-1.7 broken", caption="The cat is called Tom.", media_group_id="a")
    world.news()
    anna.say(video=anna.attach(b"", width=1, height=1, duration=1), caption="The van is parked behind the bakery.")
    assert anna.told() == [KEY, "The cat is called Tom.", "The van is parked behind the bakery."]
    anna.say("/forget", reply_to=file)
    assert KEY not in anna.told() and anna.names() == []


@pytest.mark.usefixtures("unsure")
def test_a_caption_that_may_be_only_a_title_waits_for_save(world, anna):
    anna.upload("handbook.txt", HANDBOOK, caption="handbook 2024")
    _, offer = world.news()
    assert anna.told() == []
    anna.press(offer, "Save")
    assert anna.told() == ["handbook 2024"]


def test_a_links_address_is_kept_and_struck_words_are_not(world, anna):
    text = "The rota for March April is on this page."
    link = entity(text, "this page", "text_link", url=URL)
    message = anna.write(text, entities=[entity(text, "March", "strikethrough"), link])
    assert world.reply().text == "Remembered." and anna.told() == [f"The rota for April is on this page ({URL})."]
    anna.edit(message, entities=[entity(text, text, "strikethrough"), link])
    assert world.reply().text == "Forgotten." and anna.told() == []


@pytest.mark.parametrize("text", [f"/learn {URL}", URL])
def test_of_a_page_only_the_address_is_kept(anna, text):
    assert anna.say(text).text.startswith("I have kept only the address") and anna.told() == [URL]


def test_a_checklist_is_kept_and_follows_its_ticks(world, anna):
    tasks = [{"id": 1, "text": "Who has the tent?"}, {"id": 2, "text": "Buy gas"}]
    message = anna.write(checklist={"title": "Trip", "tasks": tasks})
    assert world.reply().text == "Remembered."
    tasks[1] |= {"completed_by_user": ANNA, "completion_date": 1}
    anna.say(checklist_tasks_done={"checklist_message": message, "marked_as_done_task_ids": [2]})
    assert anna.told() == ["Trip\n- [ ] Who has the tent?\n- [x] Buy gas"]


def test_a_rich_message_is_a_fact_or_if_long_a_document(world, anna):
    def rich(*lines):
        return {"blocks": [{"type": "paragraph", "text": line} for line in lines]}

    crates = [f"Crate {number} weighs {number} kg." for number in range(300)]
    message = anna.write(rich_message=rich(KEY, "Any questions?"))
    assert world.reply().text == "Remembered." and anna.told() == [f"{KEY}\nAny questions?"]
    assert "blue drawer" in anna.say(rich_message=rich("Where is the spare key?")).text
    for lines in (crates, crates[1:]):
        anna.edit(message, rich_message=rich(*lines))
        assert world.reply().text.startswith("Learned message-") and (anna.told(), len(anna.names())) == ([], 1)
    anna.say("/forget", reply_to=message)
    assert anna.names() == []


@pytest.mark.parametrize(
    ("fact", "slip", "question"),
    [
        ("the door code is 4471", "sorry, 8802", "what is the door code?"),
        ("/remember код от двери 4471", "извини, 8802", "какой код от двери?"),
    ],
)
def test_a_short_correction_is_stored_only_right_after_its_fact(anna, fact, slip, question):
    anna.say(fact)
    anna.say(slip)
    first, second = anna.memory.facts()
    assert (second.text, second.reply_to) == (slip, first.id)
    assert anna.say(question).text.startswith("8802")
    anna.say(slip.replace("8802", "1234"))
    assert len(anna.memory.facts()) == 2
