"""Chains across messages, passages, rows and libraries."""

import random

import pytest

from knowqa_engine.knowledgebot.links import links
from knowqa_engine.language.en import describing as english
from knowqa_engine.language.names import has_name
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.ru import describing as russian
from knowqa_engine.training.stories.names import nonsense_word
from knowqa_engine.wording import Claim

FILES = {
    "staff.csv": "Name,Phone,Room\nOlga Berg,555-0142,12\nIvan Roe,555-0177,31\nMina Holt,555-0190,7",
    "ivans.csv": "Name,Phone\nIvan Berg,555-0142\nIvan Roe,555-0177",
    "team.csv": "Name,Phone,Manager\nOlga Berg,555-0142,Mina Holt\nIvan Roe,555-0177,Olga Berg\nMina Holt,555-0190,",
    "bosses.csv": "Name,Phone,Manager\nOlga Berg,555-0142,Mina Holt\nIvan Roe,555-0177,Petra Lund",
    "suppliers.md": "# Suppliers\n\nOur flour comes from Tarn Mill. Our eggs come from Hollow Farm.\n\n"
    "## Deliveries\n\nHollow Farm delivers on Mondays. Tarn Mill delivers on Thursdays.",
    "otdely.txt": "Отделом закупок руководит Нина Лосева. Складом руководит Пётр Гай.\n\n"
    "Пётр Гай сидит в кабинете 14. Нина Лосева сидит в кабинете 22.",
}
ON_CALL = "What is the phone number of the person on call?"
BIRTHDAY = "When is the birthday of the person on call?"
HANDED_ON = ["Olga Berg has the projector.", "Olga Berg gave the projector to Mina Holt."]


def add(memory, name):
    return memory.add_bytes(FILES[name].encode(), name)


@pytest.mark.parametrize(
    ("file", "told", "question", "expected"),
    [
        ("staff.csv", ["Ivan Roe is on call this week."], ON_CALL, "555-0177"),
        ("staff.csv", ["I am on call this week."], ON_CALL, "555-0190"),
        ("staff.csv", HANDED_ON, "What is the phone number of whoever has the projector?", "555-0190"),
        ("staff.csv", ["Petra Lund is on call this week."], ON_CALL, None),
        ("staff.csv", ["Ivan Berg is on call this week."], ON_CALL, None),
        ("staff.csv", ["Ivan Roe is not on call this week."], ON_CALL, None),
        ("staff.csv", ["Maybe Ivan Roe should be on call."], ON_CALL, None),
        ("staff.csv", [], ON_CALL, None),
        ("staff.csv", ["Petra is on call.", "Bruno's phone number is now 555-0999."], ON_CALL, None),
        ("staff.csv", ["Ivan Roe is our keyholder."], "Which room does our keyholder have?", "31"),
        ("staff.csv", ["Ivan is on call."], ON_CALL, "555-0177"),
        ("ivans.csv", ["Ivan is on call."], ON_CALL, None),
        ("team.csv", [], "What is the phone number of Ivan Roe's manager?", "555-0142"),
        ("team.csv", ["Ivan Roe is on call."], "What is the phone of the manager of the person on call?", "555-0142"),
        ("team.csv", ["Olga Berg has the key."], "Give me the phone of the person with the key", "555-0142"),
        ("bosses.csv", [], "What is the phone number of Ivan Roe's manager?", None),
        ("staff.csv", ["Ivan Roe is on call.", "Ivan Roe was ill last week."], BIRTHDAY, None),
        ("staff.csv", ["Oscar is on call.", "Oscar's sister has the phone number 555-6644."], ON_CALL, None),
        ("staff.csv", ["Our vet is Dr Rao.", "Dr Mills is open from 9 to 1."], "When is our vet open?", None),
        ("suppliers.md", [], "On what day does our flour supplier deliver?", "Thursday"),
        ("otdely.txt", [], "В каком кабинете сидит руководитель отдела закупок?", "22"),
        ("otdely.txt", ["Печать сейчас у Петра Гая."], "В каком кабинете сидит тот, у кого печать?", "14"),
        ("otdely.txt", [], "В каком кабинете сидит тот, у кого печать?", None),
    ],
)
def test_a_chain_ends_in_the_right_value_or_in_none(memory, file, told, question, expected):
    add(memory, file)
    for sentence in told:
        memory.tell(sentence, "Mina Holt")
    text = memory.ask(question, asker="Anna").text
    assert text is None if expected is None else expected in text and len(text) < 20


def test_every_hop_is_cited_and_explained_and_goes_with_its_source(engine, memory):
    add(engine.memory("library"), "staff.csv")
    memory.attach("library")
    fact = memory.tell("Ivan Roe is on call this week.")
    answer = memory.ask(ON_CALL)
    link, row = answer.citations
    assert (link.episode, row.library, row.highlighted().quote) == (fact.id, "library", "555-0177")
    assert len(Claim.of(answer).quotes) == 2
    first, second = (step for step in answer.explanation if step.startswith("asked"))
    assert "'Who is on call?': Ivan Roe" in first
    assert "Ivan Roe?': 555-0177" in second
    assert engine.memory("library").ask(ON_CALL).text is None
    memory.forget(fact.id)
    assert memory.ask(ON_CALL).text is None


@pytest.mark.parametrize(
    ("file", "question"),
    [
        ("suppliers.md", "Where do our eggs come from?"),
        ("suppliers.md", "How do I change the day of a delivery?"),
        ("otdely.txt", "Кто руководит отделом закупок?"),
    ],
)
def test_a_question_that_one_sentence_answers_is_not_parsed(engine, memory, monkeypatch, file, question):
    add(memory, file)
    answering = engine.answering(memory.name)
    search = answering.recall(answering.understand(question))
    monkeypatch.setattr(search, "models", None)
    assert links(search) == []


@pytest.mark.parametrize("seed", range(3))
def test_nobody_gets_anothers_number(memory, seed):
    rng = random.Random(seed)
    firsts, lasts = ([nonsense_word(rng).title() for _ in range(2)] for _ in range(2))
    people = [f"{first} {last}" for first in firsts for last in lasts]
    phones = {name: f"555-0{rng.randrange(100, 999)}" for name in rng.sample(people, 3)}
    memory.add_bytes("\n".join(["Name,Phone", *map(",".join, phones.items())]).encode(), "staff.csv")
    for name in people:
        fact = memory.tell(f"{name} is on call.")
        assert memory.ask(ON_CALL).text == phones.get(name)
        memory.forget(fact.id)


@pytest.mark.parametrize(
    ("question", "phrase", "asked"),
    [
        ("Which room is the person who has the key in?", "the person who has the key", "Who has the key?"),
        ("Where does our accountant work?", "our accountant", "Who is our accountant?"),
        ("When does the firm that brings milk open?", "the firm that brings milk", "Which firm brings milk?"),
        ("How big is the hall where we meet?", "the hall where we meet", "Where we meet?"),
        ("Какой телефон у человека, отвечающего за ключи?", "человека, отвечающего за ключи", "Кто отвечает за ключи?"),
        ("Сколько мест в зале, в котором идёт урок?", "зале, в котором идёт урок", "В каком зале идёт урок?"),
        ("Какая почта у главного бухгалтера?", "главного бухгалтера", "Кто главный бухгалтер?"),
        ("I lost my badge, who do I tell?", None, None),
        ("соседи шумят, куда звонить", None, None),
    ],
)
def test_a_description_becomes_a_question(question, phrase, asked):
    ((sentence,),) = Parser().parse([question])
    found = next((english if question.isascii() else russian).descriptions(sentence), None)
    assert (found and question[slice(*found.span)], found and found.questions[0]) == (phrase, asked)


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Roe, Ivan", "Ivan Roe", True),
        ("Ivan Roe met Olga Berg", "Ivan Berg", False),
        ("Ключ у Павла Седова", "Павел Седов", True),
        ("Ivanhoe", "Ivan", False),
    ],
)
def test_a_name_is_found_whole_in_any_form(text, name, expected):
    assert has_name(text, name) == expected
