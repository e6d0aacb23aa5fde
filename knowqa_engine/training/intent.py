"""Trains the network that tells questions from statements and small talk, and chooses when it is unsure."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn.functional import cross_entropy

from knowqa_engine.language.intent import decide
from knowqa_engine.language.intent_network import CLASSES, SHIPPED, IntentNetwork, framed, words_of
from knowqa_engine.training import treebank
from knowqa_engine.training.intent_messages import LANGUAGES, Borrowed, Message, joined, retyped, written
from knowqa_engine.training.intent_network import Network
from knowqa_engine.training.size import sized, thinned

SEED = 0
FOLDS = 5
EPOCHS, BATCH, RATE = 12, 64, 0.006
JOINED, TAGGED = 1200, 16  # pairs of messages in an epoch, treebank sentences beside a batch
SMOOTHING = 0.02
COSTS = {"right": 0, "unsure": 1, "missed": 3, "stored wrongly": 6}

_TAGGED_FEATURES = ("VerbForm", "Mood", "Case", "PronType")
_TARGETS = {intent: [float(intent == each) for each in CLASSES] for intent in CLASSES} | {"unsure": [0.5, 0.5, 0]}

Tagged = tuple[list[str], list[str]]


@dataclass(frozen=True)
class Corpus:
    """What every fold trains on."""

    borrowed: list[Borrowed]
    sentences: list[Tagged]

    @classmethod
    def load(cls, data: Path) -> "Corpus":
        trees = (tree for path in sorted(data.glob("ud/train-*.conllu")) for tree in thinned(treebank.read(path), 50))
        return cls([Borrowed(data, each) for each in LANGUAGES], [_tagged(tree) for tree in trees if len(tree) <= 25])


def train(data: Path, out: Path) -> None:
    torch.set_num_threads(1)
    corpus, messages = Corpus.load(data), thinned(written(), 300)
    random.Random(SEED).shuffle(messages)
    chances = held_out(messages, corpus)
    thresholds = min(
        combinations(np.arange(0.05, 1, 0.05), 2),
        key=lambda pair: sum(COSTS[kind] * count for kind, count in outcomes(messages, chances, pair).items()),
    )
    print(f"intent: thresholds {np.round(thresholds, 2)}, held out: {dict(outcomes(messages, chances, thresholds))}")
    out.mkdir(parents=True, exist_ok=True)
    save_file(fit(messages, corpus) | {"thresholds": np.array(thresholds)}, out / SHIPPED.name)


def held_out(messages: Sequence[Message], corpus: Corpus) -> np.ndarray:
    """Each message's chances by a network that has not seen it."""
    chances = np.zeros((len(messages), len(CLASSES)))
    for fold in range(FOLDS):
        network = IntentNetwork.of(fit([each for at, each in enumerate(messages) if at % FOLDS != fold], corpus))
        chances[fold::FOLDS] = [network.chances(each.text) for each in messages[fold::FOLDS]]
    return chances


def outcomes(messages: Sequence[Message], chances: np.ndarray, thresholds: Sequence[float]) -> Counter[str]:
    return Counter(_outcome(each.intent, decide(row, thresholds)) for each, row in zip(messages, chances, strict=True))


def _outcome(label: str, intent: str) -> str:
    """It does no harm to search for small talk, or for what could be a search."""
    if intent == label or (intent == "question" and label != "statement"):
        return "right"
    return {"unsure": "unsure", "statement": "stored wrongly"}.get(intent, "missed")


def fit(messages: Sequence[Message], corpus: Corpus) -> dict[str, np.ndarray]:
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    tags = {tag: at for at, tag in enumerate(sorted({tag for _, tags in corpus.sentences for tag in tags}))}
    epochs = [_epoch(messages, corpus, rng) for _ in range(sized(EPOCHS, 1))]
    seen = [words for epoch in epochs[:4] for words, _ in epoch] + [words for words, _ in corpus.sentences]
    network = Network((word for words in seen for word in words), len(tags))
    batches = [batch for epoch in epochs for batch in _batches(epoch, rng)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(batches), pct_start=0.1)
    for batch in batches:
        logits = network.intents([words for words, _ in batch])
        loss = cross_entropy(logits, torch.tensor([_TARGETS[intent] for _, intent in batch]), label_smoothing=SMOOTHING)
        sentences = rng.sample(corpus.sentences, TAGGED)
        wanted = torch.tensor([tags[tag] for _, each in sentences for tag in each])
        loss += 0.5 * cross_entropy(network.tags([words for words, _ in sentences]), wanted)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.exported()


def _epoch(messages: Sequence[Message], corpus: Corpus, rng: random.Random) -> list[tuple[list[str], str]]:
    singles = [*messages, *(message for each in corpus.borrowed for message in each.sample(rng))]
    chosen = singles + rng.sample(list(joined(messages, rng)), sized(JOINED, 20))
    return [(words_of(text), intent) for text, intent in (retyped(each, rng) for each in thinned(chosen, 1400))]


def _batches(epoch: list[tuple[list[str], str]], rng: random.Random) -> list[list[tuple[list[str], str]]]:
    """Of roughly one length each, so that little is padding."""
    ordered = sorted(epoch, key=lambda each: len(each[0]) * rng.uniform(0.5, 1.5))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return rng.sample(batches, len(batches))


def _tagged(tree: treebank.Tree) -> Tagged:
    def tag(token: treebank.Token) -> str:
        features = (token.feats or "").split("|")
        return " ".join([token.upos, *(each for each in features if each.startswith(_TAGGED_FEATURES))])

    return framed([token.form for token in tree]), framed([tag(token) for token in tree])
