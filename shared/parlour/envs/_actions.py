"""Checks an action, and words the error for an illegal one."""

import operator
from collections.abc import Sequence
from typing import Any

from parlour._text import printable
from parlour.encoding import Encoding
from parlour.errors import ErrorCode, ParlourError


def illegal_action(encoding: Encoding[Any], action: Any, where: str = "") -> ParlourError:
    if isinstance(action, int) and 0 <= action < len(encoding.actions):
        fault = f"action {action}, '{encoding.actions[action]}', is not legal now"
    else:
        last = len(encoding.actions) - 1
        fault = f"an action is a whole number from 0 to {last}, not {printable(repr(action), 40)}"
    return ParlourError(ErrorCode.ILLEGAL_ACTION, where + fault)


def read_action(encoding: Encoding[Any], action: Any, allowed: Sequence[int]) -> int:
    """Return the action as an int if it is allowed. It may be a NumPy or tensor integer."""
    try:
        number = operator.index(action)
    except TypeError:
        raise illegal_action(encoding, action) from None
    if number not in allowed:
        raise illegal_action(encoding, number)
    return number
