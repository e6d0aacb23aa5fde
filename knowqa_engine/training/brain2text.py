"""Trains what Brain2Text ships: model 1, the ranker of phrases and the calibrator of confidence."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from knowqa_engine.brain2text.filling import fillers
from knowqa_engine.brain2text.question import (
    MEANINGLESS,
    SENSIBLE,
    QuestionModel,
    grammar_features,
    part_of_speech,
    question_features,
    role,
    split,
)
from knowqa_engine.brain2text.ranker import Ranker
from knowqa_engine.brain2text.weights import Weights
from knowqa_engine.language.tree import Tree, is_punctuation
from knowqa_engine.models.calibration import Calibrator
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import Settings
from knowqa_engine.training import calibration, squad
from knowqa_engine.training.brain2text_trials import Corpus, Examiner, Parses, Trial, corpora, translation
from knowqa_engine.training.ranker_network import RankerNetwork, batch, padded

SEED = 0
HELD_OUT = 0.12  # of each corpus, for the calibrator
EPOCHS = 6
BATCH = 24
LEAST_COUNT = 8  # of a feature of model 1


def train(data: Path, out: Path) -> None:
    models, rng = Models(Settings()), random.Random(SEED)
    everything = list(corpora(data, rng))
    texts = [text for corpus in everything for text in corpus.texts]
    parses = dict(zip(texts, models.parser.parse(texts), strict=True))
    fitted, held_out = zip(*(corpus.split(HELD_OUT) for corpus in everything), strict=True)
    questions = fit_questions(fitted, parses)
    examiner = Examiner(parses, questions, models.vectors, translation(parses, models.vectors), rng)
    examples, checks = (
        [trial for corpus in part for trial in examiner.trials(corpus, off_topic)]
        for part, off_topic in ((fitted, 0.06), (held_out, 0.5))
    )
    ranker = fit_ranker(examples)
    Weights(questions, ranker, fit_calibrator(ranker, checks)).save(out)


def labelled(corpus: Corpus, parses: Parses) -> Iterator[tuple[str, str, str]]:
    """Each question, with the role and the part of speech of its answer's head in the parse."""
    for _, paragraph in corpus.paragraphs:
        for question in paragraph.questions:
            start, end = question.start, question.start + len(question.answers[0])
            for sentence in (each for each in parses[paragraph.text] if each.start <= start < each.end):
                inside = {word.index: word for word in sentence.words if start < word.end and word.start < end}
                heads = [word for word in inside.values() if word.head not in inside and not is_punctuation(word)]
                for head in heads[-1:]:
                    yield question.text, role(head, Tree(sentence)), part_of_speech(head)


def fit_questions(fitted: Sequence[Corpus], parses: Parses) -> QuestionModel:
    counts = Counter(
        (str(feature), choice)
        for corpus in fitted
        for text, *choices in labelled(corpus, parses)
        for feature in question_features(split(parses[text], None))
        for choice in choices
    )
    for corpus in fitted:
        asked = [question.text for _, paragraph in corpus.paragraphs for question in paragraph.questions]
        for choice, texts in ((SENSIBLE, asked), (MEANINGLESS, list(chain(*corpus.meaningless)))):
            for parsed in (split(parses[text], None) for text in texts):
                counts.update((str(f), f"{parsed.tree.sentence.language} {choice}") for f in grammar_features(parsed))
    seen = Counter(feature for feature, _ in counts.elements())
    return QuestionModel((*pair, count) for pair, count in counts.items() if seen[pair[0]] >= 2 * LEAST_COUNT)


def fit_ranker(examples: Sequence[Trial], epochs: int = EPOCHS) -> Ranker:
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    pairs = [(trial.scene, trial.targets) for trial in examples if trial.scene]
    scene = pairs[0][0]
    ranker = RankerNetwork(len(scene.asked), scene.values.shape[1], scene.vectors.shape[1])
    batches = []
    for _ in range(epochs):
        pairs.sort(key=lambda pair: len(pair[1]) * rng.uniform(0.95, 1.05))  # so that little is padding
        epoch = [pairs[first : first + BATCH] for first in range(0, len(pairs), BATCH)]
        batches += rng.sample(epoch, len(epoch))
    optimizer = torch.optim.AdamW(ranker.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=len(batches), pct_start=0.1)
    for chunk in tqdm(batches, "ranker", mininterval=30):
        scenes, targets = zip(*chunk, strict=True)
        inputs, overlaps = batch(scenes), padded(targets).flatten(1)
        # Word vectors are the easiest thing to learn by heart, and the least alike in the two languages.
        inputs["vectors"] *= torch.rand(*inputs["vectors"].shape[:2], 1) > 0.25
        inputs["asked"] = torch.nn.functional.dropout(inputs["asked"], 0.1)
        # Any exact answer will do, and a near miss earns a little.
        credit = torch.cat([overlaps**6, overlaps.amax(1, keepdim=True) == 0], 1)
        loss = -(ranker(inputs) + credit.log()).logsumexp(1).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(ranker.parameters(), 2.0)
        optimizer.step()
        schedule.step()
    return ranker.exported()


def fit_calibrator(ranker: Ranker, checks: Sequence[Trial]) -> Calibrator:
    found = [(t, fillers(t.scene, ranker.probabilities(t.scene), t.cues, t.sense) if t.scene else []) for t in checks]
    signals = np.stack([filler.signals for _, each in found for filler in each])
    # Some sets give three people's answers. The best match of three would make every phrase seem likelier than it is.
    right = [squad.f1(filler.text, t.question.answers[:1]) >= squad.RIGHT_F1 for t, each in found for filler in each]
    return calibration.fit(signals, np.array(right), SEED)
