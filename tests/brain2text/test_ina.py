from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.brain2text.ina import Classifier, emergence

examples = st.lists(st.tuples(st.lists(st.sampled_from("abcdef"), max_size=5), st.integers(0, 40)), max_size=30)


def trained(*batches, **options):
    classifier = Classifier(**options)
    for batch in batches:
        classifier.learn(batch)
    return classifier


def scores(classifier):
    return {decision.choice: decision.information for decision in classifier.rank(list("abcdef"))}


def test_emergence_is_the_papers_formula():
    assert emergence(features=2, classes=4) == pytest.approx(log2(2**3 - 1) / log2(4))
    assert emergence(features=5000, classes=1) == pytest.approx(5001)


def test_a_weight_is_mutual_information_times_emergence_plus_bias():
    classifier = trained([(["who", "went"], "noun"), (["when", "went"], "number")], bias=0.5)
    psi = emergence(3, 2)
    assert classifier.explain(["who", "went", "when"], "noun") == pytest.approx([psi + 0.5, 0.5, 0])


def test_the_class_with_the_most_information_wins():
    classifier = trained([("ab", 1), ("bc", 2), ("cd", 3)])
    assert [decision.choice for decision in classifier.rank("ab")] == [1, 2]
    assert classifier.rank("ab", among=[3, 2])[0].choice == 2
    assert classifier.rank("z") == []
    assert classifier.rank("ab")[0].confidence > classifier.rank("abyz")[0].confidence


@given(examples, examples)
def test_subtracting_undoes_adding(kept, removed):
    classifier = trained(removed, kept)
    classifier.learn(removed, -1)
    assert set(classifier.counts()) == set(trained(kept).counts())
    assert scores(classifier) == pytest.approx(scores(trained(kept)))


@given(examples, examples)
def test_the_order_of_learning_does_not_matter(first, second):
    assert scores(trained(first, second)) == pytest.approx(scores(trained(second, first)))
