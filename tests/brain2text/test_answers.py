import pytest

from knowqa_engine import Engine
from knowqa_engine.models.registry import Models

MILL = """The Ashford mill was built by Thomas Reed in 1820. It employed 140 workers at its peak.

A fire destroyed the roof in 1911, and the town bought the ruin in 1954. The museum does not open on Mondays."""
FACTORY = """Завод основал инженер Пётр Соколов в 1932 году. Он выпускает тракторы и комбайны.

В главном цехе работают 450 человек. Музей завода находится в Самаре."""


def ask(memory, question, **options):
    return memory.ask(question, "brain2text", **options)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Engine.open(f"sqlite:///{tmp_path_factory.mktemp('library') / 'knowqa.db'}") as engine:
        memory = engine.memory("library")
        memory.add_text(MILL, name="mill")
        memory.add_text(FACTORY, name="завод")
        memory.consolidate()
        yield memory


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who built the Ashford mill?", "Thomas Reed"),
        ("When was the mill built?", "1820"),
        ("How many workers did the mill employ?", "140"),
        ("When did the town purchase the ruin?", "1954"),
        ("Кто основал завод?", "Пётр Соколов"),
        ("Когда Петр Соколов основал завод?", "1932"),
        ("Сколько человек работает в главном цехе?", "450"),
        ("Где находится музей завода?", "Самаре"),
    ],
)
def test_documents_answer_with_a_citation(library, question, expected, monkeypatch):
    monkeypatch.delattr(Models, "transformer")
    answer = ask(library, question)
    assert expected in answer.text
    assert answer.text in answer.sentence
    assert answer.pipeline == "brain2text"
    citation = answer.citations[0]
    assert citation.quote in MILL + FACTORY
    assert citation.quote[slice(*citation.highlight)] == answer.text


@pytest.mark.parametrize(
    "question",
    [
        "Who won the 1998 World Cup?",
        "Какая столица у Перу?",
        "When does the museum open?",
        "Was the mill built in 1820?",
        "What?",
        "???",
        "🙂",
    ],
)
def test_no_support_is_no_answer(library, question):
    answer = ask(library, question)
    assert (answer.text, answer.refusal) == (None, "not_found")


def test_the_sentence_is_the_answers_mlsu_and_is_explained(library):
    answer = ask(library, "When did the town buy the ruin?")
    assert answer.sentence == "The town bought the ruin in 1954."
    explanation = "\n".join(answer.explanation)
    assert "MLSU: [bought;" in explanation
    assert "Information weights: town" in explanation
    assert "Sentence: composed" in explanation


def test_parallel_training_composes_too(url, monkeypatch):
    monkeypatch.setenv("KNOWQA_BRAIN2TEXT_TRAINING", "parallel")
    with Engine.open(url) as engine:
        memory = engine.memory("test")
        memory.add_text(MILL, name="mill")
        memory.consolidate()
        assert ask(memory, "When did the town buy the ruin?").sentence == "The town bought the ruin in 1954."


@pytest.mark.parametrize(
    ("told", "question", "expected"),
    [
        (["The wifi password is maple42.", "The wifi password is now birch77."], "what's the wifi password", "birch77"),
        (["The wifi password is maple42."], "What is the alarm password?", None),
        (["Noor is in the lab."], "Where is Tom?", None),
        (["The key is in the drawer.", "The key is made of brass."], "Where is the key?", "drawer"),
        (["The key is in the drawer.", "The key is not in the drawer."], "Where is the key?", None),
        (["Priya borrowed the projector.", "She took it to the lab."], "Where did Priya take the projector?", "lab"),
        (["Ключ лежит в ящике.", "Я переложил ключ в сейф."], "Где лежит ключ?", "сейф"),
    ],
)
def test_told_facts(memory, told, question, expected):
    for text in told:
        memory.tell(text)
    answer = ask(memory, question)
    assert expected in answer.text if expected else answer.text is None


def test_the_later_fact_wins_until_it_is_forgotten(memory):
    memory.tell("I put the spare key in the blue drawer.", speaker="Anna")
    moved = memory.tell("I moved the spare key to the garage shelf.", speaker="Anna")
    answer = ask(memory, "Where is the spare key?")
    assert "garage shelf" in answer.text
    assert "blue drawer" in answer.alternatives[0].text
    memory.forget(moved.id)
    assert "blue drawer" in ask(memory, "Where is the spare key?").text


def test_i_is_the_speaker_and_the_asker(memory):
    memory.tell("I parked my car on Elm Street.", speaker="Anna")
    memory.tell("I parked my car behind the bakery.", speaker="Boris")
    assert "Elm Street" in ask(memory, "Where did I park my car?", asker="Anna").text
    assert "bakery" in ask(memory, "Where did Boris park?", asker="Anna").text
    assert ask(memory, "Where did I park my car?", asker="Vera").text is None
    assert ask(memory, "Who parked on Elm Street?").text == "Anna"


def test_memories_share_nothing(engine):
    engine.memory("ours").tell("The safe code is 4417.")
    engine.memory("theirs").tell("The cat is called Tom.")
    assert ask(engine.memory("ours"), "What is the safe code?").text == "4417"
    assert ask(engine.memory("theirs"), "What is the safe code?").text is None
