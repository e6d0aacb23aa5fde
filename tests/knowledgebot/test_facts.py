"""Reasoning over told facts, through `tell` and `ask` with the shipped network."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine import Engine, ModelUnavailable
from knowqa_engine.settings import Settings
from knowqa_engine.training.stories.names import nonsense_word

MOVED = ["I put the spare key in the blue drawer.", "I moved the spare key to the garage shelf."]
CARRIED = ["Wanda picked up the violin.", "Wanda went to the chapel.", "Ravi went to the harbour."]
HERONS = ["Kim is a heron.", "Lou is a heron.", "Max is a crow.", "Sue is a crow.", "Lou is gray."]
HELD = ["Ravi took the lantern.", "Ravi grabbed the rope.", "Ravi picked up the map.", "Ravi dropped the rope."]


def told(memory, sentences, speaker=None):
    return [memory.tell(sentence, speaker) for sentence in sentences]


@pytest.mark.parametrize(
    ("sentences", "question", "expected"),
    [
        (MOVED, "Where is the spare key?", "the garage shelf"),
        (MOVED, "Where was the spare key before the garage shelf?", "the blue drawer"),
        (MOVED, "Where is the passport?", None),
        (["The alarm code is 4471.", "the alarm code changed to 9020"], "whats the alarm code", "9020"),
        (["Kim's desk phone is 555-0101.", "Lou's desk phone is 555-0177."], "What is Kim's desk phone?", "555-0101"),
        (["Kim's desk phone is 555-0101."], "What is Lou's desk phone?", None),
        (["Kim's birthday is on 4 May.", "Lou is on holiday until Friday."], "When is Lou's birthday?", None),
        (["Kim is a dentist.", "Lou is a dentist.", "Lou is allergic to nuts."], "What is Kim allergic to?", None),
        (["Kim's slot is 5:10.", "Lou's is 5:50."], "When is Lou's slot?", "5:50"),
        (["Kim's nephew lives in Ghent."], "Where does Kim's niece live?", None),
        (["The scanner cable is in the attic."], "Where is the scanner cable?", "the attic"),
        (["The scanner is behind the bookcase."], "Where is the scanner?", "behind the bookcase"),
        (["The market opens at 8.", "Starting in May we open at 9:30."], "When does the market open?", "9:30"),
        (["a day pass is $7", "a day pass is $8 now"], "cost of a day pass?", "$8"),
        (["the inspection is on 3 june at 9:30"], "when is the inspection", "3 june at 9:30"),
        (["Ravi has the pager.", "He handed it to Wanda."], "Who has the pager?", "Wanda"),
        (CARRIED, "Where is the violin?", "the chapel"),
        (HELD, "How many things is Ravi carrying?", "two"),
        (["Ravi is either in the chapel or the harbour."], "Is Ravi in the chapel?", "maybe"),
        (
            ["The mill is north of the barn.", "The well is east of the mill."],
            "How do you go from the barn to the well?",
            "north, east",
        ),
        (["Паспорт лежит в сейфе.", "Я переложил паспорт в рюкзак."], "Где паспорт?", "рюкзак"),
        (["Вера передала ключи Глебу."], "У кого ключи?", "Глебу"),
        (["Глеб уехал на склад."], "Глеб на складе?", "да"),
        (["Код от калитки 4471."], "Какой пароль от почты?", None),
    ],
)
def test_the_answer_follows_the_facts(memory, sentences, question, expected):
    told(memory, sentences)
    answer = memory.ask(question)
    assert answer.text == expected
    assert all(citation.quote in sentences for citation in answer.citations)
    assert bool(answer.citations) == (expected is not None)


def test_an_earlier_place_is_denied_or_else_the_move_is_shown(memory):
    told(memory, MOVED)
    assert memory.ask("Is the spare key in the blue drawer?").text in ("no", MOVED[1])


def test_a_list_has_what_is_still_held(memory):
    told(memory, HELD)
    assert set(memory.ask("What is Ravi carrying?").text.split(", ")) == {"the lantern", "the map"}


def test_the_citations_are_the_chain_and_the_explanation_its_hops(memory):
    told(memory, CARRIED, "Anna")
    answer = memory.ask("Where is the violin?")
    assert [(each.quote, each.speaker) for each in answer.citations] == [(CARRIED[0], "Anna"), (CARRIED[1], "Anna")]
    assert "<Wanda, went to, the chapel>" in answer.explanation[1]


def test_nothing_is_guessed_from_another_thing_of_the_same_kind(memory):
    told(memory, HERONS)
    answer = memory.ask("What color is Kim?")
    assert answer.text is None


def test_no_yes_is_taken_from_what_is_said_of_the_next_person(memory):
    told(memory, ["Ольга наш бухгалтер.", "Мария новый стажёр.", "Она живёт в Твери."])
    assert memory.ask("Ольга живёт в Твери?").answerer != "knowledgebot"


def test_a_correction_that_names_no_topic_is_cited_with_what_it_corrects(memory):
    told(memory, sentences := ["Our stall is number 12.", "The organisers have shifted us to 40."], "Anna")
    answer = memory.ask("What number is our stall?")
    assert answer.text == "40"
    assert [each.quote for each in answer.citations] == sentences
    assert answer.citations[-1].quote[slice(*answer.citations[-1].highlight)] == "40"


def test_a_pronoun_is_cited_with_the_fact_that_names_it(memory):
    told(memory, sentences := ["Wanda borrowed the projector.", "She took it to room 214."])
    assert [each.quote for each in memory.ask("Where is the projector?").citations] == sentences


def test_forgetting_brings_back_the_earlier_fact_and_a_correction_keeps_its_place(memory):
    first, second = told(memory, MOVED)
    memory.correct(first.id, "I put the spare key in the red box.")
    assert memory.ask("Where is the spare key?").text == "the garage shelf"
    memory.forget(second.id)
    assert memory.ask("Where is the spare key?").text == "the red box"


@pytest.mark.parametrize("other", ["Boris", "Anna (2)", "Anna Lee"])
def test_my_is_the_askers(memory, other):
    memory.tell("My car is in the garage.", "Anna")
    memory.tell("My car is in the yard.", other)
    answers = [memory.ask("Where is my car?", asker=name).text for name in ("Anna", other, "Carl", None)]
    assert answers == ["the garage", "the yard", None, None]


def test_with_no_asker_i_is_the_only_speaker(memory):
    memory.tell("My locker is 42.", "Anna")
    assert memory.ask("What is my locker?").text == "42"


def test_a_fact_is_found_among_many_about_the_same_people(memory):
    rng = random.Random(0)
    told(memory, CARRIED)
    told(memory, [f"Ravi put the {nonsense_word(rng)} in the chapel." for _ in range(250)])
    assert memory.ask("Where is the violin?").text == "the chapel"


@settings(max_examples=15)
@given(st.integers(0, 2**32).map(random.Random), st.integers(1, 4))
def test_an_unseen_name_is_where_it_last_went(tmp_path_factory, rng, moves):
    name, other, *places = (nonsense_word(rng) for _ in range(3 + moves))
    with Engine.open(f"sqlite:///{tmp_path_factory.mktemp('walk')}/knowqa.db") as engine:
        memory = engine.memory("walk")
        told(memory, [f"{name.title()} went to the {place}." for place in places[1:]])
        memory.tell(f"{other.title()} went to the {places[0]}.")
        assert memory.ask(f"Where is {name.title()}?").text == f"the {places[-1]}"


def test_missing_weights_are_a_clear_error(url, tmp_path):
    with Engine.open(url, Settings(knowledgebot=tmp_path)) as engine:
        told(engine.memory("test"), MOVED)
        with pytest.raises(ModelUnavailable, match="Knowledgebot's weights"):
            engine.memory("test").ask("Where is the spare key?")
