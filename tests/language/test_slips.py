import pytest

from knowqa_engine.language.slips import corrects

CODE, PARTY = "the door code is 4471", "праздник в пятницу"


@pytest.mark.parametrize(
    "message",
    ["sorry 8802", "no wait, 8802", "I mean 8802", "*8802", "8802 sorry", "извини, 8802", "точнее в субботу"],
)
def test_a_bare_value_with_a_mark_corrects(message):
    assert corrects(message, CODE) and corrects(message, PARTY)


@pytest.mark.parametrize(
    "message",
    ["8802", "sorry, 8802?", "sorry, wrong chat", "no, parental leave", "no rush today", "не сегодня", "ой, какой код"],
)
def test_searches_questions_and_small_talk_do_not(message):
    assert not corrects(message, CODE)
