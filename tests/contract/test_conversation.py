"""Who said what, when, and in reply to what."""

from datetime import UTC, datetime, timedelta

import pytest

from knowqa_engine import InvalidInput, NotFound
from tests.contract.samples import DRAWER, KEY, SHED, texts

LATE = datetime(2026, 3, 14, 22, 30, tzinfo=UTC)


def test_facts_are_listed_in_the_order_said(memory):
    later = memory.tell(SHED, time=LATE)
    earlier = memory.tell(DRAWER, time=LATE - timedelta(days=30))
    assert later.told_at == LATE
    assert memory.facts() == [earlier, later]


def test_times_are_in_the_zone_of_the_memory_and_a_change_reaches_other_engines(memory, replica, new_memory):
    memory.tell(DRAWER, time=LATE)
    other = replica.memory(memory.name)
    assert (memory.timezone(), other.search(KEY)[0].time.day) == ("UTC", 14)
    assert memory.set_timezone(" moscow ") == other.timezone() == "Europe/Moscow"
    (cited,) = other.search(KEY)
    assert (cited.is_message, cited.time, cited.time.day, memory.facts()[0].told_at.day) == (True, LATE, 15, 15)
    assert "blue drawer" in other.ask(KEY).text
    assert memory.tell(SHED, time=datetime(2026, 3, 15, 1, 30)).told_at == LATE
    assert new_memory().timezone() == "UTC"


def test_the_hour_that_clocks_show_twice_keeps_its_order(memory):
    memory.set_timezone("Europe/Berlin")
    first = memory.tell(DRAWER, time=datetime(2026, 10, 25, 0, 50, tzinfo=UTC))
    assert first.told_at < memory.tell(SHED, time=first.told_at + timedelta(minutes=20)).told_at


@pytest.mark.parametrize("name", ["Mars/Olympus", "", "../../etc/passwd", "Europe", "GMT+3"])
def test_an_unknown_zone_is_refused(memory, name):
    with pytest.raises(InvalidInput, match="time zone"):
        memory.set_timezone(name)
    assert memory.timezone() == "UTC"


def test_a_time_out_of_range_is_refused(memory):
    with pytest.raises(InvalidInput, match="year 1"):
        memory.tell(DRAWER, time=datetime.min)
    assert memory.facts() == []


def test_a_reply_names_a_fact_of_the_same_memory_until_that_is_removed(memory, new_memory):
    question = memory.tell("Who has the van?", "Anna")
    assert memory.tell("I do.", "Ben", reply_to=question.id).reply_to == memory.facts()[1].reply_to == question.id
    for id in (new_memory().tell(DRAWER).id, 0, 2**70):
        with pytest.raises(NotFound, match="reply to"):
            memory.tell("Me too.", reply_to=id)
    memory.forget(question.id)
    assert [fact.reply_to for fact in memory.facts()] == [None]


def test_facts_are_filtered_by_words_or_speaker_in_any_case(memory):
    key, cat = memory.tell("Ключ (запасной) в сейфе.", "Olga"), memory.tell("The cat is called Miso.")
    assert memory.facts(containing="ключ (") == memory.facts(containing="OLGA") == [key]
    assert memory.facts(containing="miso") == [cat]
    assert memory.facts(containing=".*") == []


def test_a_person_is_forgotten_without_their_namesake(backend, memory):
    memory.tell("Ferdinand has the van.", "Anna", author="telegram:1")
    memory.tell(DRAWER, "Anna", author="telegram:2")
    memory.tell("Ferdinand left.", "Anna Lee", author="telegram:1")
    memory.tell("Ferdinand is back.", "Anna")
    memory.tell(SHED, "Ben")
    assert memory.forget_speaker("Anna", author="telegram:1") == 3
    assert texts(memory) == [DRAWER, SHED]
    assert not backend.holds("Ferdinand")
    assert (memory.forget_speaker("Anna"), memory.forget_speaker("Anna")) == (1, 0)
    assert texts(memory) == [SHED]


def test_an_export_keeps_the_zone_times_authors_and_replies(memory, new_memory):
    memory.set_timezone("Asia/Tokyo")
    question = memory.tell("Who has the van?", "Anna", time=LATE)
    memory.tell("I do.", "Ben", reply_to=question.id, author="b", time=LATE)
    (copy := new_memory()).restore(memory.export())
    first, second = copy.facts()
    assert (copy.timezone(), first.told_at, second.reply_to, second.author) == ("Asia/Tokyo", LATE, first.id, "b")
    assert copy.export() == memory.export()


def who_is_allergic(memory):
    return [name for name in ("Olga", "Maria") if name in (memory.ask("Who is allergic to peanuts?").text or "")]


def test_a_pronoun_does_not_pass_to_someone_else_when_its_person_is_forgotten(memory, new_memory):
    memory.tell("Olga is our accountant.")
    maria = memory.tell("Maria is the new intern.")
    memory.tell("She is allergic to peanuts.")
    assert who_is_allergic(memory) == ["Maria"]
    memory.forget(maria.id)
    (copy := new_memory()).restore(memory.export())
    assert who_is_allergic(memory) == who_is_allergic(copy) == []


@pytest.mark.parametrize(
    ("facts", "questions"),
    [
        (
            ["Olga is our accountant.", "Maria is the new intern.", "She is allergic to peanuts."],
            ["Is Olga allergic to peanuts?", "what is olga allergic to", "Who is allergic to peanuts?"],
        ),
        (["Ben is our driver.", "Tom is the cook.", "It rains.", "He lives in Leeds."], ["Does Ben live in Leeds?"]),
        (["Ольга наш бухгалтер.", "Мария новый стажёр.", "Она живёт в Твери."], ["Ольга живёт в Твери?"]),
    ],
)
def test_no_answerer_takes_a_pronoun_that_lost_its_person_for_another(memory, facts, questions):
    told = [memory.tell(text, "Anna") for text in (*facts, "It takes two hours to drive to York.")]
    memory.forget(told[1].id)
    for question in questions:
        assert facts[-1] not in [each.quote for each in memory.ask(question).citations]
    memory.forget(told[-2].id)
    assert "two hours" in memory.ask("How long does it take to drive to York?").text


def test_a_pronoun_does_not_pass_to_someone_else_when_its_person_is_edited_away(memory):
    memory.tell("Olga is our accountant.")
    maria = memory.tell("Maria is the new intern.")
    memory.tell("She is allergic to peanuts.")
    for text, allergic in (("The new printer is broken.", []), ("Maria is the new designer.", ["Maria"])):
        memory.correct(maria.id, text)
        assert who_is_allergic(memory) == allergic
    memory.correct(maria.id, "Lunch is at noon.")
    assert memory.ask("Is Olga allergic to peanuts?").text is None


def test_a_pronoun_keeps_its_person_when_other_facts_are_forgotten(memory, new_memory):
    olga, _ = memory.tell("Olga is our accountant."), memory.tell("Maria is the new intern.")
    printer = memory.tell("The printer is broken.")
    memory.tell("She is allergic to peanuts.")
    memory.forget(printer.id)
    memory.forget(olga.id)
    (copy := new_memory()).restore(memory.export())
    assert who_is_allergic(memory) == who_is_allergic(copy) == ["Maria"]
