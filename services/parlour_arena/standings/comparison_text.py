"""What `parlour compare` prints."""

from collections.abc import Iterator

from parlour._statistics.comparison import Comparison
from parlour._statistics.comparison_text import result_lines
from parlour._statistics.standings_text import forfeits_text


def comparison_lines(result: Comparison, a: str, b: str) -> Iterator[str]:
    yield from result_lines(result, a, b)
    for side, forfeits in result.forfeits.items():
        if forfeits and side == "field":
            yield f"The field forfeited, and its substitute played on: {forfeits_text(forfeits)}."
        elif forfeits:
            name = a if side == "a" else b
            yield f"{name} forfeited, at the worst score: {forfeits_text(forfeits)}."
    if result.provenance:
        yield f"To repeat it with Parlour {result.provenance.release}: {result.command}"
