"""What an admin does: keeps libraries, replaces anyone's files, and works through questions."""

from dataclasses import replace

import pytest

from knowqa_engine import Chat, InvalidInput, NotFound, UnreadableDocument
from tests.contract.samples import DRAWER, FEE, FEES, NEW_FEES, UNKNOWN, names


def test_a_library_has_one_name_however_it_is_typed_and_can_be_removed(engine, memory):
    name = engine.add_library(f"  Ёлка   {memory.name} ")
    assert name == f"Ёлка {memory.name}" == engine.add_library(f"library:елка {memory.name}")
    assert name in engine.all_libraries()
    engine.memory(name).add_text(FEES, "fees")
    memory.attach(name)
    engine.remove_library(name)
    assert name not in engine.all_libraries() and memory.libraries() == names(engine.memory(name)) == []
    with pytest.raises(NotFound):
        engine.remove_library(name)


def test_a_chats_memory_is_never_offered_as_a_library(engine, memory, new_memory):
    engine.save_chat(Chat(memory.name, "Old", "approved", memory.name))
    for name in (memory.name, "telegram:1", " ", "library:"):
        with pytest.raises(InvalidInput):
            engine.add_library(name)
    for private in (memory.name, "rasa:slack:U1"):
        new_memory().attach(private)
        assert private not in engine.all_libraries()


def test_an_admins_chat_cannot_be_denied_and_a_decision_follows_an_upgrade(engine, memory):
    chat, upgraded = Chat(memory.name, "Old", "requested", memory.name), f"{memory.name} upgraded"
    for id in (chat.id, upgraded):
        engine.save_chat(replace(chat, id=id))
    for access in ("denied", "approved"):
        engine.save_chat(replace(chat, access=access))
        assert engine.chats(upgraded)[0].access == access
    engine.describe_chat(chat.id, "New", "admin")
    with pytest.raises(InvalidInput, match="locked out"):
        engine.save_chat(replace(chat, access="denied"))
    assert engine.chats(chat.id) == [Chat(chat.id, "New", "approved", chat.id, "admin")]


def test_only_replacing_all_takes_another_persons_version(memory):
    annas = memory.add_text(FEES, "fees.txt", uploader="Anna")
    added = memory.add_bytes(NEW_FEES.encode(), "fees.txt", replace=True)
    assert (added.replaced, added.others_versions) == (0, (annas.id,))
    added = memory.add_bytes(NEW_FEES.encode(), "fees.txt", replace="all")
    assert (added.replaced, added.others_versions, names(memory)) == (1, (), ["fees.txt"])


def test_a_file_takes_one_documents_place_or_changes_nothing(memory, new_memory):
    old, foreign = memory.add_text(FEES, "fees", uploader="Anna"), new_memory().add_text(FEES, "fees")
    for data, id, error in ((b"", old.id, UnreadableDocument), (b"Tea.", foreign.id, NotFound)):
        with pytest.raises(error):
            memory.add_bytes(data, "new.txt", instead_of=id)
    assert memory.add_bytes(FEES.encode(), "fees", instead_of=old.id).replaced == 0 and names(memory) == ["fees"]
    assert memory.add_bytes(NEW_FEES.encode(), "new.txt", instead_of=old.id).replaced == 1
    assert names(memory) == ["new.txt"]


def test_an_export_is_no_document_and_keeps_warnings(memory, new_memory):
    added, copy = memory.add_bytes(b"Item,Price,Note\nTea,2,\nCake,3,\n", "menu.csv"), new_memory()
    with pytest.raises(UnreadableDocument, match="knowqa import"):
        copy.add_bytes(memory.export(), "export.json")
    copy.restore(memory.export())
    assert added.warnings and [each.warnings for each in copy.documents()] == [added.warnings]


def test_like_questions_are_answered_or_dismissed_together(memory, library, new_memory):
    memory.attach((other := new_memory()).name)
    for each in (library, other):
        each.add_text(FEES, "fees")
    where = "Where was the regatta in Lisbon won?"
    for question in (UNKNOWN, "who won the Lisbon regatta", UNKNOWN, where):
        memory.ask(question)
    listed = [(each.text, each.times, each.variants) for each in library.unanswered()]
    assert listed == [(UNKNOWN, 3, ("who won the Lisbon regatta",)), (where, 1, ())]
    library.dismiss(where)
    for answer in ("The French crew", "The Dutch crew"):
        library.supply(UNKNOWN, answer, wording="Who won the regatta?")
    assert library.unanswered() == [] and [each.text for each in other.unanswered()] == [where]
    assert names(library) == ["fees", "Who won the regatta?"]
    assert "Dutch crew" in memory.ask("who won the regatta").text


def test_a_wrong_answer_reaches_only_an_attached_library(memory, library, new_memory):
    for each in (library, other := new_memory()):
        each.add_text(DRAWER, "key")
        memory.report_wrong(FEE, each.name)
    assert [(each.text, each.wrong) for each in library.unanswered()] == [(FEE, 1)] and other.unanswered() == []
    memory.detach(library.name)
    assert library.unanswered() == []


def test_an_empty_library_is_filled_from_its_questions(memory, library):
    assert memory.ask(FEE, asker="Anna").text is None
    (asked,) = library.unanswered()
    library.supply(asked.text, "35 euros a month")
    assert "35 euros" in memory.ask(FEE).text and library.unanswered() == []
