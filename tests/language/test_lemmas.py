import pytest

from knowqa_engine.language.lemmas import lemma


@pytest.mark.parametrize(
    ("base", "forms"),
    [
        ("mouse", "mice Mice"),
        ("wolf", "wolves"),
        ("sheep", "Sheep"),
        ("box", "boxes"),
        ("battery", "batteries"),
        ("blicket", "blickets Blickets"),
        ("dax", "daxes"),
        ("go", "went gone goes going"),
        ("grab", "grabbed grabs"),
        ("carry", "carried carrying"),
        ("stash", "stashed stashes"),
        ("hide", "hid hidden hiding"),
        ("maple42", "Maple42"),
        ("ключ", "Ключи ключом"),
        ("ирина", "Ирине ирины"),
        ("лена", "Лене Лены"),
        ("клен", "клён"),
    ],
)
def test_forms_share_their_lemma(base: str, forms: str) -> None:
    assert {lemma(form) for form in [base, *forms.split()]} == {base}


@pytest.mark.parametrize(("one", "other"), [("meeting", "meetings"), ("Carlos", "carlos"), ("building", "Buildings")])
def test_a_word_that_could_be_read_two_ways_is_read_one_way(one: str, other: str) -> None:
    assert lemma(one) == lemma(other)
