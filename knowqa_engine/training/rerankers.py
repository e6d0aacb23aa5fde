"""Adapts each language's reranker to questions in people's own words, against the passages nearest to the right one."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from knowqa_engine.models.network import load_tokenizer
from knowqa_engine.models.registry import Models
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.recall.encoders import Encoder
from knowqa_engine.settings import RERANKERS, Settings
from knowqa_engine.training import lora, pairs
from knowqa_engine.training.size import thinned

SEED = 0
RANK = 16
FROZEN_LAYERS = {"en": 0, "ru": 2}
PACE = 0.4
# The Russian reranker is twice as deep, and Russian takes more tokens.
PASSES = {"en": 2, "ru": 1}
FOLDERS = {"en": ("pairs", "long_pairs"), "ru": ("pairs",)}
WARM_UP = 0.08
BATCH = 12  # questions
WRONG, NEAREST = 3, 5  # so many wrong passages, drawn from so many nearest
ALONE_SHARE = 0.5  # of the loss, for each logit by itself: a refusal needs more than their order

Lesson = tuple[str, list[str]]  # a question, its passage and the wrong ones


def train(data: Path, out: Path, languages: Sequence[str] = tuple(RERANKERS)) -> None:
    for language in languages:
        torch.manual_seed(SEED)
        rng, name = random.Random(SEED), RERANKERS[language]
        documents = thinned(pairs.documents(language, PASSES[language], rng, FOLDERS[language]), 1)
        lessons = [each for document in documents for each in _lessons(document, language, rng)]
        rng.shuffle(lessons)
        batches = [lessons[first : first + BATCH] for first in range(0, len(lessons), BATCH)]
        encoder = lora.adapted(name, FROZEN_LAYERS[language], torch.bfloat16, RANK)
        lora.descend(encoder, _losses(encoder, name, batches), len(batches), lora.rise_and_fall(WARM_UP, PACE))
        lora.save(encoder, out / f"{language}.safetensors")


def _lessons(document: Sequence[pairs.Pair], language: str, rng: random.Random) -> Iterator[Lesson]:
    encoder = Encoder(Models(Settings()), language)
    passages = encoder.encode([each.text for each in document], is_passage=True)
    for own, pair in enumerate(document):
        for question, cosines in zip(
            pair.questions, encoder.encode(pair.questions, is_passage=False) @ passages.T, strict=True
        ):
            nearest = [document[number].text for number in np.argsort(-cosines) if number != own][:NEAREST]
            yield question, [pair.text, *rng.sample(nearest, WRONG)]


def _losses(encoder: Any, name: str, batches: Sequence[Sequence[Lesson]]) -> Iterator[torch.Tensor]:
    tokenizer, head = load_tokenizer(ModelSpec(name, "relevance")), _head(name)
    for batch in batches:
        encodings = tokenizer.encode_batch([(question, text) for question, texts in batch for text in texts])
        logits = lora.by_length(encoder, encodings, lambda states, _: head(states[:, :1].float())).view(len(batch), -1)
        right = torch.eye(1 + WRONG)[0].expand_as(logits)
        alone = torch.nn.functional.binary_cross_entropy_with_logits(logits, right)
        yield torch.nn.functional.cross_entropy(logits, right) + ALONE_SHARE * alone


def _head(name: str) -> torch.nn.Module:
    """The reranker's own, which stays as it is."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name).requires_grad_(False).eval()
    return torch.nn.Sequential(*filter(None, (model.base_model.pooler, model.classifier)))
