"""What a scheme for marks must satisfy."""

from collections.abc import Collection

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour.messages.marks import Scheme


def references(scheme: Scheme) -> list[str]:
    named = (name for band in scheme.bands for name in (band.above, band.level) if name)
    return list(dict.fromkeys([*named, *scheme.scale]))


def check_scheme(scheme: Scheme, names: Collection[str]) -> None:
    if bool(scheme.bands) == bool(scheme.scale) or len(scheme.scale) == 1:
        raise scheme_fault("give either bands, or a scale with two entrants")
    if any(band.above and band.level for band in scheme.bands):
        raise scheme_fault("a band has either above or level")
    for name in references(scheme):
        if name not in names:
            raise scheme_fault(f"'{printable(name)}' is not among the entrants")


def greatest_mark(scheme: Scheme) -> float:
    return max((band.mark for band in scheme.bands), default=scheme.most)


def deducted(mark: float, amount: float, scheme: Scheme) -> float:
    """Return a mark less a penalty. A penalty takes no mark below the scheme's least."""
    return round(max(mark - amount, min(mark, scheme.least)), 2)


def scheme_fault(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, f"marks: {message}")
