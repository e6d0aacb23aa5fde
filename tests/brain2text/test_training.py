import random
from itertools import islice

from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.training.brain2text_trials import Corpus, Examiner
from knowqa_engine.training.squad import Paragraph, SquadQuestion


def test_a_corpus_of_one_paragraph_is_asked_once(models):
    question = SquadQuestion("Who built the mill?", ("Thomas Reed",), 0)
    corpus = Corpus("tiny-en", [("Mill", Paragraph("Thomas Reed built the mill.", (question,)))], ())
    parses = dict(zip(corpus.texts, models.parser.parse(corpus.texts), strict=True))
    examiner = Examiner(parses, Weights.load().questions, models.vectors, models.vectors, random.Random(0))
    (trial,) = islice(examiner.trials(corpus, off_topic=0), 2)
    assert (trial.question, trial.targets.max()) == (question, 1)
