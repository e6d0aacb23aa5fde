"""Fits the logistic regressions that join the scores by words, by meaning and by the reranker."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.special import log_expit

from knowqa_engine.recall.fusion import SHIPPED, Fusion
from knowqa_engine.recall.search import RERANKED
from knowqa_engine.training import trials
from knowqa_engine.training.examining import examined
from knowqa_engine.training.labelled import Trial
from knowqa_engine.training.marking import cites

CANDIDATES = 12
DECAY = 1e-3  # of the weights of circumstances, some of which are rare

Rows = dict[str, list[np.ndarray]]  # by route, for each question: each candidate's words, cosine, relevance and label


def train(data: Path, out: Path) -> None:
    """The shipped weights choose the candidates."""
    written = (each for each in trials.on_articles(data) if each.source.startswith("articles/"))
    out.mkdir(parents=True, exist_ok=True)
    weights = fit(record(chain(trials.on_real_text(data), written)))
    save_file(weights | fit_messages(record_messages(trials.on_chats(data), Fusion(weights))), out / SHIPPED.name)


def record(memories: Iterable[Trial]) -> Rows:
    rows: Rows = defaultdict(list)
    for _, labelled, question, answering in examined(memories):
        search = answering.recall(question)
        hits = search.reranked(search.candidates[:CANDIDATES])
        for route in {hit.lookup.route for hit in hits}:
            alike = (hit for hit in hits if hit.lookup.route == route)
            rows[route].append(
                np.array([(h.words, h.cosine, h.relevance, cites(h.piece.text, labelled)) for h in alike])
            )
    return rows


def fit(rows: Rows) -> dict[str, np.ndarray]:
    weights = {}
    for route, questions in rows.items():
        words, cosine, relevance, right = np.concatenate(questions).T
        firsts = np.cumsum([0, *map(len, questions[:-1])])
        weights[f"{route}.prior"] = prior = _regression(np.c_[words, cosine], right, firsts)
        logits = prior[0] + np.c_[words, cosine] @ prior[1:]
        weights[f"{route}.score"] = _regression(np.c_[logits, relevance], right, firsts)
    return weights


def record_messages(memories: Iterable[Trial], fusion: Fusion) -> Rows:
    """By language: each candidate's label, relevance, prior by its own words and meaning, and circumstances."""
    rows: Rows = defaultdict(list)
    for _, labelled, question, answering in examined(memories):
        search = answering.recall(question)
        if hits := search.reranked(search.candidates[: RERANKED if labelled.evidence else 0]):
            own = (
                (
                    cites(h.piece.text, labelled),
                    h.relevance,
                    fusion.prior(h.lookup.route, h.words, h.cosine),
                    *(h.circumstances or ()),
                )
                for h in hits
            )
            rows[hits[0].lookup.models_language].append(np.array(list(own)))
    return rows


def fit_messages(rows: Rows) -> dict[str, np.ndarray]:
    weights = {}
    for language, questions in rows.items():
        table, firsts = np.concatenate(questions), np.cumsum([0, *map(len, questions[:-1])])
        right, relevance, evidence = table[:, 0], table[:, 1], table[:, 2:]
        weights[f"said-{language}.prior"] = prior = _regression(evidence, right, firsts)
        logits = prior[0] + evidence @ prior[1:]
        weights[f"said-{language}.score"] = _regression(np.c_[logits, relevance, evidence[:, 1:]], right, firsts)
    return weights


def _regression(inputs: np.ndarray, right: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """The slopes order one question's candidates, which start at `firsts`. The bias then makes chances of them."""

    def disorder(slopes: np.ndarray) -> float:
        odds = np.exp((inputs - inputs.mean(0)) @ slopes)
        ours, all_ = np.add.reduceat(odds * right, firsts), np.add.reduceat(odds, firsts)
        return float(-np.log(ours[ours > 0] / all_[ours > 0]).mean() + DECAY * slopes[2:] @ slopes[2:])

    slopes = minimize(disorder, np.zeros(inputs.shape[1])).x
    logits = inputs @ slopes
    bias = minimize(lambda b: -log_expit((2 * right - 1) * (logits + b)).mean(), -logits.mean()).x
    return np.r_[bias, slopes]
