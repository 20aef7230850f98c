"""A refusal of a form's field, as its user would say it."""

import re
from typing import Final

_CHECK: Final = re.compile(r"Expected (.*) - at `\$[\w.]*\.(\w+)(?:\[\d+\])?`")
_BOUND: Final = re.compile(r"(length )?([<>])= (\d+)")


def plain_refusal(message: str) -> str:
    """The hall's checks name a field by its path and its type."""
    message = re.sub(r"^bad option for \w+: | \(its options: .*\)$", "", message)
    check = _CHECK.search(message)
    if check is None:
        return re.sub(r"(?<=[a-z])_(?=[a-z])", " ", message) if "'" not in message else message
    expected, field = check[1], check[2].replace("_", " ")
    if bound := _BOUND.search(expected):
        limit = f"at {'most' if bound[2] == '<' else 'least'} {int(bound[3]):,}"
        unit = "characters" if "`str`" in expected else "items"
        return f"{field} must have {limit} {unit}" if bound[1] else f"{field} must be {limit}"
    wanted = expected.partition(", got")[0]
    return f"{field} must be a whole number" if "int" in wanted else f"{field} cannot be that"
