"""Showing a measured number with no more decimals than its interval supports."""

from collections.abc import Callable
from math import floor, log10


def number_format(measure: str, radius: float, *, signed: bool) -> Callable[[float], str]:
    """Shows as many decimals as are meaningful for an interval of this radius."""
    scale, unit = (100, " %") if measure == "wins" else (1, "")
    decimals = min(3, max(0, 1 - floor(log10(radius * scale)))) if radius > 1e-9 else 1
    return lambda value: f"{value * scale:{'+' if signed else ''}z,.{decimals}f}{unit}"
