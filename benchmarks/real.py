"""Questions as people type them, on real documents, beside Haystack's hybrid search in the same run.

python -m benchmarks.real --data DATA --scorer score.py [--system knowqa] [SET...]
"""

import runpy
from contextlib import nullcontext
from pathlib import Path

import click

from benchmarks.common import data_option, every_option, scratch_engine
from benchmarks.haystack_hybrid import HybridPeer

SETS = {"handbook-en": "en", "handbook-ru": "ru", "tv-manual": "en", "wikiqa": "en"}
SYSTEMS = ("knowqa", "haystack")


@click.command()
@data_option
@every_option
@click.option("--scorer", required=True, type=click.Path(exists=True), help="The score.py that comes with the data.")
@click.option("--system", "systems", type=click.Choice(SYSTEMS), multiple=True, default=SYSTEMS)
@click.argument("sets", nargs=-1, type=click.Choice(list(SETS)))
def main(data: Path, every: int, scorer: str, systems: tuple[str, ...], sets: tuple[str, ...]) -> None:
    score = runpy.run_path(scorer)["score"]
    for name in sets or SETS:
        for system in systems:
            with scratch_engine() if system == "knowqa" else nullcontext(HybridPeer(SETS[name])) as engine:
                print(f"{name:<12} {system:<9}", score(engine, data / "real" / f"dev-{name}.json", every), flush=True)


if __name__ == "__main__":
    main()
