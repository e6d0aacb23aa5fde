"""Reasoning over a document's sentences, and the triplets that it needs."""

import pytest
import sqlalchemy as sa

from knowqa_engine.local import consolidation
from knowqa_engine.store.tables import triplets

TALE = [
    "Wanda picked up the violin.",
    "Wanda went to the chapel.",
    "Boris went to the garden.",
    "Wanda went to the attic.",
]


def add(memory, sentences, between=" ", name="tale.txt"):
    return memory.add_bytes(between.join(sentences).encode(), name)


def stored(engine):
    with engine.database.read() as connection:
        rows = connection.execute(sa.select(triplets.c.content, triplets.c.model)).all()
    assert {model for _, model in rows} <= {engine.consolidation.version}
    return {(each["subject"], each["relation"], each["object"]) for each, _ in rows}


@pytest.mark.parametrize("between", [" ", "\n\n"])
@pytest.mark.parametrize("is_consolidated", [False, True])
def test_a_thing_is_where_its_carrier_went(engine, memory, between, is_consolidated):
    with engine.background.paused():
        add(memory, TALE, between)
        if is_consolidated:
            memory.consolidate()
        answer = memory.ask("Where is the violin?")
    assert (answer.text, answer.answerer) == ("the attic", "knowledgebot")
    assert [(each.quote, each.document) for each in answer.citations] == [(TALE[0], "tale.txt"), (TALE[3], "tale.txt")]
    assert answer.explanation[0].startswith("hop 1: <Wanda, picked up, the violin>")


def test_a_pronoun_reaches_into_the_paragraph_before(memory):
    add(memory, [*TALE[:2], "Then she went to the cellar."], "\n\n")
    memory.consolidate()
    assert memory.ask("Where is Wanda?").text == "the cellar"


def test_a_told_fact_carries_a_story_on_until_it_is_forgotten(memory):
    add(memory, TALE)
    fact = memory.tell("Wanda went to the station.")
    answer = memory.ask("Where is the violin?")
    assert (answer.text, [each.document for each in answer.citations]) == ("the station", ["tale.txt", None])
    assert answer.citations[1].episode == fact.id
    memory.forget(fact.id)
    assert memory.ask("Where is the violin?").text == "the attic"


def test_a_told_fact_moves_nothing_in_a_library(engine, memory):
    add(engine.memory("library"), TALE)
    memory.attach("library")
    memory.tell("Wanda went to the station.")
    answer = memory.ask("Where is the violin?")
    assert (answer.text, answer.citations[-1].library) == ("the attic", "library")


def test_another_memorys_story_is_not_followed(engine, memory):
    add(memory, TALE[:2])
    add(engine.memory("other"), TALE[3:])
    assert memory.ask("Where is the violin?").text == "the chapel"


def test_passages_and_the_first_rows_have_triplets_until_they_are_removed(engine, memory, monkeypatch):
    monkeypatch.setattr(consolidation, "ENCODED_ROWS", 2)
    tale = add(memory, TALE[:1])
    add(memory, ["Name,Phone", "Olga Berg,555-0142", "Ivan Roe,555-0177"], "\n", "staff.csv")
    memory.consolidate()
    assert stored(engine) == {("Wanda", "picked up", "the violin"), ("Olga Berg", "Phone", "555-0142")}
    memory.remove(tale.id)
    assert stored(engine) == {("Olga Berg", "Phone", "555-0142")}
