import subprocess
import sys

import numpy as np
import pytest
import torch

from knowqa_engine.brain2text.choice import choose, cues_of
from knowqa_engine.brain2text.features import Describer
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.question import split
from knowqa_engine.training.ranker_network import RankerNetwork, batch


@pytest.mark.parametrize("text", ["Thomas Reed built the mill in 1820. The mill burned down twice (in 1911).", "Mill"])
def test_the_ranker_runs_as_it_was_trained(learned, models, text):
    knowledge = Knowledge()
    knowledge.update((), [learned(0, text, "notes")])
    question = split(models.parser.parse(["Who built the mill?"])[0], None)
    cues = cues_of(question, [knowledge], models.vectors)
    scene = Describer(question, cues, {}, {}, models.vectors).scene(choose(cues, [knowledge]))
    network = RankerNetwork(len(scene.asked), scene.values.shape[1], scene.vectors.shape[1])
    with torch.no_grad():
        expected = network(batch([scene]))[0].exp().numpy()
    np.testing.assert_allclose(network.exported().probabilities(scene), expected, atol=1e-5)


def test_the_pipeline_imports_no_torch():
    check = "import sys, knowqa_engine.brain2text.pipeline; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
