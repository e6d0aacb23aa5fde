"""Adapts each language's encoder to questions in people's own words, by contrast with neighbouring passages."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from knowqa_engine.models.network import load_tokenizer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.recall.encoders import prefixes
from knowqa_engine.settings import ENCODERS
from knowqa_engine.training import lora, pairs

SEED = 0
RANK = 16
FROZEN_LAYERS = {"en": 4, "ru": 0}
PASSES = {"en": 2, "ru": 2}
SHARPNESS = {"en": 80.0, "ru": 20.0}  # E5's cosines lie close together
PACE = {"en": 0.3, "ru": 1.0}  # E5 is a good retriever already, and has that to lose
ENGLISH_DOCUMENTS = 60
WARM_UP = 0.08


def train(data: Path, out: Path, languages: Sequence[str] = tuple(ENCODERS)) -> None:
    for language in languages:
        torch.manual_seed(SEED)
        rng = random.Random(SEED)
        documents = pairs.documents(language, PASSES[language], rng, ("pairs", "long_pairs"))
        if language == "ru":  # it encodes English questions too, and must not drift from them
            documents += rng.sample(pairs.documents("en", 1, rng), ENGLISH_DOCUMENTS)
            rng.shuffle(documents)
        lessons = [one + other for one, other in zip(documents[::2], documents[1::2], strict=False)]
        encoder = lora.adapted(ENCODERS[language], FROZEN_LAYERS[language], torch.bfloat16, RANK)
        schedule = lora.rise_and_fall(WARM_UP, PACE[language])
        lora.descend(encoder, _losses(encoder, language, lessons), len(lessons), schedule)
        lora.save(encoder, out / f"{language}.safetensors")


def _losses(encoder: Any, language: str, lessons: Sequence[list[pairs.Pair]]) -> Iterator[torch.Tensor]:
    tokenizer = load_tokenizer(ModelSpec(ENCODERS[language], "meaning"))
    asking, telling = prefixes(ENCODERS[language])

    def vectors(texts: list[str]) -> torch.Tensor:
        sums = lora.by_length(
            encoder, tokenizer.encode_batch(texts), lambda states, mask: (states.float() * mask).sum(1)
        )
        return torch.nn.functional.normalize(sums)

    for lesson in lessons:
        passages = vectors([telling + each.text for each in lesson])
        questions = vectors([asking + question for each in lesson for question in each.questions])
        right = torch.tensor([number for number, each in enumerate(lesson) for _ in each.questions])
        yield torch.nn.functional.cross_entropy(SHARPNESS[language] * questions @ passages.T, right)
