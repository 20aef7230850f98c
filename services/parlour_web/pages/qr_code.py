"""A link as a QR code, which a phone's camera opens."""

from typing import Final, NamedTuple

import segno

from parlour import ErrorCode, ParlourError

MAX_LINK_BYTES: Final = 600


class QrCode(NamedTuple):
    size: int
    """The number of squares along a side, with the blank border."""
    path: str
    """The dark squares, as the `d` of an SVG path."""


def qr_code(link: bytes) -> QrCode:
    if len(link) > MAX_LINK_BYTES:
        raise ParlourError(ErrorCode.TOO_LARGE, f"a QR code holds {MAX_LINK_BYTES} bytes at most")
    rows = list(segno.make_qr(link).matrix_iter())
    squares = (
        f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark
    )
    return QrCode(len(rows), "".join(squares))
