"""A chat's export becomes messages, in one document."""

import json
from datetime import timedelta

import pytest

from knowqa_engine import UnreadableDocument
from tests.contract.samples import DRAWER, KEY, SHED, names
from tests.history.exports import START, android, html_message, html_page, ios, message, telegram

CHAT = [message(1, "Anna", DRAWER), message(2, "Ben", "Who feeds the okapi?"), message(3, "Ольга", "Lysander does.")]
LINES = [f"Anna: {DRAWER}", "Ben: ok", "Ben: The okapi is fed at noon every day."]


def stored(memory):
    return [each for item in json.loads(memory.export())["items"] for each in item.get("messages", ())]


def test_messages_are_found_with_their_speakers_and_times_and_go_as_one_document(backend, memory):
    chat = [*CHAT, message(4, "Anna", "Wilberforce helps.", reply_to_message_id=2)]
    added = memory.add_bytes(telegram(*chat), "result.json")
    assert (added.messages, names(memory), memory.facts()) == (4, ["result.json"], [])
    cited = memory.search(KEY)[0]
    assert (cited.quote, cited.speaker, cited.document, cited.is_message) == (DRAWER, "Anna", "result.json", True)
    assert cited.time == START + timedelta(minutes=1)
    assert [each.get("reply_to") for each in stored(memory)] == [None, None, None, 2]
    memory.consolidate()
    assert "blue drawer" in memory.ask(KEY).text
    memory.tell("Thanks.", reply_to=cited.episode)
    memory.remove("result.json")
    assert not backend.holds("Wilberforce")
    assert [(each.text, each.reply_to) for each in memory.facts()] == [("Thanks.", None)]


def test_a_later_export_adds_only_what_is_new(memory):
    first = memory.add_bytes(telegram(*CHAT[:2]), "result.json")
    assert memory.search(KEY)
    later = telegram(*CHAT[:2], CHAT[2] | {"reply_to_message_id": 2})
    added = memory.add_bytes(later, "result.json", replace=True)
    assert (added.id, added.messages, added.already_stored) == (first.id, 1, False)
    assert [each.get("reply_to") for each in stored(memory)] == [None, None, 2]
    assert memory.search("Lysander")[0].speaker == "Ольга"
    for again in (later, telegram(*CHAT[:2])):
        added = memory.add_bytes(again, "result.json")
        assert (added.id, added.messages, added.already_stored) == (first.id, 0, True)
    assert memory.add_bytes(telegram(message(900, "Ben", SHED)), "april.json").id == first.id
    memory.remove("april.json")
    assert names(memory) == []


def test_an_edit_is_said_anew_and_once(memory):
    memory.add_bytes(telegram(*CHAT), "result.json")
    edit = {"text": SHED, "edited": "2026-03-15T12:00:00", "edited_unixtime": f"{START.timestamp() + 86400:.0f}"}
    assert memory.add_bytes(telegram(CHAT[0] | edit, *CHAT[1:]), "result.json").messages == 1
    assert memory.add_bytes(telegram(CHAT[0] | edit), "result.json").messages == 0
    assert [each["time"][:10] for each in stored(memory) if each["text"] == SHED] == ["2026-03-15"]


def test_another_chat_under_the_same_name_is_another_document(memory):
    memory.add_bytes(telegram(*CHAT), "result.json")
    other = [CHAT[0], message(2, "Ben", "The van is blue."), message(3, "Ben", "It is new.")]
    added = memory.add_bytes(telegram(*other, id=888), "result.json", replace=True)
    assert (added.messages, added.earlier_versions, names(memory)) == (3, (), ["result.json"] * 2)


@pytest.mark.parametrize("hours", [0, 3])
def test_the_same_whatsapp_chat_from_another_phone(memory, hours):
    first = memory.add_bytes(android(LINES), "WhatsApp Chat with Ben.txt")
    theirs = [line.replace("Anna", "Anna Lee") for line in (*LINES, "Ben: ok")]
    added = memory.add_bytes(ios(theirs, START + timedelta(hours=hours)), "_chat.txt")
    assert (added.id, added.messages) == (first.id, 1)


def test_a_member_who_was_forgotten_is_not_brought_back_by_a_later_export(backend, memory, new_memory):
    chat = [message(1, "Anna", "Perpetua has the van."), *CHAT[1:]]
    memory.add_bytes(telegram(*chat), "result.json")
    assert memory.forget_speaker("Ben", author="telegram:11") == 1
    (copy := new_memory()).restore(memory.export())
    assert copy.export() == memory.export()
    for each in (memory, copy):
        assert each.add_bytes(telegram(*chat, message(9, "Ben", SHED)), "result.json").messages == 1
    assert not backend.holds("Perpetua")
    assert memory.forget_speaker("Ben") + memory.forget_speaker("Ольга") == 3
    assert (names(memory), memory.ask(KEY).refusal) == ([], "empty_memory")


def test_a_broken_export_stores_nothing(memory):
    with pytest.raises(UnreadableDocument, match=r"result\.json: .*cut short"):
        memory.add_bytes(telegram(*CHAT)[:-40], "result.json")
    assert names(memory) == []


def test_an_export_loses_the_words_of_a_member_who_opted_out(backend, memory, new_memory):
    memory.opt_out("telegram:12", "Benedict")  # the exporter's phone calls him Ben
    memory.clear()
    chat = [
        message(1, "Anna", "Olga is our accountant."),
        message(2, "Ben", "Philippa is the new intern."),
        message(3, "Anna", "She is allergic to peanuts."),
        message(4, "Anna", "Philippa has my van.", forwarded_from="Ben"),
        message(5, "Ольга", DRAWER) | {"from": "Ben"},  # a namesake
    ]
    added = memory.add_bytes(telegram(*chat), "result.json")
    assert added.messages == 3 and added.warnings[0].endswith("opted out: 2.")
    assert memory.add_bytes(android(["Benedict: Philippa left.", f"Anna: {SHED}"]), "WhatsApp.txt").messages == 1
    with pytest.raises(UnreadableDocument, match="opted out"):
        memory.add_bytes(telegram(chat[1]), "result.json")
    memory.consolidate()
    assert not backend.holds("Philippa") and "Olga" not in (memory.ask("Who is allergic to peanuts?").text or "")
    (copy := new_memory()).restore(memory.export())
    with pytest.raises(UnreadableDocument, match="opted out"):
        copy.add_bytes(telegram(chat[1]), "result.json")
    memory.opt_in("telegram:12")
    for each in (memory, new_memory()):
        assert each.add_bytes(telegram(message(9, "Ben", SHED)), "result.json").messages == 1


def test_the_pages_of_an_html_export_are_one_document_that_a_member_can_be_forgotten_from(backend, memory):
    first = memory.add_bytes(html_page(html_message(1, "Ben", "Philomena has the van.")), "messages.html")
    assert memory.add_bytes(html_page(html_message(2, "Anna", SHED)), "messages2.html").id == first.id
    assert memory.forget_speaker("Ben", author="telegram:12") == 1
    assert not backend.holds("Philomena")
