import pytest

from knowqa_engine.brain2text.question import split
from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.errors import ModelUnavailable


@pytest.mark.parametrize(
    ("text", "kind", "focus"),
    [
        ("Who built the mill?", "who", None),
        ("What kind of tree grows here?", "which", "tree"),
        ("How many shipping ports are in Istanbul?", "count", "ports"),
        ("When the war ended, who became king?", "who", None),
        ("The man who came wanted what?", "what", None),
        ("Is the shop open?", "polar", None),
        ("В каком году построили мельницу?", "which", "году"),
        ("Сколько этажей в доме?", "count", "этажей"),
        ("Открыт ли магазин?", "polar", None),
    ],
)
def test_the_interrogative_part(models, text, kind, focus):
    question = split(models.parser.parse([text])[0], None)
    assert (question.kind, question.focus and question.focus.form) == (kind, focus)


@pytest.mark.parametrize(
    ("text", "role", "part"),
    [
        ("Who built the mill?", "S", "PROPN"),
        ("When did the mill burn?", "AD", "NUM"),
        ("How many floors does the house have?", "OD", "NUM"),
        ("Кто построил мельницу?", "S", "PROPN"),
    ],
)
def test_model_1_predicts_what_is_missing(models, text, role, part):
    predicted = Weights.load().questions.predict(split(models.parser.parse([text])[0], None))
    assert [next(iter(each)) for each in predicted] == [role, part]


def test_a_folder_without_weights_is_a_clear_error(tmp_path):
    with pytest.raises(ModelUnavailable, match="KNOWQA_BRAIN2TEXT"):
        Weights.load(tmp_path)
