import pytest

from knowqa_engine.ask.near_miss import matches
from knowqa_engine.ask.question import Question


def asked(text):
    return Question(text, text)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Who approves overtime?", "who"),
        ("how deep is the pool", "extent"),
        ("how do I book a desk", "how_to"),
        ("What are the entry requirements?", "list"),
        ("Can I work from where I like?", "polar"),
        ("Do you know where the key is?", "where"),
        ("parking permit", "topic"),
        ("My laptop broke. Who do I tell?", "who"),
        ("I start on Monday, can I bring a dog", "polar"),
        ("when I am ill, who do I call?", "who"),
        ("можно прийти когда угодно?", "polar"),
        ("Как вернуть товар?", "how_to"),
        ("пароль wifi", "topic"),
    ],
)
def test_the_kind_of_answer_that_is_wanted(text, kind):
    assert asked(text).kind == kind


def test_the_circumstances_are_not_the_question():
    question = asked("I spoke to Olga about order AB-7. Where is it now?")
    assert (question.asking, question.names, question.codes) == ("Where is it now?", set(), {"ab7"})


@pytest.mark.parametrize(
    ("question", "said", "differences"),
    [
        ("Who services SV-30?", "PV-30 is serviced by Corin.", {"missing_identifier", "other_identifier"}),
        ("Who services pv30?", "PV-30 is serviced by Corin.", set()),
        ("Где стенд А-12?", "Стенд A-12 у входа.", set()),
        ("What does clause 1.7 set?", "Clause 7.1 sets a fine.", {"missing_clause", "other_clause"}),
        ("What was the fee in 2021?", "The fee is due by 01.03.2021.", set()),
        ("What was the fee in 2021?", "The fee is 40 euros.", {"missing_year"}),
        ("Where does Marta sit?", "Maria sits upstairs.", {"missing_name"}),
        ("How long is sick leave?", "Annual leave is 25 days.", {"other_before"}),
    ],
)
def test_what_must_match_exactly(question, said, differences):
    found = {name for name, differs in matches(asked(question), said).items() if differs}
    assert differences <= found
    assert bool(found) == bool(differences)
