"""Questions as people type them, on real documents, beside Haystack's hybrid search in the same run.

python -m benchmarks.real --data DATA --scorer score.py [--system knowqa] [--every N] [SET...]
"""

import runpy
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import click
import numpy as np

from benchmarks.common import data_option, every_option, scratch_engine
from benchmarks.haystack_hybrid import HybridPeer
from benchmarks.meter import Meter, processor, times
from knowqa_engine import Engine

SETS = {"handbook-en": "en", "handbook-ru": "ru", "tv-manual": "en", "wikiqa": "en"}
SYSTEMS = ("knowqa", "haystack")


def metered(engine: Engine | HybridPeer, meter: Meter) -> SimpleNamespace:
    """What the scorer uses of an engine."""

    def memory(name: str) -> SimpleNamespace:
        own = engine.memory(name)
        return SimpleNamespace(add_bytes=own.add_bytes, consolidate=own.consolidate, ask=partial(meter.timed, own.ask))

    return SimpleNamespace(memory=memory)


@click.command()
@data_option
@every_option
@click.option("--scorer", required=True, type=click.Path(exists=True), help="The score.py that comes with the data.")
@click.option("--system", "systems", type=click.Choice(SYSTEMS), multiple=True, default=SYSTEMS)
@click.argument("sets", nargs=-1, type=click.Choice(list(SETS)))
def main(data: Path, every: int, scorer: str, systems: tuple[str, ...], sets: tuple[str, ...]) -> None:
    score = runpy.run_path(scorer)["score"]
    print(processor())
    for name in sets or SETS:
        means = {}
        for system in systems:
            with scratch_engine() if system == "knowqa" else nullcontext(HybridPeer(SETS[name])) as engine:
                meter = Meter(getattr(engine, "models", None))
                figures = score(metered(engine, meter), data / "real" / f"dev-{name}.json", every)
            del figures["mean ms"]  # it includes loading
            print(f"{name:<12} {system:<9} {times(meter.milliseconds)}  ", figures, flush=True)
            meter.report()
            means[system] = np.mean(meter.milliseconds)
        if len(means) == len(SYSTEMS):
            print(f"{name:<12} Haystack takes {means['haystack'] / means['knowqa']:.1f} times as long", flush=True)


if __name__ == "__main__":
    main()
