"""Turns the ranker's probabilities into a few distinct phrases, each with the signals of its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowqa_engine.brain2text.choice import Chosen, Cues
from knowqa_engine.brain2text.features import MAX_WORDS, STANDING, Scene
from knowqa_engine.brain2text.question import ARTICLES, KINDS
from knowqa_engine.language.tree import is_punctuation
from knowqa_engine.language.ud import Word

FILLERS = 3  # an answer and its alternatives
_CONSIDERED = 40
_PAIRS = (("(", ")"), ("[", "]"), ("«", "»"), ("“", "”"))


@dataclass(frozen=True)
class Filler:
    """A phrase for the missing role. `start` and `end` are in its episode's text."""

    chosen: Chosen
    head: Word
    start: int
    end: int
    text: str
    covered: np.ndarray  # how well its sentence matches each informative word of the question
    signals: np.ndarray


def fillers(scene: Scene, probabilities: np.ndarray, cues: Cues, sense: float) -> list[Filler]:
    """Best first, by the overlap that a phrase can expect with the true one: near misses support each other."""
    best = np.argsort(-probabilities[:-1], kind="stable")[:_CONSIDERED]
    best = best[scene.shapes.ravel()[best] > 0]
    if not len(best):
        return []
    spans = [range(first, first + extra + 1) for first, extra in zip(*np.divmod(best, MAX_WORDS), strict=True)]
    overlap = _overlap(
        [{scene.words[i][1].lemma for i in span if not is_punctuation(scene.words[i][1])} for span in spans]
    )
    likelihood = probabilities[best]
    expected, agreeing = overlap @ likelihood, (overlap >= 0.5) @ likelihood
    taken: list[int] = []
    for at in np.argsort(-(expected + 0.2 * likelihood), kind="stable"):
        if len(taken) < FILLERS and all(overlap[at, other] < 0.3 for other in taken):
            taken.append(at)
    found = []
    for at in taken:
        span, (chosen, head) = spans[at], scene.words[scene.heads.ravel()[best[at]]]
        matches = scene.matches[[each is chosen for each, _ in scene.words]]
        covered = matches.max(0)
        steps = np.abs(np.diff(matches.argmax(0)[covered > 0]))  # between the matches of neighbours in the question
        odds = np.array([likelihood[at], expected[at], agreeing[at], probabilities[-1]]).clip(1e-4, 1 - 1e-4)
        signals = [
            *np.log(odds / (1 - odds)),
            agreeing[at],
            *scene.values[span[0], -STANDING:],
            *scene.asked[: len(KINDS)],
            sense,
            np.sum(steps <= 2) / np.count_nonzero(scene.shares),
            np.log(len(span)),
            np.log(cues.episodes),
            np.count_nonzero(scene.shares),
            scene.matches[span].max(1).mean(),
            ((1 - covered) * scene.shares).max(),
        ]
        start, end = _extent(chosen, scene.words[span[0]][1], scene.words[span[-1]][1])
        text = chosen.episode.text[start:end]
        text = chosen.statement.referents.get(head.index, text) if len(span) == 1 else text
        found.append(Filler(chosen, head, start, end, text, covered, np.array(signals, np.float32)))
    return found


def _overlap(phrases: Sequence[set[str]]) -> np.ndarray:
    """The F1 of each two."""
    vocabulary = set().union(*phrases)
    has = np.array([[lemma in phrase for lemma in vocabulary] for phrase in phrases], np.float32)
    return 2 * has @ has.T / (has.sum(1)[:, None] + has.sum(1))


def _extent(chosen: Chosen, first: Word, last: Word) -> tuple[int, int]:
    """With its article, and the other half of a bracket or quotation mark that it holds."""
    text, start, end = chosen.episode.text, first.start, last.end
    for opening, closing in _PAIRS:
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        end += unclosed > 0 and text[end : end + 1] == closing
        start -= unclosed < 0 and text[start - 1 : start] == opening
    if text.count('"', start, end) % 2:
        start, end = (start, end + 1) if text[end : end + 1] == '"' else (start - (text[start - 1 : start] == '"'), end)
    before = chosen.statement.sentence.words[: first.index][-1:]
    return next((w.start for w in before if w.lemma in ARTICLES and w.upos == "DET"), start), end
