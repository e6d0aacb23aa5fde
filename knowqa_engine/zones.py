"""Time zones: their names, and times as a chat's clocks show them."""

from datetime import MAXYEAR, MINYEAR, datetime, timezone, tzinfo
from functools import cache
from zoneinfo import available_timezones

from knowqa_engine.errors import InvalidInput

_with_offset = cache(timezone)
_zones = cache(available_timezones)


def named(name: str) -> str:
    """The IANA name, from itself or its city in any case."""
    if name == "UTC":  # listing the zones takes a twentieth of a second
        return name
    wanted = "_".join(name.lower().split())
    found = [zone for zone in _zones() if zone.lower() == wanted]
    places = (zone for zone in _zones() if not zone.startswith("Etc/"))  # Etc/GMT+3 is three hours behind
    found = found or sorted(zone for zone in places if zone.lower().endswith(f"/{wanted}"))
    if len(found) != 1:
        examples = " or ".join(found if len(found) > 1 else ("Europe/Moscow", "America/New_York"))
        raise InvalidInput(f"There is no time zone {name[:80]!r}. Give an IANA name, such as {examples}.")
    return found[0]


def in_zone(time: datetime, zone: tzinfo) -> datetime:
    """With a fixed offset: times that share a zone compare by the clock, which shows an hour twice a year."""
    return time.astimezone(_with_offset(time.astimezone(zone).utcoffset()))


def checked(time: datetime, zone: tzinfo) -> datetime:
    """A time that has no zone is in this one."""
    if not MINYEAR < time.year < MAXYEAR:
        raise InvalidInput(f"The time is in the year {time.year}. Give the time at which it was said.")
    return in_zone(time if time.utcoffset() is not None else time.replace(tzinfo=zone), zone)
