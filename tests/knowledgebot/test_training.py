"""The generated stories and the training loop, at a size that runs in seconds."""

import random
from dataclasses import replace
from itertools import chain

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.knowledgebot.network.lookup import look_up
from knowqa_engine.knowledgebot.network.model import Network
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import Settings
from knowqa_engine.training import boltzmann, knowledgebot, message_examples
from knowqa_engine.training.batches import Batches, loss_and_right
from knowqa_engine.training.examples import examples
from knowqa_engine.training.stories import everyday, freehand


@given(st.sampled_from(["en", "ru"]), st.integers(0, 2**32))
def test_a_generated_answer_has_support_in_its_story(language, seed):
    story = everyday.story(language, random.Random(seed))
    assert not any("{" in text or "None" in text for text in story.sentences)
    for question in story.questions:
        assert bool(question.support) == (question.outcome != "unknown")
        assert set(question.support) <= set(range(len(story.sentences)))


def test_a_written_answer_stands_in_its_last_supporting_message():
    stories = chain(*freehand.load(), *freehand.contrasts())
    asked = [(story, each) for story in stories for each in story.questions if each.outcome == "mention"]
    assert asked
    assert all(each.answers[0].lower() in story.sentences[each.support[-1]].lower() for story, each in asked)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_readers_lesson_marks_the_labelled_words(language):
    rng = random.Random(0)
    stories = [story for story in freehand.contrasts()[0] if story.source.endswith(language)]
    for story in stories:
        lessons = message_examples.of_story(story, language, "Hello", rng)
        marked = [tuple(each.text[start:end] for start, end in each.answers) for each in lessons]
        assert marked == [question.answers for question in story.questions]


@pytest.mark.parametrize("count", [2, 150])
def test_the_latest_of_equal_triplets_is_looked_up_however_many_there_are(count):
    key, values = torch.ones(1, 1, 2, 128), torch.ones(1, 1, count, 128)
    probabilities = look_up(key, values, torch.zeros(1, 1, 1), torch.zeros(1, 1, count, dtype=torch.bool)).exp()
    assert probabilities[0, 0, count - 1] > 0.99


def test_training_lowers_the_loss_and_writes_weights_that_load(tmp_path, monkeypatch):
    monkeypatch.setattr(boltzmann, "STEPS", 6)
    models, rng = Models(Settings(device="cpu")), random.Random(0)
    made = examples([everyday.story("en", rng) for _ in range(8)], models.parser)
    made = [replace(example, source="real") for example in made]
    knowledgebot.fit(made, made[:4], tmp_path, steps=24, batch_size=64)
    batches = Batches(made, models.vectors, 64, "cpu")
    untrained, trained = (
        loss_and_right(network, batches.inputs(batches.all[0], noisy=False), batches.all[0])[0]
        for network in (Network(models.vectors.dim), Network.load(tmp_path, models.vectors.dim, "cpu"))
    )
    assert trained < 0.7 * untrained
