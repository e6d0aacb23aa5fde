"""Reads the times of a text export, which follow the phone's locale and do not say whether day or month is first."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from knowqa_engine.documents.limits import Refusal
from knowqa_engine.pacing import paced

_HALF_DAY = r"[AaPp]\.?\s?[Mm]\.?|[ДП]П"
PATTERN = rf"\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}}(?:\s?г\.)?,?\s\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?(?:{_HALF_DAY}))?"

_NUMBER = re.compile(r"\d+")
_HALF = re.compile(f"(?:{_HALF_DAY})$")
_AMERICAN = re.compile(r"[1-9]\d?/[1-9]\d?/\d\d,.*[^m.]$")

Times = dict[str, datetime]


def read(stamps: Sequence[str]) -> tuple[Times, tuple[str, ...]]:
    """The time that each means, and a warning if the other order of day and month would fit as well."""
    first = stamps[0]
    has_one_order = not re.match(r"\d\d?[/-]", first)  # after dots the day leads, and after a year the month
    orders = ["dmy"] if has_one_order else ["mdy", "dmy"] if _AMERICAN.match(first) else ["dmy", "mdy"]
    if re.match(r"\d{4}", first):
        orders = ["ymd"]
    readings = [times for order in orders if (times := _all(stamps, order))]
    if not readings:
        raise Refusal("some of its dates do not exist, whether the day or the month is first. Export the chat again.")
    steps_back = [sum(times[one] > times[other] for one, other in pairwise(stamps)) for times in readings]
    readings = [times for times, count in zip(readings, steps_back, strict=True) if count == min(steps_back)]
    chosen = min(readings, key=lambda times: max(times.values()) - min(times.values()))
    if all(times == chosen for times in readings):
        return chosen, ()
    example = next(stamp for stamp in stamps if readings[0][stamp] != readings[1][stamp])
    return chosen, (
        f'Its dates do not show whether the day or the month is first. "{example}" was read as '
        f"{chosen[example].date()}. If that is wrong, remove it, and export again after the 12th of the month.",
    )


def _all(stamps: Sequence[str], order: str) -> Times | None:
    try:
        return {stamp: _time(stamp, order) for stamp in paced(dict.fromkeys(stamps))}
    except ValueError:
        return None


def _time(stamp: str, order: str) -> datetime:
    *date, hour, minute, second = [*map(int, _NUMBER.findall(stamp)), 0][:6]
    year, month, day = (date[order.index(part)] for part in "ymd")
    if half := _HALF.search(stamp):
        hour = hour % 12 + 12 * (half[0][0] in "PpП")
    return datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
