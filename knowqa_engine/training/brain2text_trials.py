"""Puts training questions to Brain2Text memories of many sizes, and records what its ranker would see."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np

from knowqa_engine.brain2text.choice import Cues, choose, cues_of
from knowqa_engine.brain2text.features import MAX_WORDS, Describer, Scene
from knowqa_engine.brain2text.knowledge import Knowledge
from knowqa_engine.brain2text.mlsu import extract_mlsus, word_terms
from knowqa_engine.brain2text.question import QuestionModel, SplitQuestion, split
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.tree import is_punctuation
from knowqa_engine.language.ud import Sentence
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.records import Episode
from knowqa_engine.training import generated, squad
from knowqa_engine.training.size import sized
from knowqa_engine.training.squad import Paragraph, SquadQuestion

Kind = Literal["answerable", "off_topic", "meaningless"]
Parses = Mapping[str, Sequence[Sentence]]

# Paragraphs to take of each question set, and words of each treebank with the share of its questions to keep.
ASKED = {"newwiki-en": 1581, "reddit-en": 1100, "tydi-en": 1700, "tydi-ru": 406}
GENERATED = {"ru_gsd-1": (22_000, 0.35), "ru_pud-1": (15_000, 0.25), "en_pud-1": (15_000, 0.35), "en_ewt": (9000, 0.4)}
TRANSLATED = 0.4  # of English questions
REWORDED = {"VERB": 0.5, "NOUN": 0.25, "ADJ": 0.25, "ADV": 0.5}
_SIZES = (1, 1, 1, 3, 3, 10, 10, 40, 120, 120, 300)


@dataclass(frozen=True)
class Corpus:
    name: str
    paragraphs: Sequence[tuple[str, Paragraph]]  # each with its article's title
    meaningless: Sequence[Sequence[str]]  # some for each paragraph, or none at all

    @property
    def texts(self) -> list[str]:
        questions = (question.text for _, paragraph in self.paragraphs for question in paragraph.questions)
        return [*(paragraph.text for _, paragraph in self.paragraphs), *questions, *chain(*self.meaningless)]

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
    question: SquadQuestion
    cues: Cues
    sense: float
    scene: Scene | None
    targets: np.ndarray  # each candidate's overlap with the answer


def corpora(data: Path, rng: random.Random) -> Iterator[Corpus]:
    for name, count in ASKED.items():
        articles = squad.load(data / "qa" / f"train-{name}.json")
        paragraphs = [(each.title if len(articles) > 1 else "", p) for each in articles for p in each.paragraphs]
        yield Corpus(name, paragraphs[: sized(count, 16)], ())
    for name, (words, share) in GENERATED.items():
        made = generated.paragraphs(data / "ud" / f"train-{name}.conllu", name[:2], sized(words, 600), rng)
        made = [replace(p, questions=tuple(q for q in p.questions if rng.random() < share)) for p in made]
        nearby = (" ".join(p.text for p in made[max(i - 10, 0) : i + 10]) for i in range(len(made)))
        yield Corpus(
            name, [("", p) for p in made], [[generated.meaningless(t, name[:2], rng) for _ in range(3)] for t in nearby]
        )


@dataclass(frozen=True)
class Examiner:
    """`translated` gives each English word the vector of its nearest Russian one."""

    parses: Parses
    model: QuestionModel
    vectors: WordVectors
    translated: WordVectors
    rng: random.Random

    def trials(self, corpus: Corpus, off_topic: float) -> Iterator[Trial]:
        """Russian is scarce and mostly made by rule, so it is asked twice: the second time in other words."""
        for reworded in (False, True) if "ru" in corpus.name else (False,):
            for knowledge, asked in _memories(corpus, self.parses, off_topic, self.rng):
                for kind, episode, question in asked:
                    parsed = split(self.parses[question.text], None)
                    if reworded and corpus.meaningless:
                        parsed = self._reworded(parsed, corpus)
                    cues = cues_of(parsed, [knowledge], self.vectors)
                    is_translated = "en" in corpus.name and self.rng.random() < TRANSLATED
                    vectors = self.translated if is_translated else self.vectors
                    chosen = choose(cues, [knowledge])
                    scene = (
                        Describer(parsed, cues, *self.model.predict(parsed), vectors).scene(chosen) if chosen else None
                    )
                    targets = _targets(scene, episode, question)
                    yield Trial(corpus.name, kind, question, cues, self.model.sense(parsed), scene, targets)

    def _reworded(self, question: SplitQuestion, corpus: Corpus) -> SplitQuestion:
        """People seldom use only the text's own words. Some are swapped for words that match nothing in it."""
        words, terms = list(question.informative), list(question.terms)
        for at, word in enumerate(words):
            if terms[at] and word is not question.focus and self.rng.random() < REWORDED.get(word.upos, 0):
                other = self.rng.choice(self.rng.choice(self.parses[self.rng.choice(corpus.paragraphs)[1].text]).words)
                words[at] = replace(word, lemma=other.lemma)
                terms[at] = tuple(word_terms(other))
        return replace(question, informative=tuple(words), terms=tuple(terms))


def translation(parses: Parses, vectors: WordVectors) -> WordVectors:
    lemmas = sorted({word.lemma for sentences in parses.values() for each in sentences for word in each.words})
    english, russian = ([w for w in lemmas if w in vectors and w.isascii() == latin] for latin in (True, False))
    ours, theirs = vectors.embed(english), vectors.embed(russian)
    nearest = np.concatenate([(chunk @ theirs.T).argmax(1) for chunk in np.array_split(ours, 20)])
    is_word = np.array([word.isalpha() for word in english])
    return WordVectors(english, np.where(is_word[:, None], theirs[nearest], ours))


def _memories(
    corpus: Corpus, parses: Parses, off_topic: float, rng: random.Random
) -> Iterator[tuple[Knowledge, list[tuple[Kind, int, SquadQuestion]]]]:
    """Every question once, and `off_topic` times as many again put to a memory that is about something else."""
    first = 0
    while first < len(corpus.paragraphs):
        size = min(rng.choice(_SIZES), max(len(corpus.paragraphs) // 2, 1))
        held, junk = corpus.paragraphs[first : first + size], corpus.meaningless[first : first + size]
        titles = {title for title, _ in held if title}
        others = corpus.paragraphs[:first], corpus.paragraphs[first + size :]
        foreign = [
            replace(q, answers=()) for part in others for title, p in part if title not in titles for q in p.questions
        ]
        asked: list[tuple[Kind, int, SquadQuestion]] = [
            ("answerable", id, question) for id, (_, p) in enumerate(held) for question in p.questions
        ]
        asked += [("off_topic", -1, rng.choice(foreign)) for _ in asked if foreign and rng.random() < off_topic]
        asked += [("meaningless", -1, SquadQuestion(text, (), 0)) for text in chain(*junk)]
        yield _learned(held, parses), asked
        first += size


def _learned(held: Sequence[tuple[str, Paragraph]], parses: Parses) -> Knowledge:
    knowledge, now = Knowledge(), datetime.now(UTC)
    episodes = [Episode(id, Passage(p.text), 0, title, None, now) for id, (title, p) in enumerate(held)]
    knowledge.update((), [(episode, extract_mlsus(parses[episode.text], None)) for episode in episodes])
    return knowledge


def _targets(scene: Scene | None, episode: int, question: SquadQuestion) -> np.ndarray:
    if scene is None:
        return np.zeros(0, np.float16)
    targets = np.zeros(scene.shapes.shape)
    real = np.array([not is_punctuation(word) for _, word in scene.words])
    own = np.array([chosen.mlsu[0] == episode for chosen, _ in scene.words])
    if own.any():
        text = scene.words[int(own.argmax())][0].episode.text
        starts, ends = np.array([(word.start, word.end) for _, word in scene.words]).T
        for answer in question.answers:
            start = text.find(answer, max(question.start - len(answer), 0))
            inside = own & real & (ends > start) & (starts < start + len(answer)) & (start >= 0)
            targets = np.maximum(targets, 2 * _sums(inside) / np.maximum(_sums(real) + inside.sum(), 1))
        for at, (chosen, word) in enumerate(scene.words):
            referent, sentence = chosen.statement.referents.get(word.index), chosen.statement.sentence
            if own[at] and referent and question.start < sentence.start and word.relation == "nsubj":
                targets[at, 0] = squad.f1(referent, question.answers)
    return (targets * (scene.shapes > 0)).astype(np.float16)


def _sums(flags: np.ndarray) -> np.ndarray:
    """Over each candidate."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(flags, (0, MAX_WORDS - 1)), MAX_WORDS).cumsum(1)
