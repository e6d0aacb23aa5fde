"""Vectors are derived rows: made by consolidation, shared by replicas, and gone with their text."""

import sqlalchemy as sa

from knowqa_engine.recall.search import RERANKED

# More than a search encodes on the spot, so that the last is found by its stored vector or not at all.
NOTES = "\n\n".join(f"Shelf {number} holds spare hinges." for number in range(3 * RERANKED))
PETS = "Dogs must stay outside the building."


def stored(backend, memory):
    query = "SELECT content FROM vectors JOIN memories ON memories.id = memory_id WHERE name = :name"
    with sa.create_engine(backend.database, poolclass=sa.NullPool).connect() as connection:
        return [bytes(each) for each in connection.scalars(sa.text(query), {"name": memory.name})]


def test_a_replica_finds_by_meaning_what_another_consolidated(memory, replica, new_memory):
    memory.add_text(f"{NOTES}\n\n{PETS}", "notes")
    assert memory.search("dogs")[0].quote == PETS
    memory.consolidate()
    assert replica.memory(memory.name).search("puppy")[0].quote == PETS
    assert new_memory().search("puppy") == []


def test_vectors_go_with_their_text(memory, backend):
    memory.add_text(PETS, "pets")
    fact = memory.tell("The key is in the drawer.")
    memory.consolidate()
    before = stored(backend, memory)
    memory.correct(fact.id, "The ladder is in the shed.")
    assert len(set(before) & set(stored(backend, memory))) == 1
    memory.consolidate()
    assert len(before) == len(stored(backend, memory)) == 2
    memory.remove("pets")
    memory.forget(fact.id)
    assert stored(backend, memory) == []
