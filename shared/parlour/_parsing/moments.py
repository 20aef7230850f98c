"""Dates and times as people type and read them, in this machine's time zone."""

import re
from contextlib import suppress
from datetime import datetime

from parlour._text import printable
from parlour.errors import ErrorCode, ParlourError


def parse_moment(typed: str, day_time: str = "23:59:59") -> datetime:
    """Read a date and time. A date alone means `day_time` on that day."""
    text = " ".join(typed.upper().replace("/", "-").split()).replace(" UTC", "Z")
    clock = re.compile(r"(?<=[ T])(\d\d?)[:H](\d\d)?")
    text = clock.sub(lambda hour: f"{hour[1]:0>2}:{hour[2] or '00'}", text, count=1)
    if text == "NOW":
        return datetime.now().astimezone()
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(text if len(text) > 10 else f"{text} {day_time}").astimezone()
    advice = "write the year first, as in 2027-03-19 17:00"
    raise ParlourError(ErrorCode.MALFORMED, f"'{printable(typed, 40)}' is not a time; {advice}")


def moment_text(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}" if moment else ""
