"""What a scheme for marks must satisfy, and which way its marks run."""

from collections.abc import Collection
from itertools import combinations
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour.messages.marks import Band, Scheme

_WEAKEST_FIRST: Final = ("random", "heuristic", "search")


def references(scheme: Scheme) -> list[str]:
    named = (name for band in scheme.bands for name in (band.above, band.level) if name)
    return list(dict.fromkeys([*named, *scheme.scale]))


def check_scheme(scheme: Scheme, names: Collection[str]) -> None:
    if bool(scheme.bands) == bool(scheme.scale) or len(scheme.scale) == 1:
        raise scheme_fault("give either bands, or a scale with two entrants")
    if any(band.above and band.level for band in scheme.bands):
        raise scheme_fault("a band has either above or level")
    if scheme.precision and (scheme.contest or not scheme.scale):
        raise scheme_fault("precision goes with a scale, and not with bands or a contest")
    if len(_directions(scheme)) > 1:
        raise scheme_fault("a harder band must always have a better mark than an easier one")
    for name in references(scheme):
        if name not in names:
            raise scheme_fault(f"'{printable(name)}' is not among the entrants")


def is_lower_better(scheme: Scheme) -> bool:
    """Return whether a smaller mark is the better one, as where 1 is the best."""
    return _directions(scheme) == {-1}


def _directions(scheme: Scheme) -> set[int]:
    """For each two bands of which one is plainly harder, whether its mark is higher or lower."""
    bands = scheme.bands or [Band(mark=mark, level=name) for name, mark in scheme.scale.items()]
    found = (
        _compare(one, other) * ((one.mark > other.mark) - (one.mark < other.mark))
        for one, other in combinations(bands, 2)
    )
    return set(filter(None, found))


def _compare(one: Band, other: Band) -> int:
    """Return 1 if `one` is harder to reach, -1 if `other` is, and 0 if only play can tell."""
    first, second = one.above or one.level, other.above or other.level
    if first is None or second is None:
        return (first is not None) - (second is not None)
    if first == second:
        return bool(one.above) - bool(other.above)
    if first in _WEAKEST_FIRST and second in _WEAKEST_FIRST:
        return 1 if _WEAKEST_FIRST.index(first) > _WEAKEST_FIRST.index(second) else -1
    return 0


def greatest_mark(scheme: Scheme) -> float:
    return max((band.mark for band in scheme.bands), default=scheme.most)


def deducted(mark: float, amount: float, scheme: Scheme) -> float:
    """Return a mark made worse by a penalty, but no worse than the scheme's worst."""
    if is_lower_better(scheme):
        return round(min(mark + amount, max(mark, greatest_mark(scheme), scheme.missing)), 2)
    return round(max(mark - amount, min(mark, scheme.least)), 2)


def scheme_fault(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, f"marks: {message}")
