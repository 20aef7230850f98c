"""Who won a game. Every command, page, rating and tournament takes it from here."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

import msgspec

from parlour.game import Score

Cause: TypeAlias = Literal["ejected", "stood-up", "absent", "stopped", "booted"]


class SeatResult(msgspec.Struct, frozen=True):
    """How a game came out for one seat's player."""

    outcome: Literal["win", "tie", "loss", "forfeit"] | None
    """Null if the game does not count for the player: it was aborted, or the player was booted."""
    place: int | None
    """The first place is 1. Equal scores share a place, and all who forfeit share the last."""
    score: Score | None
    """Null unless the player finished the game: a substitute's score is nobody's."""
    cause: Cause | None = None
    """Why the player did not finish."""


class GameResult(msgspec.Struct, frozen=True):
    """How a game came out. `Record.result` gives it."""

    seats: list[SeatResult]
    aborted: str | None = None
    """Why the game stopped before its end."""
    rated: bool | None = None
    """Whether it counts in a hall's statistics. Null if its record does not say."""


def rank_seats(
    scores: Sequence[Score],
    causes: Mapping[int, Cause],
    *,
    lowest_wins: bool,
    is_aborted: bool = False,
) -> list[SeatResult]:
    """Return each seat's result. `causes` says why some seats' players did not finish.

    The best score among those who finished wins, alone or shared. If several finished and all have
    the same score, they tie.
    """
    sign = -1 if lowest_wins else 1
    finished = [sign * score for seat, score in enumerate(scores) if seat not in causes]

    def result_of(score: Score, cause: Cause | None) -> SeatResult:
        if cause is not None and cause != "booted":
            return SeatResult("forfeit", 1 + len(finished), None, cause)
        if cause is not None or is_aborted:
            return SeatResult(None, None, None, cause)
        if better := sum(other > sign * score for other in finished):
            return SeatResult("loss", 1 + better, score)
        is_tie = 1 < len(finished) == finished.count(sign * score)
        return SeatResult("tie" if is_tie else "win", 1, score)

    return [result_of(score, causes.get(seat)) for seat, score in enumerate(scores)]


def win_shares(seats: Sequence[SeatResult]) -> list[float]:
    """One win, divided equally among those who won or tied."""
    is_first = [seat.outcome in ("win", "tie") for seat in seats]
    return [1 / sum(is_first) if first else 0.0 for first in is_first]
