from concurrent.futures import ThreadPoolExecutor

import pytest

from knowqa_engine import InvalidInput, NotFound
from tests.contract.samples import DRAWER, KEY, SHED, texts


def test_a_fact_is_listed_and_cited_with_its_speaker(memory):
    fact = memory.tell(f"  {DRAWER}\n", "Anna")
    assert (fact.text, fact.speaker, fact.key) == (DRAWER, "Anna", None)
    assert memory.facts() == [fact]
    answer = memory.ask(KEY)
    assert "blue drawer" in answer.text
    cited = answer.citations[0]
    assert (cited.document, cited.page, cited.speaker) == (None, None, "Anna")
    assert (cited.episode, cited.time) == (fact.id, fact.told_at)


def test_a_later_fact_supersedes_and_a_sentence_told_twice_moves_things_back(memory):
    memory.tell(DRAWER)
    memory.tell(SHED)
    assert "garden shed" in memory.ask(KEY).text
    memory.tell(DRAWER)
    assert "blue drawer" in memory.ask(KEY).text
    assert texts(memory) == [DRAWER, SHED, DRAWER]


def test_forgetting_brings_back_the_superseded_fact(memory):
    memory.tell(DRAWER)
    later = memory.tell(SHED)
    assert "garden shed" in memory.ask(KEY).text
    memory.forget(later.id)
    assert "blue drawer" in memory.ask(KEY).text
    with pytest.raises(NotFound):
        memory.forget(later.id)
    assert memory.tell(SHED).id > later.id


def test_a_repeated_key_stores_nothing(memory, new_memory):
    fact = memory.tell(DRAWER, key="message 1")
    assert memory.tell(SHED, key="message 1") == fact
    memory.tell(SHED, key="message 2")
    assert memory.facts(key="message 1") == [fact]
    assert memory.facts(key="message 3") == []
    assert new_memory().tell(SHED, key="message 1").text == SHED


def test_concurrent_tells_are_all_kept_and_each_key_once(memory, replica):
    def tell(number):
        teller = memory if number % 2 else replica.memory(memory.name)
        return teller.tell(f"Locker {number // 2} is free.", key=str(number // 2))

    with ThreadPoolExecutor(6) as pool:
        told = list(pool.map(tell, range(12)))
    assert told[::2] == told[1::2]
    assert sorted(told[::2], key=lambda fact: fact.id) == memory.facts()


def test_a_correction_changes_the_words_and_keeps_the_place(memory):
    first, second = memory.tell(DRAWER, "Anna", key="k"), memory.tell("The cat is called Miso.")
    assert "blue drawer" in memory.ask(KEY).text
    corrected = memory.correct(first.id, SHED)
    assert vars(corrected) == vars(first) | {"text": SHED}
    assert memory.facts() == [corrected, second]
    assert "garden shed" in memory.ask(KEY).text


@pytest.mark.parametrize("fact_id", [0, -1, 2**62, 2**70])
def test_an_unknown_fact(memory, fact_id):
    with pytest.raises(NotFound):
        memory.forget(fact_id)
    with pytest.raises(NotFound):
        memory.correct(fact_id, SHED)


@pytest.mark.parametrize("text", [" \n", "x" * 5000, "a\0b", "a\ud800"], ids=["blank", "long", "NUL", "surrogate"])
def test_bad_words_are_refused(memory, engine, text):
    fact = memory.tell(DRAWER)
    for call in (memory.tell, memory.ask, lambda text: memory.correct(fact.id, text)):
        with pytest.raises(InvalidInput):
            call(text)
    assert memory.facts() == [fact]


def test_text_comes_back_as_it_went_in(memory):
    text, speaker = "Ключ 🔑 <b>&amp;</b> '; DROP TABLE episodes; -- 100% %s \\u0000\u2028end", 'О\'Нил "%(x)s"'
    memory.tell(text, speaker, key=speaker)
    assert [(fact.text, fact.speaker) for fact in memory.facts(key=speaker)] == [(text, speaker)]
