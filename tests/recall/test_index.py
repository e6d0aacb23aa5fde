import random
from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine import Engine, MemoryFull
from knowqa_engine.documents import Passage
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.language.tally import Tally
from knowqa_engine.language.vectors import unit
from knowqa_engine.local import index_cache
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.nearest import Nearest
from knowqa_engine.recall.search_terms import search_terms
from knowqa_engine.records import Episode
from knowqa_engine.settings import Settings
from tests.history.exports import message, telegram

WORDS = ["anchor", "barrel", "cable", "derrick", "ёлка", "якорь", "AB-12", "ab12"]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=6)


def episodes(texts, first=0):
    return [Episode(id, Passage(text), 1, "notes", None, datetime.now(UTC)) for id, text in enumerate(texts, first)]


def index_of(episodes):
    index = TextIndex()
    index.update((), episodes)
    return index


def found(index, query):
    weights = dict.fromkeys(search_terms(query, with_grams=True), 1.0)
    return {piece.episode.id for language in ("en", "ru") for piece, _ in index.by_words(weights, language, 20)}


@given(texts, texts, st.sampled_from(WORDS))
def test_adding_and_removing_leaves_an_index_as_if_never_added(kept, passing, word):
    fresh, used = index_of(episodes(kept)), index_of(episodes(kept) + episodes(passing, 100))
    used.update(range(100, 100 + len(passing)), [])
    assert found(used, word) == found(fresh, word)
    for term in search_terms(" ".join(WORDS), with_grams=True):
        assert used.frequency(term) == fresh.frequency(term)
    assert (used.languages, used.vocabulary.words) == (fresh.languages, fresh.vocabulary.words)
    assert used.vocabulary.common == fresh.vocabulary.common
    assert sorted(used.vocabulary.identifiers.get("ab12")) == sorted(fresh.vocabulary.identifiers.get("ab12"))


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans())))
def test_each_piece_keeps_its_own_vector_as_others_come_and_go(steps):
    nearest, held, vectors = Nearest(), set(), unit(np.random.default_rng(0).normal(size=(10, 384)))
    for id, comes in steps:
        nearest.put((id, 0), vectors[id]) if comes else nearest.discard((id, 0))
        held = held | {id} if comes else held - {id}
    assert {id for id in range(10) if nearest.get((id, 0)) is not None} == held
    for id in held:
        assert nearest.search(vectors[id], 1) == [(id, 0)]
        assert nearest.get((id, 0)) @ vectors[id] == pytest.approx(1, abs=0.002)


def test_a_tally_counts_as_a_counter_does_once_it_is_packed():
    tally, counter, rng = Tally(), Counter(), random.Random(0)
    for change in (1, 1, -1, 1, -1):
        keys = [str(each) for each in rng.sample(range(60_000), 35_000)]
        tally.add(keys, change)
        counter.update(dict.fromkeys(keys, change))
    assert all(tally[str(each)] == counter[str(each)] for each in range(60_001))
    assert tally.bytes <= 12 * 60_000


def test_the_network_sees_the_latest_messages_and_earlier_ones_are_still_read(url, monkeypatch):
    monkeypatch.setattr(index_cache, "VIEWED_CHARS", 250)
    with Engine.open(url) as engine:
        memory = engine.memory("chat")
        told = [memory.tell("The gate code is 8812.").id]

        def viewed():
            with engine.indexes.view(*engine.indexes.visible("chat"), EpisodicMemory) as view:
                return sorted(view.episodes)

        assert viewed() == told
        told += [memory.tell(f"Parcel {number} is in the hall.").id for number in range(4)]
        assert viewed() == told[-3:]
        assert memory.ask("What is the gate code?").text == "8812"
        memory.forget(told[-1])
        assert viewed() == told[1:-1]


@pytest.mark.parametrize(
    ("text", "question"),
    [("Two ships sailed.", "sailing ship"), ("Ёлка стоит.", "елки"), ("A café opened.", "cafe"), ("Пра́во.", "право")],
)
def test_forms_of_a_word_match(text, question):
    assert found(index_of(episodes([text, "Something else."])), question) == {0}


def test_the_cache_is_bounded_and_a_dropped_memory_still_answers(url):
    with Engine.open(url, Settings(cache_chars=35_000)) as engine:
        for number in [*range(8), 0]:
            memory = engine.memory(f"chat {number}")
            memory.add_text(f"The door code is 77{number}.", "door")
            assert memory.ask("What is the door code?").text == f"77{number}"
        assert len(engine.indexes._indexes) == 3


def test_views_count_against_the_cache(url):
    text = "\n\n".join(f"Locker {number} is on the second floor of the north wing." for number in range(100))
    with Engine.open(url, Settings(cache_chars=45_000)) as engine:
        for name in "ab":
            engine.memory(name).add_text(text, "lockers")
            engine.indexes.visible(name)
        assert len(engine.indexes._indexes) == 2
        engine.memory("b").ask("Where is locker 7?", "brain2text")
        assert len(engine.indexes._indexes) == 1


def test_a_memory_and_its_library_do_not_evict_each_other(url):
    with Engine.open(url, Settings(cache_chars=1)) as engine:
        for name in ("chat", "library"):
            engine.memory(name).add_text(f"This is the {name}.", "note")
        engine.memory("chat").attach("library")
        assert engine.indexes.visible("chat") == engine.indexes.visible("chat")


@pytest.mark.parametrize("names", [["large"], ["large", "library"]])
def test_what_is_larger_than_the_cache_outlasts_questions_in_other_chats(url, names):
    text = "\n\n".join(f"Locker {number} is free. " * 20 for number in range(1400 // len(names)))
    with Engine.open(url, Settings(cache_chars=100_000)) as engine, engine.background.paused():
        for name in names:
            engine.memory(name).add_text(text, "all")
        engine.memory("large").attach("library")
        large = engine.indexes.visible("large")
        for name in "abc":
            engine.memory(name).add_text("The door code is 771.", "door")
            engine.indexes.visible(name)
        assert engine.indexes.visible("large") == large
        assert len(engine.indexes._indexes) == len(names) + 1


def test_a_memory_takes_only_so_many_rows_or_messages(url):
    with Engine.open(url, Settings(max_memory_items=9)) as engine:
        memory = engine.memory("test")
        with pytest.raises(MemoryFull, match="3 messages"):
            memory.add_bytes(telegram(*(message(id, "Anna", "Hello") for id in range(4))), "result.json")
        memory.add_text("A line.\n\n" * 9, "first")
        with pytest.raises(MemoryFull, match="9 passages"):
            memory.add_text("One more.", "second")
        with pytest.raises(MemoryFull, match="3 messages"):
            for _ in range(3):  # told facts are counted every 10,000 characters
                memory.tell("7" * 4000)
