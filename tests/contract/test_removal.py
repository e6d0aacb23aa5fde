"""What is removed is gone at once: from answers, from other engines' caches, and from every table."""

import pytest

from tests.contract.samples import DRAWER, FEE, FEES, NEW_FEES, names, texts

QUESTION = "Who owns the red bicycle?"


def remove_document(memory, text):
    memory.add_text(text, "notes")
    return lambda: memory.remove("notes")


def replace_document(memory, text):
    memory.add_text(text, "notes")
    return lambda: memory.add_text(DRAWER, "notes", replace=True)


def forget_fact(memory, text):
    fact = memory.tell(text)
    return lambda: memory.forget(fact.id)


def correct_fact(memory, text):
    fact = memory.tell(text)
    return lambda: memory.correct(fact.id, DRAWER)


def clear(memory, text):
    memory.add_text(text, "notes")
    memory.tell(text)
    return memory.clear


@pytest.mark.parametrize(
    ("store", "owner"),
    [
        (remove_document, "Zebedee"),
        (replace_document, "Quentin"),
        (forget_fact, "Xiomara"),
        (correct_fact, "Yolanda"),
        (clear, "Ignatius"),
    ],
)
def test_removed_words_are_gone_everywhere(backend, replica, memory, library, store, owner):
    library.add_text(FEES, "fees")
    remove = store(library, f"{owner} owns the red bicycle.")
    library.consolidate()
    askers = [library, replica.memory(library.name), replica.memory(memory.name)]
    assert all(owner in asker.ask(QUESTION, asker="Anna").text for asker in askers)
    memory.ask(f"When was the yacht of {owner} painted?", asker="Ben")
    assert backend.holds(owner)
    remove()
    assert not backend.holds(owner)
    for asker in askers:
        answer = asker.ask(QUESTION)
        assert answer.text is None
        assert owner not in repr(answer)


def test_a_pronoun_does_not_keep_a_forgotten_name(backend, memory):
    fact = memory.tell("Wilhelmina went to the kitchen.")
    memory.tell("She took the apple.")
    memory.consolidate()
    memory.forget(fact.id)
    assert not backend.holds("Wilhelmina")
    memory.consolidate()
    assert not backend.holds("Wilhelmina")


def test_clear_leaves_libraries_and_a_memory_that_works(memory, library):
    library.add_text(FEES, "fees")
    memory.add_text(DRAWER, "notes")
    memory.tell(DRAWER, key="k")
    memory.clear()
    assert names(memory) == texts(memory) == []
    assert "35" in memory.ask(FEE).text
    assert not memory.add_text(DRAWER, "notes").already_stored
    assert memory.tell(FEES, key="k").text == FEES


def test_a_library_is_shown_a_question_only_as_it_was_typed(memory, library):
    library.add_text(FEES, "fees")
    memory.tell("I am dating Zorana Quill.", "Ben")
    assert "Zorana" in memory.ask("Who am I dating?", asker="Ben").text
    assert memory.ask("Where does she work?", asker="Ben").text is None
    assert [each.text for each in library.unanswered()] == ["Where does she work?"]


@pytest.mark.parametrize("leave", [lambda memory, library: memory.detach(library), lambda memory, _: memory.clear()])
def test_a_chat_that_leaves_takes_its_questions_and_no_others(memory, library, new_memory, leave):
    library.add_text(FEES, "fees")
    (other := new_memory()).attach(library.name)
    memory.ask("Who painted the yacht?")
    other.ask("Who won the regatta?")
    leave(memory, library.name)
    assert [each.text for each in library.unanswered()] == ["Who won the regatta?"]


def test_upkeep_of_a_library_keeps_the_questions_that_repeat_nothing_removed(memory, library):
    library.add_text(FEES, "fees")
    library.add_text("Barnaby owns the red bicycle.", "notes")
    for question in ("Who won the regatta?", "When was the yacht of Barnaby painted?"):
        memory.ask(question)
    library.remove("notes")
    library.add_text(NEW_FEES, "fees", replace=True)
    assert [each.text for each in library.unanswered()] == ["Who won the regatta?"]
    library.clear()
    assert library.unanswered() == []


def test_an_answer_from_a_library_does_not_outlive_it_in_a_chat_that_detached(backend, memory, library):
    library.add_text("The wifi password is marmoset77.", "wifi")
    assert "marmoset77" in memory.ask("What is the wifi password?", asker="Ben").text
    memory.detach(library.name)
    library.remove("wifi")
    assert not backend.holds("marmoset77")
