import pytest

from knowqa_engine.brain2text.composition import Composer, changed_meaning, clause, source_clause
from knowqa_engine.brain2text.mlsu import Statement
from knowqa_engine.language.tree import Tree


@pytest.fixture
def statement(learned):
    return lambda text: Statement.from_row(learned(0, text)[1][0], text)


def compose(statement):
    composer = Composer()
    for mlsu in statement.mlsus:
        composer.learn(mlsu, statement.sentence, mlsu)
    return [composer.compose(mlsu, statement.sentence, mlsu) for mlsu in statement.mlsus]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "John listens to classical music every day while his sisters listen to emo.",
            ["John listens to classical music every day.", "His sisters listen to emo."],
        ),
        ("Солнце светит утром, а люди идут на работу.", ["Солнце светит утром.", "Люди идут на работу."]),
        ("If it rains, the match is off and we stay home.", ["If it rains, the match is off and we stay home."]),
        ("The ferry doesn't sail on 3 May", ["The ferry doesn't sail on 3 May."]),
    ],
)
def test_each_mlsu_is_composed_into_a_sentence(statement, text, sentences):
    assert [(each.sentence, each.fault) for each in compose(statement(text))] == [(each, None) for each in sentences]


@pytest.mark.parametrize(
    ("composed", "fault"),
    [
        ("Tom did not pay Ann 20 dollars", None),
        ("Tom did pay Ann 20 dollars", "a lost negation"),
        ("Tom did not pay Ann 30 dollars", "a changed number"),
        ("Ann did not pay Tom 20 dollars", "swapped roles"),
        ("Tom did not pay 20 dollars", "a lost or changed word"),
    ],
)
def test_the_guard_names_what_changed(statement, composed, fault):
    source = statement("Tom did not pay Ann 20 dollars.")
    words = clause(source.sentence, source.mlsus[0])
    assert changed_meaning(composed.split(), words, Tree(source.sentence)) == fault


def test_models_that_learned_something_else_give_way_to_the_source(statement):
    ours, other = statement("The dog chased the cat."), statement("The cat chased the dog.")
    composer = Composer()
    composer.learn("ours", ours.sentence, ours.mlsus[0])
    composer.learn("other", other.sentence, other.mlsus[0], times=20)
    made = [composer.compose(key, each.sentence, each.mlsus[0]) for key, each in (("ours", ours), ("other", other))]
    assert [each.sentence for each in made] == [source_clause(each.sentence, each.mlsus[0]) for each in (ours, other)]
    assert any(each.fault for each in made)
