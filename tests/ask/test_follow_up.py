import pytest

TOWN = """
The Grand Theatre opened in 1902. Carl Moritz designed the Grand Theatre. The theatre closed in 1975 after a fire.

The city museum opened in 1921. The city museum closed in 1999.

Carl Moritz was born in Berlin.

It takes three days to ship an order.
"""


@pytest.fixture
def town(memory):
    memory.add_text(TOWN, "town")
    return memory


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("When did the Grand Theatre open?", "and when did it close?", "1975"),
        ("When did the city museum open?", "and when did it close?", "1999"),
        ("When did the Grand Theatre open?", "what about the city museum?", "1921"),
        ("Who designed the Grand Theatre?", "Where was he born?", "Berlin"),
        ("When did the Grand Theatre close?", "why?", "fire"),
        ("When did the city museum open?", "How long does it take to ship an order?", "three days"),
    ],
)
def test_a_follow_up_is_read_against_the_last_question(town, first, second, expected):
    town.ask(first, asker="Anna")
    assert expected in town.ask(second, asker="Anna").text


def test_each_asker_has_their_own_last_question(town):
    town.ask("When did the Grand Theatre open?", asker="Anna")
    town.ask("When did the city museum open?", asker="Ben")
    assert [town.ask("and when did it close?", asker=name).text for name in ("Anna", "Ben")] == ["1975", "1999"]
    assert town.ask("why?").text is None


@pytest.mark.parametrize("question", ["Who won the World Cup?", "and how much does it weigh?", "what about Peru?"])
def test_an_off_topic_question_stays_unanswered_after_any_other(town, question):
    town.ask("When did the Grand Theatre open?", asker="Anna")
    assert town.ask(question, asker="Anna").text is None


def test_a_follow_up_in_russian(memory):
    memory.add_text("Театр открылся в 1902 году. Театр закрылся в 1975 году.\n\nМузей закрылся в 1999 году.", "город")
    memory.ask("Когда открылся театр?", asker="Анна")
    assert "1975" in memory.ask("а когда он закрылся?", asker="Анна").text


def test_a_pronoun_after_a_first_question_does_not_point_to_the_last_one(town):
    town.ask("When did the city museum open?", asker="Anna")
    answer = town.ask("Who built the bridge, and when did it close?", asker="Anna")
    assert not any("museum" in step for step in answer.explanation[:1] if step.startswith("read as"))
