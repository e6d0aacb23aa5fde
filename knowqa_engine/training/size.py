"""A quick run goes through every step of training on a little data. It checks the code, and its weights are useless."""

import os
from collections.abc import Sequence
from typing import TypeVar

_QUICK = "KNOWQA_TRAIN_QUICKLY"  # in the environment, so that child processes have it too

Item = TypeVar("Item")


def make_quick() -> None:
    os.environ[_QUICK] = "1"


def is_quick() -> bool:
    return _QUICK in os.environ


def sized(full: Item, quick: Item) -> Item:
    return quick if is_quick() else full


def thinned(items: Sequence[Item], quick: int) -> list[Item]:
    """All of them, or in a quick run about so many, evenly spread."""
    return list(items[:: sized(1, max(len(items) // quick, 1))])
