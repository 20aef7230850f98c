"""What matters in the lines that a program printed before it died."""

import re
from collections.abc import Sequence
from typing import Final

from parlour._text import printable

_ERROR: Final = re.compile(
    r"(Exception in thread \S+ |Caused by: )?[\w.$]*(Error|Exception)( \[\w+\])?(:|$)|FATAL ERROR"
)
_STACK_LINE: Final = re.compile(
    r"(?!\s*at (?:java|jdk)\.).*?([\w-]{1,100}\.(?:[cm]?js|java)):(\d+)"
    r'|\s*File "(?![^"]*/lib/python|/parlour/)(?:[^"]*[/\\])?([^"/\\]+)", line (\d+)'
)


def last_error(lines: Sequence[str]) -> str:
    """The last exception with the bot's own file and line, or else the last line."""
    errors = [number for number, line in enumerate(lines) if _ERROR.match(line)]
    if not errors:
        return printable(lines[-1], 300) if lines else ""
    # Java and Node print the innermost call first after the error, and Python last before it.
    nearest = *lines[errors[-1] + 1 :], *reversed(lines[: errors[-1]])
    place = next(filter(None, map(_STACK_LINE.match, nearest)), None)
    where = f" ({place[1] or place[3]}, line {place[2] or place[4]})" if place else ""
    return printable(lines[errors[-1]], 300) + printable(where, 150)
