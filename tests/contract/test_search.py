import pytest

from knowqa_engine import Citation, InvalidInput
from knowqa_engine.limits import MAX_QUESTION_CHARS, MAX_SEARCH_RESULTS
from tests.contract.samples import DRAWER, FEES, SHED

LEAVE = "Parental leave lasts sixteen weeks."


def quotes(found):
    return [citation.quote for citation in found]


def test_the_best_passage_is_first_and_says_where_it_is(memory):
    memory.add_text("Annual leave lasts five weeks.", "holidays")
    memory.add_text(f"# Families\n\n{LEAVE}", "benefits")
    memory.add_text("Leave the ladder in the garage.", "tools")
    best, *others = memory.search("parental leave")
    assert isinstance(best, Citation)
    assert (best.quote, best.document, best.place.heading, best.library) == (LEAVE, "benefits", "Families", None)
    assert "holidays" in [each.document for each in others]


def test_the_limit_is_five_unless_given(memory):
    for number in range(8):
        memory.add_text(f"Locker {number} is free.", f"locker{number}")
    assert len(memory.search("free locker")) == 5
    for limit, count in ((1, 1), (7, 7), (MAX_SEARCH_RESULTS, 8)):
        found = quotes(memory.search("free locker", limit=limit))
        assert len(found) == len(set(found)) == count


@pytest.mark.parametrize("limit", [0, -1, MAX_SEARCH_RESULTS + 1, 2**70])
def test_a_bad_limit_names_the_choices(memory, limit):
    with pytest.raises(InvalidInput, match=f"1 to {MAX_SEARCH_RESULTS}"):
        memory.search("spare key", limit)


@pytest.mark.parametrize("query", [" ", "x" * (MAX_QUESTION_CHARS + 1)], ids=["empty", "long"])
def test_a_bad_query(memory, query):
    with pytest.raises(InvalidInput, match="query"):
        memory.search(query)


def test_a_told_fact_is_found_with_its_speaker(memory):
    memory.add_text(FEES, "fees")
    fact = memory.tell(DRAWER, "Anna")
    best = memory.search("spare key")[0]
    assert (best.quote, best.document, best.speaker, best.episode) == (DRAWER, None, "Anna", fact.id)


def test_a_library_is_searched_and_named_until_it_is_detached(memory, library):
    memory.add_text(DRAWER, "notes")
    library.add_text(SHED, "rules")
    found = {each.document: each.library for each in memory.search("spare key")}
    assert found == {"notes": None, "rules": library.name}
    assert quotes(library.search("spare key")) == [SHED]
    memory.detach(library.name)
    assert quotes(memory.search("spare key")) == [DRAWER]


def test_another_memory_is_not_searched(memory, new_memory):
    other = new_memory()
    other.add_text(DRAWER, "notes")
    other.tell(SHED)
    assert len(other.search("spare key")) == 2
    assert memory.search("spare key") == []
    memory.add_text("The key to the bike lock is lost.", "bikes")
    assert [each.document for each in memory.search("spare key")] == ["bikes"]


def test_what_is_removed_is_found_by_no_engine(memory, replica):
    memory.add_text(DRAWER, "notes")
    fact = memory.tell(SHED)
    memory.consolidate()

    def found():
        here, there = (set(quotes(each.search("spare key"))) for each in (memory, replica.memory(memory.name)))
        assert here == there
        return here

    assert found() == {DRAWER, SHED}
    memory.remove("notes")
    assert found() == {SHED}
    memory.forget(fact.id)
    assert found() == set()
