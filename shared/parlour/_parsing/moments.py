"""Dates and times as people type and read them, by default in this machine's time zone."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError


def parse_moment(typed: str, day_time: str = "23:59:59", zone: str = "") -> datetime:
    """Read a date and time. A date alone means `day_time` on that day."""
    text = " ".join(typed.upper().replace("/", "-").split()).replace(" UTC", "Z")
    clock = re.compile(r"(?<=[ T])(\d\d?)[:H](\d\d)?")
    text = clock.sub(lambda hour: f"{hour[1]:0>2}:{hour[2] or '00'}", text, count=1)
    if text == "NOW":
        return datetime.now().astimezone()
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(text if len(text) > 10 else f"{text} {day_time}")
        return moment.replace(tzinfo=moment.tzinfo or time_zone(zone)).astimezone()
    advice = "write the year first, as in 2027-03-19 17:00"
    raise ParlourError(ErrorCode.MALFORMED, f"'{printable(typed, 40)}' is not a time; {advice}")


def moment_text(moment: datetime | None, zone: str = "") -> str:
    return f"{moment.astimezone(time_zone(zone)):%Y-%m-%d %H:%M %Z}" if moment else ""


def time_zone(name: str) -> tzinfo | None:
    """Return None for an empty name, which means this machine's zone."""
    return ZoneInfo(name) if name else None


def zone_name(typed: str) -> str:
    """Return a time zone's name as it is properly spelled, or refuse it."""
    wanted = typed.strip().replace(" ", "_").casefold()
    for name in ("", *available_timezones()):
        if name.casefold() == wanted:
            return name
    message = f"'{printable(typed, 40)}' is not a time zone; write one such as Europe/Paris"
    raise ParlourError(ErrorCode.MALFORMED, message)
