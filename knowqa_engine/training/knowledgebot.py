"""Trains Knowledgebot's network, then the readers of told facts and the judge between them."""

import logging
import multiprocessing
import os
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.attention import SDPBackend, sdpa_kernel

from knowqa_engine.knowledgebot.network.model import WEIGHTS, Network
from knowqa_engine.knowledgebot.network.neuroknowledge import visible_units
from knowqa_engine.models.registry import Models
from knowqa_engine.settings import Settings
from knowqa_engine.training import boltzmann, squad
from knowqa_engine.training.batches import Batches, loss_and_right
from knowqa_engine.training.examples import Example, examples
from knowqa_engine.training.size import sized, thinned
from knowqa_engine.training.stories import babi, everyday, freehand, real
from knowqa_engine.training.stories.aspects import aspect_threads

SEED = 0
STORIES_A_JOB = 500
GENERATED_JOBS = {"en": 26, "ru": 9}
ASPECT_JOBS = {"en": 4, "ru": 2}
REAL_SETS = {"train-newwiki-en": 700, "train-reddit-en": 1200, "train-tydi-en": 600, "train-tydi-ru": 400}  # stories
RENAMED_SHARE = 0.4
HELD_OUT = 0.03  # of each source's stories, to watch the training by
WRITTEN_REPEATS = 2

Job = tuple[str, str, int]
JOBS: list[Job] = [
    *(("real", name, count) for name, count in REAL_SETS.items()),
    *(("babi", kind, task) for kind in ("renamed", "plain") for task in range(1, 21)),
    *(("everyday", language, part) for language, count in GENERATED_JOBS.items() for part in range(count)),
    *(("aspects", language, part) for language, count in ASPECT_JOBS.items() for part in range(count)),
    *(("written", "written", retyping) for retyping in range(freehand.RETYPINGS)),
    ("written", "withheld", 0),
]

log = logging.getLogger(__name__)


def train(data: Path, out: Path, steps: int = 8800, batch_size: int = 64) -> None:
    fit(*prepare(data), out, sized(steps, 40), sized(batch_size, 8))


def prepare(data: Path) -> tuple[list[Example], list[Example]]:
    """Examples to train on, and held-out ones. Parsing is most of the work, so each core takes a share."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(os.cpu_count(), spawn, torch.set_num_threads, (1,)) as pool:
        parts = list(pool.map(partial(_work, data), thinned(JOBS, 20)))
    return [each for kept, _ in parts for each in kept], [each for _, held in parts for each in held]


def _work(data: Path, job: Job) -> tuple[list[Example], list[Example]]:
    (source, kind, number), rng = job, random.Random(f"{SEED} {job}")
    if source == "real":
        stories = list(real.stories(squad.load(data / "qa" / f"{kind}.json"), rng))[:number]
    elif source == "babi":
        stories = babi.load(data / "babi", number, "train")
        stories = (
            list(babi.renamed(stories, rng))[: int(RENAMED_SHARE * len(stories))] if kind == "renamed" else stories
        )
    elif kind == "withheld":
        stories = [each for story in freehand.load()[0] for each in freehand.withheld(story)]
    elif source == "written":
        stories = [freehand.retyped(story, number, rng) for story in freehand.load()[0]]
    else:
        only = aspect_threads if source == "aspects" else None
        stories = [everyday.story(kind, rng, only) for _ in range(sized(STORIES_A_JOB, 35))]
    stories = stories[: sized(len(stories), 35)]
    parser, held = Models(Settings(device="cpu")).parser, int(len(stories) * HELD_OUT)
    return examples(stories[held:], parser) * (WRITTEN_REPEATS if source == "written" else 1), examples(
        stories[:held], parser
    )


def fit(kept: Sequence[Example], held: Sequence[Example], out: Path, steps: int, batch_size: int) -> None:
    torch.manual_seed(SEED)
    models = Models(Settings())
    batches, checks = (Batches(each, models.vectors, batch_size, models.device) for each in (kept, held))
    network = Network(models.vectors.dim).to(models.device)
    _pretrain(network, Batches([e for e in kept if e.source == "real"], models.vectors, batch_size, models.device))
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1.5e-3, steps, pct_start=0.06, cycle_momentum=False)
    rng, started = random.Random(SEED), time.monotonic()
    order = [batch for _ in range(steps // len(batches.all) + 1) for batch in rng.sample(batches.all, len(batches.all))]
    out.mkdir(parents=True, exist_ok=True)
    for step, batch in enumerate(order[:steps], 1):
        optimizer.zero_grad()
        # At these lengths plain attention is several times faster than the fused kernels.
        with torch.autocast(models.device, torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            loss, _ = loss_and_right(network, batches.inputs(batch, noisy=True), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step % (steps // 8) == 0 or step == steps:
            save_file({name: weight.half() for name, weight in network.state_dict().items()}, out / WEIGHTS)
            log.info("Step %d, %.0f s. Held out: %s", step, time.monotonic() - started, _scores(network, checks))


def _pretrain(network: Network, real_text: Batches) -> None:
    groups = []
    for batch in real_text.all:
        inputs = real_text.inputs(batch, noisy=False)
        groups.append([units.expand(*inputs.filled.shape, -1)[inputs.filled] for units in visible_units(inputs)])
    boltzmann.pretrain(network.neuroknowledge, *(torch.cat(units) for units in zip(*groups, strict=True)))


@torch.no_grad()
def _scores(network: Network, checks: Batches) -> str:
    rights = defaultdict(list)
    for batch in checks.all:
        _, right = loss_and_right(network, checks.inputs(batch, noisy=False), batch)
        for source, each in zip(batch.sources, right.tolist(), strict=True):
            rights[source].append(each)
    return ", ".join(f"{source} {sum(each) / len(each):.2f}" for source, each in sorted(rights.items()))
