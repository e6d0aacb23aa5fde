"""Names, the walls between memories, libraries and chats."""

from dataclasses import replace

import pytest

from knowqa_engine import Chat, InvalidInput, NotFound
from tests.contract.samples import DRAWER, FEE, FEES, KEY, SHED, UNKNOWN, names, texts

NAMES = ["", " ", "a", "A", "a ", "a/b", "../a", "a%2Fb", "a+b&c=d#e?", "семья", "🔑" * 500, "a\r\nb: c", "null", "%s'"]


def test_any_string_names_a_memory_of_its_own(engine):
    source = engine.memory("source of names")
    for number, name in enumerate(NAMES):
        source.clear()
        source.add_text(f"{number}.", str(number))
        engine.memory(name).restore(source.export())  # the name travels apart from the bytes
    assert [names(engine.memory(name)) for name in NAMES] == [[str(number)] for number in range(len(NAMES))]
    assert [name for name in engine.memories() if name in NAMES] == sorted(NAMES)


@pytest.mark.parametrize("name", ["x" * 501, "a\0b", "a\ud800"], ids=["long", "NUL", "surrogate"])
def test_what_no_database_stores_is_no_name(engine, name):
    with pytest.raises(InvalidInput):
        engine.memory(name)


def test_reading_does_not_create_a_memory(engine, memory):
    assert memory.documents() == memory.facts() == memory.libraries() == memory.unanswered() == []
    assert memory.ask(KEY).text is None
    assert memory.name not in engine.memories()


def test_one_memory_neither_sees_nor_changes_another(memory, new_memory):
    document, fact = memory.add_text(FEES, "fees"), memory.tell(DRAWER)
    assert memory.ask(FEE).text
    other = new_memory()
    other.tell("The cat is called Miso.")
    assert other.ask(FEE).text is None
    assert "drawer" not in repr(other.ask(KEY))
    for change in (other.forget, lambda id: other.correct(id, SHED)):
        with pytest.raises(NotFound):
            change(fact.id)
    with pytest.raises(NotFound):
        other.remove(document.id)
    assert not other.add_text(FEES, "fees").already_stored
    other.clear()
    assert (names(memory), texts(memory)) == (["fees"], [DRAWER])


def test_a_library_answers_while_it_is_attached(memory, library):
    library.add_text(FEES, "fees")
    memory.attach(library.name)
    assert memory.libraries() == [library.name]
    assert memory.ask(FEE).citations[0].library == library.name
    assert names(memory) == []
    with pytest.raises(NotFound):
        memory.remove("fees")
    memory.detach(library.name)
    memory.detach(library.name)
    assert memory.libraries() == []
    assert memory.ask(FEE).text is None


def test_a_library_shares_one_way_and_one_step(memory, library, new_memory):
    neighbour, inner = new_memory(), new_memory()
    neighbour.attach(library.name)
    library.attach(inner.name)
    inner.add_text(FEES, "fees")
    memory.tell(DRAWER)
    assert memory.ask(FEE).text is None
    assert library.ask(KEY).text is None
    assert neighbour.ask(KEY).text is None


def test_a_memory_is_not_its_own_library(memory):
    with pytest.raises(InvalidInput):
        memory.attach(memory.name)


def test_a_told_fact_does_not_override_a_library(memory, library):
    library.add_text(DRAWER, "rules")
    memory.tell(SHED, "Anna")
    answer = memory.ask(KEY)
    assert "blue drawer" in answer.text
    assert "garden shed" in answer.conflict.text


def test_a_library_lists_what_it_left_unanswered(memory, library):
    library.add_text(FEES, "fees")
    for question in (UNKNOWN, FEE, UNKNOWN, KEY):
        memory.ask(question)
    assert [(each.text, each.times) for each in library.unanswered()] == [(UNKNOWN, 2), (KEY, 1)]
    assert library.unanswered()[0].last_asked.tzinfo
    assert memory.unanswered() == []


def test_chats_are_saved_by_id(engine, replica):
    chat = Chat("telegram:-1001234567890123", "Семья <3", "requested", "telegram:-42")
    other = Chat("telegram:7", "", "denied", "telegram:7")
    for each in (chat, other, approved := replace(chat, access="approved")):
        engine.save_chat(each)
    assert replica.chats(chat.id) == [approved]
    assert {each for each in engine.chats() if each.id.startswith("telegram:")} == {approved, other}
    assert engine.chats("telegram:0") == []
    with pytest.raises(InvalidInput):
        engine.save_chat(replace(chat, title="a\0b"))
