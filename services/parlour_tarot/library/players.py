"""libtarot's names for players."""

from typing import Final

from parlour import ErrorCode, ParlourError

NAMES: Final = ("P1", "P2", "P3", "P4", "P5")


def player_name(player: int) -> str:
    if player not in range(len(NAMES)):
        raise ParlourError(ErrorCode.BAD_PLAYER, "The players are numbered from 0 to 4.")
    return NAMES[player]


def player_number(name: str) -> int:
    if (spelled := name.strip().upper()) not in NAMES:
        raise ParlourError(ErrorCode.BAD_PLAYER, f"The players are P1 to P5, not {name[:20]!r}.")
    return NAMES.index(spelled)
