"""Puts training questions to Brain2Text memories of many sizes, and records what its ranker would see."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np

from knowqa_engine.brain2text.choice import Cues, choose, cues_of
from knowqa_engine.brain2text.features import MAX_WORDS, Describer, Scene
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import extract_mlsus
from knowqa_engine.brain2text.question import QuestionModel, split
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.tree import is_punctuation
from knowqa_engine.language.ud import Sentence
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.records import Episode
from knowqa_engine.training import generated, squad
from knowqa_engine.training.squad import Paragraph, Question

Kind = Literal["answerable", "off_topic", "meaningless"]
Parses = Mapping[str, Sequence[Sentence]]

# Paragraphs to take of each question set, and words of each treebank with the share of its questions to keep.
ASKED = {"newwiki-en": 1581, "reddit-en": 1100, "tydi-en": 1700, "tydi-ru": 406}
GENERATED = {"ru_gsd-1": (22_000, 0.4), "ru_pud-1": (15_000, 0.3), "en_pud-1": (15_000, 0.35), "en_ewt": (9000, 0.4)}
_SIZES = (1, 1, 1, 3, 3, 10, 10, 40, 120, 120, 300)


@dataclass(frozen=True)
class Corpus:
    name: str
    paragraphs: Sequence[tuple[str, Paragraph]]  # each with its article's title
    meaningless: Sequence[str]  # one for each paragraph, or none

    @property
    def texts(self) -> list[str]:
        questions = (question.text for _, paragraph in self.paragraphs for question in paragraph.questions)
        return [*(paragraph.text for _, paragraph in self.paragraphs), *questions, *self.meaningless]

    def split(self, share: float) -> tuple["Corpus", "Corpus"]:
        """The last paragraphs are held out, so that the two have no topic in common."""
        cut = round(len(self.paragraphs) * (1 - share))
        first, last = (
            Corpus(self.name, self.paragraphs[s], self.meaningless[s]) for s in (slice(cut), slice(cut, None))
        )
        return first, last


@dataclass(frozen=True)
class Trial:
    corpus: str
    kind: Kind
    question: Question
    cues: Cues
    scene: Scene | None
    targets: np.ndarray  # each candidate's overlap with the answer


def corpora(data: Path, rng: random.Random) -> Iterator[Corpus]:
    for name, count in ASKED.items():
        articles = squad.load(data / "qa" / f"train-{name}.json")
        paragraphs = [(each.title if len(articles) > 1 else "", p) for each in articles for p in each.paragraphs]
        yield Corpus(name, paragraphs[:count], ())
    for name, (words, share) in GENERATED.items():
        made = generated.paragraphs(data / "ud" / f"train-{name}.conllu", name[:2], words, rng)
        made = [replace(p, questions=tuple(q for q in p.questions if rng.random() < share)) for p in made]
        nearby = (" ".join(p.text for p in made[max(i - 10, 0) : i + 10]) for i in range(len(made)))
        yield Corpus(name, [("", p) for p in made], [generated.meaningless(t, name[:2], rng) for t in nearby])


def trials(
    corpus: Corpus, parses: Parses, model: QuestionModel, vectors: WordVectors, off_topic: float, rng: random.Random
) -> Iterator[Trial]:
    """Every question once, and `off_topic` times as many again put to a memory that is about something else."""
    first = 0
    while first < len(corpus.paragraphs):
        size = min(rng.choice(_SIZES), len(corpus.paragraphs) // 2)
        held, junk = corpus.paragraphs[first : first + size], corpus.meaningless[first : first + size]
        titles = {title for title, _ in held if title}
        others = corpus.paragraphs[:first], corpus.paragraphs[first + size :]
        foreign = [q for part in others for title, p in part if title not in titles for q in p.questions]
        asked: list[tuple[Kind, int, Question]] = [
            ("answerable", id, question) for id, (_, p) in enumerate(held) for question in p.questions
        ]
        asked += [("off_topic", -1, rng.choice(foreign)) for _ in asked if foreign and rng.random() < off_topic]
        asked += [("meaningless", -1, Question(text, (), 0)) for text in junk]
        knowledge = _learned(held, parses)
        for kind, id, question in asked:
            parsed = split(parses[question.text], None)
            cues = cues_of(parsed, [knowledge], vectors)
            chosen = choose(cues, [knowledge])
            scene = Describer(parsed, cues, *model.predict(parsed), vectors).scene(chosen) if chosen else None
            question = question if kind == "answerable" else replace(question, answers=())
            yield Trial(corpus.name, kind, question, cues, scene, _targets(scene, id, question))
        first += size


def _learned(held: Sequence[tuple[str, Paragraph]], parses: Parses) -> Knowledge:
    knowledge, now = Knowledge(), datetime.now(UTC)
    episodes = [Episode(id, Passage(p.text), 0, title, None, now) for id, (title, p) in enumerate(held)]
    knowledge.update((), [(episode, extract_mlsus(parses[episode.text], None)) for episode in episodes])
    return knowledge


def _targets(scene: Scene | None, episode: int, question: Question) -> np.ndarray:
    if scene is None:
        return np.zeros(0, np.float16)
    targets = np.zeros(scene.shapes.shape)
    real = np.array([not is_punctuation(word) for _, word in scene.words])
    own = np.array([chosen.mlsu[0] == episode for chosen, _ in scene.words])
    if own.any():
        text = scene.words[own.argmax()][0].episode.text
        starts, ends = np.array([(word.start, word.end) for _, word in scene.words]).T
        for answer in question.answers:
            start = text.find(answer, max(question.start - len(answer), 0))
            inside = own & real & (ends > start) & (starts < start + len(answer)) & (start >= 0)
            targets = np.maximum(targets, 2 * _sums(inside) / np.maximum(_sums(real) + inside.sum(), 1))
    return (targets * (scene.shapes > 0)).astype(np.float16)


def _sums(flags: np.ndarray) -> np.ndarray:
    """Over each candidate."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(flags, (0, MAX_WORDS - 1)), MAX_WORDS).cumsum(1)
