import gc
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.brain2text.knowledge import Knowledge

TEXTS = [
    ("Priya borrowed the projector.", None),
    ("The mill was built in 1820. It burned down twice.", "mill"),
    ("She took it to the laboratory.", None),
    ("Anna bought a bicycle.", None),
    ("Завод выпускает тракторы. Он стоит на реке.", "завод"),
    ("She painted it green.", None),
]


@pytest.fixture(scope="module")
def episodes(learned):
    return [learned(id, text, document) for id, (text, document) in enumerate(TEXTS)]


def counts(knowledge):
    return [set(model.counts()) for model in (knowledge.mlsus, knowledge.told, knowledge.episodes)]


def reachable_text(root):
    seen, waiting = {}, [root]
    while waiting:
        if id(each := waiting.pop()) not in seen and not isinstance(each, type):
            seen[id(each)] = each
            waiting += [*gc.get_referents(each), *(each if isinstance(each, dict) else ())]
    return " ".join(each for each in seen.values() if isinstance(each, str)).lower()


@given(
    st.lists(st.tuples(st.sets(st.integers(0, 5)), st.sets(st.integers(0, 5))), max_size=4),
    st.permutations(range(6)),
    st.sampled_from([None, 2, 3]),
)
def test_any_history_of_updates_equals_learning_what_is_left(episodes, steps, days, reply_to):
    episodes = [
        (replace(each, time=each.time + timedelta(day), reply_to=reply_to if each.id == 5 else None), rows)
        for (each, rows), day in zip(episodes, days, strict=True)
    ]
    knowledge, fresh, held = Knowledge(), Knowledge(), set()
    for removed, added in steps:
        knowledge.update(removed, [episodes[id] for id in added])
        held = (held - removed) | added
    fresh.update((), [episodes[id] for id in sorted(held)])
    assert counts(knowledge) == counts(fresh)


def test_removed_words_leave_no_trace(episodes, models):
    knowledge = Knowledge()
    knowledge.update((), episodes)
    knowledge.lexicon.synonyms("factory", models.vectors, 0.7)
    knowledge.composer("parallel")
    assert "projector" in reachable_text(knowledge)
    knowledge.update([0], ())
    assert "projector" not in reachable_text(knowledge)
    assert "priya" not in reachable_text(knowledge)


@pytest.mark.parametrize(
    ("id", "number", "referents"),
    [(1, 1, ["The mill"]), (2, 0, ["Priya", "the projector"]), (4, 1, ["Завод"]), (5, 0, ["Anna", "a bicycle"])],
)
def test_pronouns_stand_for_what_came_before(episodes, id, number, referents):
    knowledge = Knowledge()
    knowledge.update((), episodes)
    assert list(knowledge.statement(id, number).referents.values()) == referents


def test_synonyms_are_words_that_the_memory_still_has(episodes, models):
    knowledge = Knowledge()
    knowledge.update((), episodes)
    assert "bicycle" in dict(knowledge.lexicon.synonyms("bike", models.vectors, 0.7))
    knowledge.update([3], ())
    assert "bicycle" not in dict(knowledge.lexicon.synonyms("bike", models.vectors, 0.7))
    assert "laboratory" in dict(knowledge.lexicon.synonyms("lab", models.vectors, 0.7))
